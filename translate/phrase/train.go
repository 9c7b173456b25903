package phrase

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"runtime/debug"
	"slices"
	"sync"

	"calque/bitext"
	"calque/dict"
	"calque/internal/files"
	"calque/internal/pack"
	"calque/internal/parallel"
	"calque/internal/spill"
	"calque/ngram"
)

const (
	// DefaultMemory is the Memory of a Training that sets none.
	DefaultMemory = 1 << 30

	wordOrder, classOrder = 5, 5
)

// Scan visits the pairs of a bitext in order, until visit fails. It is called once.
type Scan func(visit func(bitext.Pair) error) error

// Training holds the settings of Train.
type Training struct {
	From, To string
	// Tune is the development set. If it is nil, some pairs are held out for that, unless Untuned is set.
	Tune    []bitext.Pair
	Untuned bool
	// Dictionaries are stored in the model, and act as Options.Lexicon does.
	Dictionaries []dict.Entry
	// Memory is about how many bytes counting and aligning may hold. The vocabularies come on top.
	Memory   int64
	Progress func(stage string, done, total int) // may be nil
}

// Report says what Train learnt from.
type Report struct {
	Pairs       int     `json:"pairs"` // that could be used, the held-out ones included
	Empty       Skipped `json:"empty"`
	Long        Skipped `json:"long"`
	Uneven      Skipped `json:"uneven"`
	HeldOut     int     `json:"held_out"`
	PhrasePairs int     `json:"phrase_pairs"`
	TunedOn     int     `json:"tuned_on"`
	// TuningBLEU is lower-cased, over the model's own units, on the pairs that were tuned on.
	TuningBLEU float64 `json:"tuning_bleu"`
}

// Skipped counts the pairs that were left out for one reason.
type Skipped struct {
	Count int    `json:"count"`
	First string `json:"first,omitempty"` // file and line
}

func (s *Skipped) add(place files.Place) {
	if s.Count++; s.Count == 1 {
		s.First = place.String()
	}
}

// Train writes a model into dir, which must be new, empty, or a model already. Nothing there changes
// until the new model is whole. Scratch files have no name, and lie on the same disk.
func Train(ctx context.Context, scan Scan, dir string, t Training) (Report, error) {
	scratch, err := scratchFolder(dir)
	if err != nil {
		return Report{}, err
	}
	if t.Progress == nil {
		t.Progress = func(string, int, int) {}
	}
	space := spill.Space{Dir: scratch, Memory: cmp.Or(t.Memory, DefaultMemory)}
	c, err := readCorpus(ctx, scan, t, space)
	if err != nil {
		return Report{}, err
	}
	defer c.pairs.Close()
	if err := checkDirections(t.Dictionaries, c.source, c.target); err != nil {
		return Report{}, err
	}
	if t.Tune != nil {
		if t.Tune, err = c.tunable(t.Tune); err != nil {
			return Report{}, err
		}
	}
	b := builder{corpus: c, Training: t, space: space, header: header{From: t.From, To: t.To, Weights: defaultWeights, Touching: c.touching()}}
	for n := range b.parts {
		b.parts[n] = space.NewBuffer()
		defer b.parts[n].Close()
	}
	if err := b.count(ctx); err != nil {
		return Report{}, err
	}
	debug.FreeOSMemory() // tuning maps the model in its place
	if err := b.tune(ctx); err != nil {
		return Report{}, err
	}
	return c.report, b.save(ctx, dir)
}

// checkDirections refuses a file of entries whose columns are the wrong way round.
func checkDirections(entries []dict.Entry, source, target *ngram.Vocabulary) error {
	for len(entries) > 0 {
		end := 1
		for end < len(entries) && entries[end].Place.Path == entries[0].Place.Path {
			end++
		}
		err := dict.CheckDirection(entries[:end], func(word string) bool { return source.ID(word) != ngram.Unknown },
			func(word string) bool { return target.ID(word) != ngram.Unknown })
		if err != nil {
			return err
		}
		entries = entries[end:]
	}
	return nil
}

// tunable returns the pairs of a development set that can be tuned on.
func (c *corpus) tunable(pairs []bitext.Pair) (kept []bitext.Pair, err error) {
	var place files.Place
	var known, swapped int
	for _, pair := range pairs {
		place.Path = pair.Place.Path
		source, target := cut(pair.Source, c.from), cut(pair.Target, c.to)
		if min(len(source), len(target)) > 0 && max(len(source), len(target)) <= longestTuned {
			kept = append(kept, pair)
			known, swapped = known+c.knownWords(source), swapped+c.knownWords(target)
		}
	}
	switch {
	case kept == nil:
		err = place.Errorf("give sentences with their translations", "there is no pair of 1 to %d words a side to tune on", longestTuned)
	case swapped > 3*known/2:
		err = place.Errorf("put the source language first, as in the bitext", "the columns are the wrong way round")
	}
	return kept, err
}

func (c *corpus) knownWords(units []unit) (count int) {
	for _, u := range units {
		count += int(min(c.source.ID(u.Norm), 1))
	}
	return count
}

// builder holds a model's parts while they are made.
type builder struct {
	*corpus
	Training
	space  spill.Space
	header header
	parts  [partCount]*spill.Buffer
}

// count makes every part but the header. The language models have a quarter of the memory, the table
// half, and the rest is for garbage.
func (b *builder) count(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var group sync.WaitGroup
	for _, stage := range []func(context.Context) error{b.countTargets, b.countPhrases} {
		group.Go(func() {
			if err := stage(ctx); err != nil {
				cancel(err)
			}
		})
	}
	group.Wait()
	b.parts[sourcePart].Write(b.source.Bytes())
	b.parts[lexiconPart].Write(encodeEntries(b.Dictionaries))
	return context.Cause(ctx)
}

func (b *builder) countTargets(ctx context.Context) error {
	classes, names, err := b.classify(ctx)
	if err != nil {
		return err
	}
	vocabularies := [2]*ngram.Vocabulary{b.target, names}
	b.parts[classesPart].Write(pack.Bytes(classes))
	for n, order := range [2]int{wordOrder, classOrder} {
		counter := ngram.NewCounter(order, b.space.Dir, b.space.Share(4).Memory)
		defer counter.Close()
		err := b.each(ctx, func(pair sentencePair) {
			for j, word := range pair.target {
				pair.target[j] = [2]ngram.Word{word, classes[word]}[n]
			}
			counter.Add(pair.target)
		})
		if err != nil {
			return err
		}
		if err := counter.Estimate(ctx, vocabularies[n], b.parts[wordModelPart+n]); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) countPhrases(ctx context.Context) error {
	byTarget, bySource := b.space.Share(5).NewSorter(), b.space.Share(4).NewSorter()
	defer byTarget.Close()
	defer bySource.Close()
	swaps, done := newSwapLearner(b.corpus), 0
	var records [][]byte
	err := b.alignCorpus(ctx, b.space.Share(3).Memory, func(batch []alignedPair) {
		records = lengthened(records, len(batch))
		parallel.For(len(batch), func(_, n int) { records[n] = batch[n].extract(records[n][:0]) })
		for n := range batch {
			eachRecord(records[n], byTarget.Add)
			swaps.learn(&batch[n])
		}
		done += len(batch)
		b.Progress("Aligning", done, b.report.Pairs)
	})
	if err != nil {
		return err
	}
	b.report.HeldOut, b.header.Linkers = b.report.Pairs-done, swaps.commonLinkers()
	b.parts[rolesPart].Write(swaps.roles)
	b.parts[swapsPart].Write(pack.Bytes(swaps.weights))
	scorer, table := newScorer(b.source, b.target), tableWriter{entries: b.parts[entriesPart], offsets: b.parts[offsetsPart]}
	b.Progress("Scoring phrases", 0, 2)
	if err := scorer.sumByTarget(ctx, byTarget, bySource); err != nil {
		return err
	}
	b.Progress("Scoring phrases", 1, 2)
	err = scorer.sumBySource(ctx, bySource, &table)
	b.report.PhrasePairs = table.pairs
	return err
}

func (b *builder) tune(ctx context.Context) (err error) {
	for _, hash := range slices.Sorted(maps.Keys(b.heldOut)) {
		b.Tune = append(b.Tune, b.heldOut[hash])
	}
	if b.Tune == nil || b.Untuned {
		return nil
	}
	parts := make([][]byte, partCount)
	for n, part := range b.parts {
		if parts[n], err = part.Bytes(); err != nil {
			return err
		}
	}
	if parts[headerPart], err = json.Marshal(b.header); err != nil {
		return err
	}
	m, err := newModel(parts)
	if err != nil {
		return err
	}
	m.lexicon = newLexicon(m, b.Dictionaries)
	b.report.TuningBLEU, err = m.tune(ctx, b.Tune, b.Progress)
	b.header.Weights, b.report.TunedOn = m.Weights, len(b.Tune)
	return err
}
