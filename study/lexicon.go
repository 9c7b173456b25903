// Tables 1 and 2 of Li et al. (2011, §3.1 and §3.2). A tenth of the dictionary's source words is held
// out. With the rest, the corpus is improved by each method and then mined for those words. Every
// corpus is tested on the same words, in the frequency bands that they have in the original.

package study

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"calque/corpus"
	"calque/dict"
	"calque/lexicon"
	"calque/text/stem"
)

const (
	heldOutOneIn = 10
	// A word is rare below rareBelow occurrences, and frequent above frequentAbove.
	rareBelow, frequentAbove = 100, 400
)

var frequencyBands = []string{"under 100", "100 to 400", "over 400", "all"}

// LexiconTask is what the lexicon study runs on.
type LexiconTask struct {
	Corpus  *corpus.Corpus
	Pool    corpus.Pool // its Method is not used
	Methods []corpus.Method
	// Words is the most that each method may add. 0 means as many as the corpus has.
	Words  int
	Mining lexicon.Options // its Top is the N of precision and recall
	Seed   uint64
	// Progress, if not nil, is told how far a long stage has come.
	Progress func(stage string, done, total int64)
}

// Lexicon returns a table of the corpora, and one of the lexicons mined from them.
func Lexicon(ctx context.Context, task LexiconTask) ([]Table, error) {
	base, list := holdOutWords(task.Corpus, task.Seed)
	if len(list.words) == 0 {
		return nil, errors.New("no held-out word is in the source with a translation in the target; give more documents or a larger dictionary")
	}
	if task.Words == 0 {
		task.Words = base.WordsOf(base.All())
	}
	if task.Mining.Top == 0 {
		task.Mining.Top = lexicon.DefaultTop
	}
	task.Mining.NoExamples = true
	results := newLexiconResults(task, list)
	if err := results.add("original", base, 0, 1); err != nil {
		return nil, err
	}
	var candidates *corpus.Candidates
	pruned := true // pruning depends on the method, so only a whole pool serves the next one too
	for _, method := range task.Methods {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if pruned {
			task.Pool.Method = method
			held, counts, err := base.ReadPool(task.Pool)
			if err != nil {
				return nil, err
			}
			candidates, pruned = base.WithPool(held), counts[0].Pruned() || counts[1].Pruned()
		}
		choice, err := candidates.Improve(corpus.Options{Method: method, Words: task.Words, Seed: task.Seed, Progress: task.Progress})
		if errors.Is(err, corpus.ErrEmptyCore) {
			results.corpora.Note("%s: %v.", method, err)
			continue
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", method, err)
		}
		chosen := choice.Documents()
		if err := results.add(string(method), candidates.Subset(chosen), candidates.WordsOf(choice.Added), candidates.VocabularyKept(chosen)); err != nil {
			return nil, err
		}
	}
	return []Table{results.corpora, results.lexicons}, nil
}

// testList is the held-out words that a corpus can test, with the translations that it holds.
type testList struct {
	words []string
	band  map[string]int // by word, its position in frequencyBands
	pairs []lexicon.Pair
}

// holdOutWords returns the corpus with nine tenths of its dictionary, and the test list. It draws
// stems, since an inflection left in the dictionary would give a word away.
func holdOutWords(c *corpus.Corpus, seed uint64) (*corpus.Corpus, testList) {
	var stems []string
	for _, pair := range c.Dictionary.Pairs {
		stems = append(stems, pair.Source)
	}
	slices.Sort(stems)
	stems = slices.Compact(stems)
	held := map[string]bool{}
	for _, n := range rand.New(rand.NewPCG(seed, 0)).Perm(len(stems))[:len(stems)/heldOutOneIn] {
		held[stems[n]] = true
	}
	source, target := stem.For(c.Source.Language), stem.For(c.Target.Language)
	list := testList{band: map[string]int{}}
	var rest []dict.Entry
	for _, entry := range c.Dictionary.Entries {
		word := corpus.LoneWord(source, entry.Source)
		if word == "" || !held[source.Stem(word)] {
			rest = append(rest, entry)
			continue
		}
		form, occurs := c.Source.FormID(word)
		translation := corpus.LoneWord(target, entry.Target)
		if f, found := c.Target.StemID(target.Stem(translation)); !occurs || !found || c.Target.Stems[f].Count == 0 {
			continue
		}
		if _, listed := list.band[word]; !listed {
			list.words, list.band[word] = append(list.words, word), frequencyBand(c.Source.Stems[c.Source.Forms[form].Stem].Count)
		}
		list.pairs = append(list.pairs, lexicon.Pair{Source: word, Target: translation})
	}
	return corpus.New(c.Source, c.Target, corpus.NewDictionary(rest, c.Source.Language, c.Target.Language)), list
}

func frequencyBand(count int) int {
	switch {
	case count < rareBelow:
		return 0
	case count <= frequentAbove:
		return 1
	}
	return 2
}

type lexiconResults struct {
	list              testList
	mining            lexicon.Options
	corpora, lexicons Table
}

func newLexiconResults(task LexiconTask, list testList) *lexiconResults {
	title := fmt.Sprintf("Precision and recall in the top %d, by a word's frequency", task.Mining.Top)
	r := &lexiconResults{
		list, task.Mining,
		Table{
			Name: "corpora", Title: "The corpora",
			Columns: []string{"corpus", "documents", "words", "added words", "M", "vocabulary kept"},
		},
		Table{
			Name: "lexicon", Title: title,
			Columns: []string{"corpus", "frequency", "words", "precision", "recall", "precision at 1"},
			Plots: []Plot{{
				Kind: Bars, Title: fmt.Sprintf("Precision in the top %d", task.Mining.Top),
				XLabel: "occurrences in the original corpus", YLabel: "precision, %", Categories: frequencyBands,
			}},
		},
	}
	r.corpora.Note("Each method may add %d words.", task.Words)
	r.lexicons.Note("A tenth of the dictionary is held out. Its words count if the original corpus has them and a translation.")
	return r
}

// add measures a corpus, and the lexicon that it gives.
func (r *lexiconResults) add(name string, c *corpus.Corpus, addedWords int, vocabularyKept float64) error {
	score := c.Score(c.All(), 0)
	r.corpora.Add(name, score.Source.Documents+score.Target.Documents, score.Source.Words+score.Target.Words,
		addedWords, Fixed{score.M, 3}, 100*vocabularyKept)
	mined, err := lexicon.Mine(c, r.list.words, r.mining)
	if err != nil {
		return err
	}
	all := lexicon.Evaluate(mined, r.list.pairs, c.Target.Language)
	bands := make([]lexicon.Outcomes, len(frequencyBands))
	bands[len(bands)-1] = all
	for _, outcome := range all {
		band := r.list.band[outcome.Source]
		bands[band] = append(bands[band], outcome)
	}
	series := Series{Name: name}
	for n, outcomes := range bands {
		if len(outcomes) == 0 {
			r.lexicons.Add(name, frequencyBands[n], 0, nil, nil, nil)
			continue
		}
		precision := 100 * outcomes.Precision(r.mining.Top)
		r.lexicons.Add(name, frequencyBands[n], len(outcomes), precision, 100*outcomes.Recall(r.mining.Top), 100*outcomes.Precision(1))
		series.Points = append(series.Points, Point{X: float64(n), Y: precision})
	}
	r.lexicons.Plots[0].Series = append(r.lexicons.Plots[0].Series, series)
	return nil
}
