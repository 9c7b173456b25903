package port

import (
	"context"
	"fmt"
	"math"
	"testing"

	"calque/nlu"
	"calque/translate/translatetest"
)

var trips = lines{
	"fly to Boston": {"voler pour Boston", "voler vers Boston"},
	"fly to Denver": {"voler vers Denver", "aller à Denver"},
	"fly to Miami":  {"voler vers Miami", "aller à Miami", "voler pour Miami"},
}

func tripBench(t *testing.T, method Method) (*Workbench, *nlu.Dataset, *translatetest.Script) {
	data, script := dataset("fly to CITY(Boston)", "fly to CITY(Denver)", "fly to CITY(Miami)"), &translatetest.Script{Lines: trips}
	w, err := NewWorkbench(context.Background(), data, Options{From: "en", To: "fr", Translator: script, Method: method})
	if err != nil {
		t.Fatal(err)
	}
	return w, data, script
}

func tried(t *testing.T, w *Workbench, trial Trial) string {
	ported, err := w.Port(trial)
	if err != nil {
		t.Fatal(err)
	}
	return (&Result{Dataset: ported}).String()
}

func TestWorkbenchAgreesWithPortAndTranslatesOnce(t *testing.T) {
	for _, method := range []Method{TranslateAndTag, ClassifyAndVote, Consensus} {
		w, data, script := tripBench(t, method)
		tried(t, w, Trial{Examples: data.Utterances})
		asked := len(script.Requests)
		for _, trusted := range [][]nlu.Utterance{dataset("voler vers AIRPORT(Orly)").Utterances, nil} {
			want := mustPort(t, data, trips, Options{Method: method, Trusted: trusted})
			want.Include(trusted)
			want.LeftOut = nil
			if got := tried(t, w, Trial{Examples: data.Utterances, Trusted: trusted}); got != want.String() {
				t.Errorf("%s with %v:\n got %s\nwant %s", method, trusted, got, want)
			}
		}
		if len(script.Requests) != asked {
			t.Errorf("%s translated again", method)
		}
	}
}

func TestOnlyTheExamplesOfATrialVote(t *testing.T) {
	w, data, _ := tripBench(t, ClassifyAndVote)
	one := Vote{Keep: 1, Scoring: Linear, Step: 1}
	for size, want := range map[int]string{1: "voler pour CITY(Boston)", 2: "voler vers CITY(Boston) | voler vers CITY(Denver)"} {
		if got := tried(t, w, Trial{Examples: data.Utterances[:size], Vote: one}); got != want {
			t.Errorf("%d examples: got %s, want %s", size, got, want)
		}
	}
}

func TestWorkbenchTagsOvergeneratedParents(t *testing.T) {
	data := dataset("to PLACE(CITY(Boston) center)", "from CITY(Denver)")
	script := &translatetest.Script{Lines: lines{"to Denver center": {"vers centre Denver"}, "Denver center": {"centre Denver"}}}
	w, err := NewWorkbench(context.Background(), data, Options{From: "en", To: "fr", Translator: script, Method: ClassifyAndVote})
	if err != nil {
		t.Fatal(err)
	}
	others, err := w.Overgenerate(data.Utterances[:1], 5)
	if got := tried(t, w, Trial{Examples: others[0]}); err != nil || got != "vers PLACE(centre CITY(Denver))" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestDisparity(t *testing.T) {
	// Figure 5.1 of the thesis.
	valid := []string{"a", "b", "c"}
	if a, b := disparity(valid, map[string]int{"a": 3, "b": 8, "c": 0}, 15), disparity(valid, map[string]int{"b": 6, "c": 12}, 15); a != math.Sqrt(62) || b != math.Sqrt(350) {
		t.Errorf("got %v and %v", a, b)
	}
	// The vote ranks "vers" (2.8) before "pour" and "à" (1.6 each; "à" comes first by its spelling).
	w, data, _ := tripBench(t, ClassifyAndVote)
	got, err := w.Disparities([][]nlu.Utterance{data.Utterances}, Vote{Candidates: 5, Keep: 3, Scoring: Linear, Step: 1})
	if want := [][]float64{{math.Sqrt(1 + 16 + 4), 3, 0}}; err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
