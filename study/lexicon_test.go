package study

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"calque/corpus"
	"calque/dict"
	"calque/documents"
	"calque/text/stem"
)

// cipheredCorpus has a target that is its source word for word. Each word keeps the company of its
// neighbours in number, and the first words are the commonest. The last 20 are only in the dictionary.
func cipheredCorpus() *corpus.Corpus {
	const vocabulary = 200
	word := func(side, n int) string {
		return fmt.Sprintf("%c%c%c%cq", "wm"[side], "bcdfgkpz"[n/64], "bcdfgkpz"[n/8%8], "bcdfgkpz"[n%8])
	}
	var entries []dict.Entry
	for n := range vocabulary + 20 {
		entries = append(entries, dict.Entry{Source: word(0, n), Target: word(1, n)}, dict.Entry{Source: word(0, n) + "as", Target: word(1, n) + "as"},
			dict.Entry{Source: word(0, n) + "a", Target: word(1, n) + "a"})
	}
	random := rand.New(rand.NewPCG(1, 0))
	var docs [2][]documents.Document
	for range 800 {
		first, words := random.IntN(1+random.IntN(vocabulary-8)), [2][]string{}
		for range 50 {
			n := first + random.IntN(8)
			words = [2][]string{append(words[0], word(0, n)+"a"), append(words[1], word(1, n)+"a")}
		}
		for side := range docs {
			docs[side] = append(docs[side], documents.Document{Text: strings.Join(words[side], " ")})
		}
	}
	return corpus.New(corpus.Analyze(docs[0], "en"), corpus.Analyze(docs[1], "fr"), corpus.NewDictionary(entries, "en", "fr"))
}

func TestHeldOutWordsLeaveNoTraceInTheDictionary(t *testing.T) {
	c := cipheredCorpus()
	rest, list := holdOutWords(c, 1)
	if held := len(c.Dictionary.Entries) - len(rest.Dictionary.Entries); held < 55 || held > 80 || len(list.words) == 0 {
		t.Fatalf("held out %d of %d entries, and lists %v", held, len(c.Dictionary.Entries), list.words)
	}
	english := stem.For("en")
	for _, word := range list.words {
		_, occurs := c.Source.FormID(word)
		if !occurs || slices.ContainsFunc(rest.Dictionary.Entries, func(e dict.Entry) bool { return english.Stem(e.Source) == english.Stem(word) }) {
			t.Errorf("%s is absent from the corpus, or still in the dictionary", word)
		}
	}
	if _, other := holdOutWords(c, 2); slices.Equal(other.words, list.words) {
		t.Error("the seed changes nothing")
	}
}

func TestFrequencyBands(t *testing.T) {
	for count, want := range map[int]string{99: "under 100", 100: "100 to 400", 400: "100 to 400", 401: "over 400"} {
		if got := frequencyBands[frequencyBand(count)]; got != want {
			t.Errorf("%d is %s, want %s", count, got, want)
		}
	}
}

func TestLexiconStudyDeciphers(t *testing.T) {
	tables, err := Lexicon(t.Context(), LexiconTask{Corpus: cipheredCorpus(), Methods: []corpus.Method{corpus.Greedy}, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	rows := tables[1].Rows
	if len(tables[0].Rows) != 2 || len(rows) != 8 {
		t.Fatalf("got %s%s", tables[0].Text(), tables[1].Text())
	}
	all := rows[3]
	if all[2] != rows[0][2].(int)+rows[1][2].(int)+rows[2][2].(int) || all[2] != rows[7][2] || all[3].(float64) < 80 {
		t.Errorf("got %s", tables[1].Text())
	}
}
