package corpus

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"calque/dict"
	"calque/documents"
)

const wordsASubject, wordsADocument = 40, 30

// about invents documents in one half's language, so many on each subject, which a letter names. An
// id starts with its subject.
func about(h Half, subjects string, each int, seed uint64) []documents.Document {
	random := newRandom(2*seed + uint64(h))
	var docs []documents.Document
	for _, subject := range subjects {
		for n := range each {
			words := make([]string, wordsADocument)
			for i := range words {
				words[i] = inventedWord("wm"[h:h+1], int(subject-'a')*wordsASubject+random.IntN(wordsASubject))
			}
			docs = append(docs, documents.Document{ID: fmt.Sprintf("%c%d-%d", subject, seed, n), Text: strings.Join(words, " ")})
		}
	}
	return docs
}

// corpusAbout has six documents a subject, and a dictionary of every subject's words.
func corpusAbout(source, target string) *Corpus {
	entries := make([]dict.Entry, 26*wordsASubject)
	for n := range entries {
		entries[n] = dict.Entry{Source: inventedWord("w", n), Target: inventedWord("m", n)}
	}
	return New(Analyze(about(SourceHalf, source, 6, 1), "en"), Analyze(about(TargetHalf, target, 6, 1), "fr"), NewDictionary(entries, "en", "fr"))
}

func poolAbout(source, target string) [2][]documents.Document {
	return [2][]documents.Document{about(SourceHalf, source, 6, 2), about(TargetHalf, target, 6, 2)}
}

// subjectsOf gives the subjects of each half's documents, as "ab|ac".
func subjectsOf(c *Corpus, chosen Selection) string {
	var subjects [2][]byte
	for _, h := range halves {
		for _, d := range c.Side(h).Pick(chosen[h]) {
			subjects[h] = append(subjects[h], d.ID[0])
		}
		slices.Sort(subjects[h])
	}
	return string(slices.Compact(subjects[0])) + "|" + string(slices.Compact(subjects[1]))
}

func improve(t rapid.TB, c *Candidates, o Options) Choice {
	t.Helper()
	choice, err := c.Improve(o)
	if err != nil {
		t.Fatal(err)
	}
	return choice
}

func TestMethodsKeepSharedSubjectsAndFindMissingOnes(t *testing.T) {
	base := corpusAbout("abcx", "abdy")
	for _, test := range []struct {
		method      Method
		pool        [2][]documents.Document
		kept, added string
	}{
		{Cover, poolAbout("", ""), "ab|ab", "|"},
		{Cluster, poolAbout("", ""), "ab|ab", "|"},
		{Greedy, poolAbout("", ""), "ab|ab", "|"},
		// The pool's z is on both sides, but is nothing to the base.
		{Cover, poolAbout("dz", "cz"), "abc|abd", "d|c"},
		{Cluster, poolAbout("dz", "cz"), "abc|abd", "d|c"},
		{Greedy, poolAbout("dz", "cz"), "abc|abd", "d|c"},
		{Cover, poolAbout("", "cz"), "abc|ab", "|c"},
		{Random, poolAbout("dz", "cz"), "abcx|abdy", "dz|cz"},
	} {
		c := base.WithPool(test.pool)
		choice := improve(t, c, Options{Method: test.method})
		if kept, added := subjectsOf(c.Corpus, choice.Kept), subjectsOf(c.Corpus, choice.Added); kept != test.kept || added != test.added {
			t.Errorf("%s kept %s and added %s, want %s and %s", test.method, kept, added, test.kept, test.added)
		}
		if before, after := c.Score(c.Base, 0).M, c.Score(choice.Documents(), 0).M; test.method != Random && after < before+0.15 {
			t.Errorf("%s took M from %.2f to %.2f", test.method, before, after)
		}
	}
}

func TestCoverPrefersWhatIsStillToBeMined(t *testing.T) {
	c := corpusOf("the zorilla and the cat met Felix", "le chat", "cat=chat, dog=chien")
	scores := c.ScoreShard(Cover, SourceHalf, documentsOf("p", "a zorilla cat", "a cat cat", "a Felix cat", "a dog cat", "a zorilla"))
	if !(scores[0] > scores[1] && scores[1] > scores[2] && scores[2] > scores[3] && scores[4] == 0) {
		t.Errorf("an unknown word, a known one, a name, a stranger and another subject score %v", scores)
	}
}

func TestChoicesKeepToTheBudgetOnAnyCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	base, pool := corpusAbout("abcd", "abef"), poolAbout("aefz", "bcdz")
	rapid.Check(t, func(t *rapid.T) {
		o := Options{Method: rapid.SampledFrom(Methods).Draw(t, "method"), Words: rapid.IntRange(1, 600).Draw(t, "words")}
		runtime.GOMAXPROCS(4)
		c := base.WithPool(pool)
		choice := improve(t, c, o)
		if added := c.WordsOf(choice.Added); added > o.Words || added <= o.Words-wordsADocument {
			t.Fatalf("added %d words", added)
		}
		for h, docs := range choice.Documents() {
			if len(distinct(slices.Clone(docs))) != len(docs) || len(without(choice.Added[h], c.Pool[h])) > 0 {
				t.Fatalf("chose %v", docs)
			}
		}
		runtime.GOMAXPROCS(1)
		if again := improve(t, base.WithPool(pool), o); !reflect.DeepEqual(again, choice) {
			t.Fatal("one core and four differ")
		}
	})
}

func TestAnEmptyCoreNamesItsCause(t *testing.T) {
	c := corpusAbout("ab", "cd").WithPool(poolAbout("", ""))
	for method, cause := range map[Method]string{
		Cover:   "no source document is closer to a target document than luck would give",
		Cluster: "no document of a usual length holds a translation",
		Greedy:  "no pair of documents has an M of 0.3 or more; lower --threshold",
	} {
		if _, err := c.Improve(Options{Method: method}); !errors.Is(err, ErrEmptyCore) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", method, err)
		}
	}
}

func TestClusteringDropsOddLengths(t *testing.T) {
	side := Analyze(documentsOf("d", "", "cat", strings.Repeat("cat ", 10), strings.Repeat("cat ", 10), strings.Repeat("cat ", 50), strings.Repeat("cat ", 51)), "en")
	if got := side.usualLengths(span(0, 6)); !slices.Equal(got, []int{2, 3, 4}) {
		t.Errorf("kept %v", got)
	}
}

func TestVocabularyKeptCountsTheBaseAlone(t *testing.T) {
	c := corpusOf("cat dog|bird fish", "chat", "cat=chat").WithPool([2][]documents.Document{documentsOf("p", "birds zebra")})
	if got := c.VocabularyKept(Selection{{0, 2}, {0}}); got != 4.0/5 {
		t.Errorf("got %v, want all but fish", got)
	}
}
