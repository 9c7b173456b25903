package nlu

import "testing"

func TestEvaluation(t *testing.T) {
	for _, c := range []struct {
		gold, guess string
		want        Scores
	}{
		{"de room(l'Entrée !)", "de l’room(entrée)", Scores{100, 100, 100, 100, 100, 100}},
		{"city:from(Nice) city:to(Pau)", "city:to(Nice) city:to(Pau)", Scores{50, 50, 50, 50, 100, 0}},
		{"A(x) A(x) A(x)", "A(x) x x", Scores{100, 33.3, 50, 50, 100, 0}},
		{"DATE(le DAY(23) MONTH(mai))", "DATE(le DAY(23) mai)", Scores{100, 100, 100, 80, 100, 100}},
		{"nothing", "nothing", Scores{0, 0, 0, 0, 100, 100}},
	} {
		var e Evaluation
		e.Add(Example("i", c.gold), Example("i", c.guess))
		if got := e.Scores(); got != c.want {
			t.Errorf("%s against %s: got %v, want %v", c.guess, c.gold, got, c.want)
		}
	}
}

func TestPercentRoundsTiesToEven(t *testing.T) {
	if low, high := percent(1, 16), percent(3, 16); low != 6.2 || high != 18.8 {
		t.Errorf("6.25 and 18.75 became %v and %v", low, high)
	}
}
