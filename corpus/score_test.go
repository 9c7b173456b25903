package corpus

import (
	"fmt"
	"math"
	"testing"
)

func TestScoreByHand(t *testing.T) {
	c := corpusOf("cats and dogs|the cats chase a zebra, a zorilla", "le chat et la souris|un matou",
		"cat=chat, cat=matou, dog=chien, mouse=souris, zebra=zèbre")
	got := c.Score(c.All(), 1)
	// cat, chat and matou have a translation; dog, zebra and souris have none.
	if got.M != 3.0/6 || got.Source.M != 1.0/3 || got.Target.M != 2.0/3 {
		t.Errorf("M is %v, %v one way and %v the other", got.M, got.Source.M, got.Target.M)
	}
	if s := got.Source; s.Words != 10 || s.Coverage != 3.0/5 || s.TextCoverage != 4.0/6 {
		t.Errorf("the source is %+v", s)
	}
	if got, want := fmt.Sprint(got.Target.Unmatched, got.Source.Unknown), "[{souris 1}] [{chase 1}]"; got != want {
		t.Errorf("listed %s, want %s", got, want)
	}
}

func TestListsSkipScrapsAndWordsSpelledAlike(t *testing.T) {
	c := corpusOf("Berlin Berlin km km dog zebra", "Berlin chat", "berlin=berline, dog=chien, cat=chat")
	got := c.Score(c.All(), 5).Source
	if listed := fmt.Sprint(got.Unmatched, got.Unknown); listed != "[{dog 1}] [{zebra 1}]" {
		t.Errorf("listed %s", listed)
	}
}

func TestBaselinesTellAComparableCorpusFromLuck(t *testing.T) {
	c := corpusAbout("ab", "ab").WithPool(poolAbout("cdefghijkl", "mnopqrstuv"))
	score := c.Score(c.Base, 0)
	// Each of a side's words has one chance in 13 of meeting its translation.
	if got := c.Dictionary.RandomWordsM(score); score.M < 0.95 || math.Abs(got-1.0/13) > 0.04 {
		t.Errorf("M is %.2f, and %.2f for random words", score.M, got)
	}
	if got := c.RandomDocumentsM(score); got <= 0 || got > 0.2 {
		t.Errorf("M is %.2f for random documents", got)
	}
	if all := c.Score(c.All(), 0); math.Abs(c.RandomDocumentsM(all)-all.M) > 1e-9 {
		t.Error("a draw of all the documents has another M than they have")
	}
}
