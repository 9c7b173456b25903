// The bitext is read once, into a scratch file of word numbers that the later stages read again.
// On the way it shows how the target language is written: which marks touch their neighbours, and
// what case a word has when it does not open a sentence.

package phrase

import (
	"cmp"
	"context"
	"encoding/binary"
	"hash/crc32"
	"io"
	"maps"
	"slices"
	"strings"

	"calque/bitext"
	"calque/internal/files"
	"calque/internal/spill"
	"calque/ngram"
	"calque/text"
	"calque/text/morph"
	"calque/text/stem"
)

const (
	// MaxUnits is the longest side of a pair that is learnt from.
	MaxUnits = 200
	// mostUneven is how many times longer than the other one side of a pair may be.
	mostUneven = 9

	// Without a development set, one source text in heldOutShare is held out, up to mostHeldOut.
	// If that gives fewer than leastHeldOut, none is, and the weights are not tuned.
	heldOutShare, mostHeldOut, leastHeldOut = 20, 1000, 100
	// longestTuned is the longest side of a pair that is tuned on.
	longestTuned = 80
)

type corpus struct {
	from, to       *morph.Language
	source, target *ngram.Vocabulary
	// typed numbers the target units as they were read; truecased turns twice that number, plus one
	// if the unit opens a sentence, into a word of target.
	typed        *ngram.Vocabulary
	uses         []uint32 // indexed like truecased
	truecased    []ngram.Word
	targetCounts []uint32
	sourceUses   []sourceUse
	marks        map[string]*[2]int // before and after: how much more often it touches a word than not
	pairs        *spill.Buffer
	heldOut      map[uint32]bitext.Pair // by the hash of the source
	heldOutBelow uint32
	alignerBytes int64
	report       Report
}

type sourceUse struct{ count, afterDeterminer uint32 }

// sentencePair is a pair as words of the source and target vocabularies.
type sentencePair struct{ source, target []ngram.Word }

func readCorpus(ctx context.Context, scan Scan, t Training, space spill.Space) (*corpus, error) {
	c := &corpus{
		from: morph.For(t.From), to: morph.For(t.To), marks: map[string]*[2]int{}, pairs: space.NewBuffer(),
		source: ngram.NewVocabulary(), target: ngram.NewVocabulary(), typed: ngram.NewVocabulary(),
		heldOut: map[uint32]bitext.Pair{},
	}
	if t.Tune == nil && !t.Untuned {
		c.heldOutBelow = 1 << 32 / heldOutShare
	}
	var place files.Place
	err := scan(func(pair bitext.Pair) error {
		place.Path = pair.Place.Path
		return cmp.Or(ctx.Err(), c.add(pair))
	})
	if c.trimHeldOut(); len(c.heldOut) < leastHeldOut {
		clear(c.heldOut)
	}
	c.truecase()
	if err = cmp.Or(err, c.check(t, place)); err != nil {
		c.pairs.Close()
		return nil, err
	}
	return c, nil
}

func (c *corpus) add(pair bitext.Pair) error {
	source, target := cut(pair.Source, c.from), cut(pair.Target, c.to)
	shorter, longer := min(len(source), len(target)), max(len(source), len(target))
	switch {
	case shorter == 0:
		c.report.Empty.add(pair.Place)
		return nil
	case longer > MaxUnits:
		c.report.Long.add(pair.Place)
		return nil
	case longer > mostUneven*shorter:
		c.report.Uneven.add(pair.Place)
		return nil
	}
	c.report.Pairs++
	c.alignerBytes += alignerBytes(len(source), len(target))
	hash := crc32.ChecksumIEEE([]byte(text.Join(source)))
	if _, isHeld := c.heldOut[hash]; hash < c.heldOutBelow && !isHeld && longer <= longestTuned {
		if c.heldOut[hash] = pair; len(c.heldOut) > 2*mostHeldOut {
			c.trimHeldOut()
		}
	}
	record := make([]byte, 8, 8+3*(len(source)+len(target)))
	record = spill.AppendKey(record, c.sourceWords(source, target))
	record = spill.AppendKey(record, c.targetWords(pair, source, target))
	binary.LittleEndian.PutUint32(record, uint32(len(record)-8))
	binary.LittleEndian.PutUint32(record[4:], hash)
	_, err := c.pairs.Write(record)
	return err
}

func isCopiedNumber(u unit, otherSide []unit) bool {
	return isAnyNumber(u) && slices.ContainsFunc(otherSide, func(other unit) bool {
		return isAnyNumber(other) && digitsOf(other.Norm) == digitsOf(u.Norm)
	})
}

func (c *corpus) sourceWords(source, target []unit) []ngram.Word {
	words := make([]ngram.Word, len(source))
	for i, u := range source {
		if isCopiedNumber(u, target) {
			u.Norm = number
		}
		words[i] = c.source.Add(u.Norm)
		c.sourceUses = lengthened(c.sourceUses, c.source.Len())
		c.sourceUses[words[i]].count++
		if i > 0 {
			if class := c.from.Class(source[i-1].Norm); class == morph.Article || class == morph.Determiner {
				c.sourceUses[words[i]].afterDeterminer++
			}
		}
	}
	return words
}

func (c *corpus) targetWords(pair bitext.Pair, source, target []unit) []ngram.Word {
	words := make([]ngram.Word, len(target))
	for j, u := range target {
		word := written(pair.Target, u)
		if isCopiedNumber(u, source) {
			word = number
		}
		words[j] = 2 * c.typed.Add(word)
		// A word that the source has too is likely a name, whose capital is its own.
		if opensSentence(target, j) && !slices.ContainsFunc(source, func(s unit) bool { return len(word) > 2 && pair.Source[s.Start:s.End] == word }) {
			words[j]++
		}
		c.uses = lengthened(c.uses, 2*c.typed.Len())
		c.uses[words[j]]++
		if isMark(u) {
			if c.marks[word] == nil {
				c.marks[strings.Clone(word)] = new([2]int)
			}
			for side, other := range [2]int{j - 1, j + 1} {
				if other < 0 || other == len(target) || isMark(target[other]) {
					continue
				}
				if c.marks[word][side]--; target[other].End == u.Start || u.End == target[other].Start {
					c.marks[word][side] += 2
				}
			}
		}
	}
	return words
}

func lengthened[T any](items []T, length int) []T {
	return append(items, make([]T, max(0, length-len(items)))...)
}

func (c *corpus) trimHeldOut() {
	if hashes := slices.Sorted(maps.Keys(c.heldOut)); len(hashes) > mostHeldOut {
		c.heldOutBelow = hashes[mostHeldOut]
		maps.DeleteFunc(c.heldOut, func(hash uint32, _ bitext.Pair) bool { return hash >= c.heldOutBelow })
	}
}

// truecase gives a word that opens a sentence its commonest form elsewhere.
func (c *corpus) truecase() {
	usual := map[string]ngram.Word{}
	for id := range ngram.Word(len(c.uses) / 2) {
		if lower := strings.ToLower(c.typed.Text(id)); c.uses[2*id] > c.uses[2*usual[lower]] {
			usual[lower] = id
		}
	}
	c.truecased = make([]ngram.Word, len(c.uses))
	for index, count := range c.uses {
		if count == 0 {
			continue
		}
		word := c.typed.Text(ngram.Word(index / 2))
		if index%2 == 1 {
			if word = strings.ToLower(word); usual[word] != ngram.Unknown {
				word = c.typed.Text(usual[word])
			}
		}
		c.truecased[index] = c.target.Add(word)
		c.targetCounts = lengthened(c.targetCounts, c.target.Len())
		c.targetCounts[c.truecased[index]] += count
	}
	c.typed, c.uses = nil, nil
}

// check refuses a bitext that is empty, or plainly not in the languages that were named.
func (c *corpus) check(t Training, place files.Place) error {
	if c.report.Pairs == 0 {
		return place.Errorf("give one sentence and its translation on each line",
			"there is no pair to learn from: %d have an empty side, %d are too long and %d too uneven",
			c.report.Empty.Count, c.report.Long.Count, c.report.Uneven.Count)
	}
	source, target := map[string]int{}, map[string]int{}
	for id, use := range c.sourceUses {
		source[c.source.Text(ngram.Word(id))] = int(use.count)
	}
	for id, count := range c.targetCounts {
		target[text.Normalize(c.target.Text(ngram.Word(id)))] += int(count)
	}
	const remedy = "name the languages of the two sides with --from and --to"
	if found := stem.Guess(t.From, source); found != "" {
		return place.Errorf(remedy, "the source side reads as %s, not %s", found, t.From)
	}
	if found := stem.Guess(t.To, target); found != "" {
		return place.Errorf(remedy, "the target side reads as %s, not %s", found, t.To)
	}
	return nil
}

// each visits the pairs that are not held out. It may run beside itself.
func (c *corpus) each(ctx context.Context, visit func(sentencePair)) error {
	reader, err := c.pairs.Reader()
	var header [8]byte
	var record []byte
	for err == nil {
		if _, err = io.ReadFull(reader, header[:]); err != nil {
			break
		}
		size := int(binary.LittleEndian.Uint32(header[:]))
		record = lengthened(record, size)
		if _, err = io.ReadFull(reader, record[:size]); err != nil {
			break
		}
		if _, isHeld := c.heldOut[binary.LittleEndian.Uint32(header[4:])]; !isHeld {
			source, rest := spill.CutKey(make([]ngram.Word, 0, size), record)
			both, _ := spill.CutKey(source, rest)
			target := both[len(source):]
			for j, index := range target {
				target[j] = c.truecased[index]
			}
			visit(sentencePair{source, target})
		}
		err = ctx.Err()
	}
	if err == io.EOF {
		return nil
	}
	return err
}

// touching returns, for each mark, whether it touches the word before it and the word after it.
func (c *corpus) touching() map[string][2]bool {
	marks := map[string][2]bool{}
	for mark, votes := range c.marks {
		marks[mark] = [2]bool{votes[0] > 0, votes[1] > 0}
	}
	return marks
}
