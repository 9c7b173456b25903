package port

import (
	"context"
	"strings"
	"testing"

	"calque/nlu"
	"calque/translate/translatetest"
)

func TestExtendKeepsTheEarlierTranslationOfAValue(t *testing.T) {
	script := lines{"open my account": {"ouvre mon récit/2", "ouvre mon compte/2"}, "account": {"bilan"}}
	pair := Pair{nlu.Example("", "close my thing(account)"), nlu.Example("", "ferme mon thing(compte)")}
	pair.Target.Confidence = 1
	for want, earlier := range map[string]Earlier{"récit": {}, "compte": {Examples: []Pair{pair, pair, pair, pair, pair, pair}}} {
		options := Options{From: "en", To: "fr", Translator: &translatetest.Script{Lines: script}, Without: []Part{Varying}}
		result, err := Extend(context.Background(), dataset("open my thing(account)"), options, earlier)
		if err != nil || !strings.Contains(result.String(), want) || len(result.Remarks["1"].Alternatives) != 2 {
			t.Errorf("want %s, got %v with %+v: %v", want, result, result.Remarks, err)
		}
	}
}

func TestPartnersTellEqualSlotsApart(t *testing.T) {
	source, target := nlu.Example("", "city(London) or city(Paris)"), nlu.Example("", "city(Paris) ou city(Londres)")
	if partners := Partners(source, target); partners[&source.Spans[0]] != &target.Spans[1] || partners[&source.Spans[1]] != &target.Spans[0] {
		t.Errorf("got %v", partners)
	}
}
