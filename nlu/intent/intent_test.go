package intent

import (
	"math"
	"strings"
	"testing"

	"calque/nlu"
	"calque/text"
)

func TestRank(t *testing.T) {
	var examples []Example
	for _, line := range []string{"fly book a flight", "fly flights to Paris", "pay pay my bill", "pay make a payment", "rain 明日の天気", "rain 天気は"} {
		class, s, _ := strings.Cut(line, " ")
		examples = append(examples, NewExample(nlu.Utterance{Intent: class}, text.Words(s)))
	}
	c := Train(examples)
	for s, want := range map[string]string{"Booking flights!": "fly", "payments": "pay", "今日の天気": "rain"} {
		all := c.Rank(text.Words(s), 9)
		if len(all) != 3 || c.Classes[all[0].Class] != want || all[0] != c.Rank(text.Words(s), 1)[0] {
			t.Fatalf("%s: got %v among %v, want %s first", s, all, c.Classes, want)
		}
		if sum := all[0].Probability + all[1].Probability + all[2].Probability; math.Abs(sum-1) > 1e-9 || all[1].Probability < all[2].Probability {
			t.Errorf("%s: %v is not a sorted distribution", s, all)
		}
	}
}
