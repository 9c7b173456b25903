// Comparability (Li and Gaussier 2010) is counted over distinct content words, by stem. Among the words
// of one side that the dictionary knows, M_ef or M_fe is the share that has a translation on the other
// side. M is that share over both sides together.

package corpus

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"calque/text"
)

// Score is the comparability of a corpus.
type Score struct {
	M      float64   `json:"m"`
	Source SideScore `json:"source"`
	Target SideScore `json:"target"`
}

// SideScore is one side's part in a Score.
type SideScore struct {
	Language   string `json:"language"`
	Documents  int    `json:"documents"`
	Words      int    `json:"words"`
	Vocabulary int    `json:"vocabulary"` // distinct stems of content words
	Known      int    `json:"known"`      // those that the dictionary has
	Translated int    `json:"translated"` // those that have a translation on the other side
	// M is Translated over Known: M_ef for the source, M_fe for the target.
	M float64 `json:"m"`
	// Coverage is Known over Vocabulary, and TextCoverage the same share of running content words.
	Coverage     float64 `json:"coverage"`
	TextCoverage float64 `json:"text_coverage"`
	// Unmatched has the commonest known words that the other side has neither translated nor as they are,
	// and Unknown the commonest words that the dictionary lacks.
	Unmatched []WordCount `json:"unmatched"`
	Unknown   []WordCount `json:"unknown"`
}

// WordCount is a word, and how often its stem occurs.
type WordCount struct {
	Word  string `json:"word"`
	Count int    `json:"count"`
}

// Score measures the selected documents, and lists so many unmatched and unknown words a side.
func (c *Corpus) Score(chosen Selection, listed int) Score {
	counts := [2][]int{c.Source.stemCounts(chosen[SourceHalf]), c.Target.stemCounts(chosen[TargetHalf])}
	var sides [2]SideScore
	for _, h := range halves {
		side, links := c.Side(h), c.links(h)
		s := SideScore{Language: side.Language, Documents: len(chosen[h]), Words: side.Words(chosen[h])}
		var unmatched, unknown []int32
		var running, runningKnown int
		for stem, count := range counts[h] {
			if count == 0 {
				continue
			}
			s.Vocabulary++
			running += count
			if !links.Known[stem] {
				unknown = append(unknown, int32(stem))
				continue
			}
			s.Known++
			runningKnown += count
			if slices.ContainsFunc(links.To[stem], func(translation int32) bool { return counts[h.other()][translation] > 0 }) {
				s.Translated++
			} else if listed > 0 && !c.spelledAlike(h, int32(stem), counts[h.other()]) {
				unmatched = append(unmatched, int32(stem))
			}
		}
		s.M, s.Coverage, s.TextCoverage = share(s.Translated, s.Known), share(s.Known, s.Vocabulary), share(runningKnown, running)
		s.Unmatched, s.Unknown = side.commonest(unmatched, counts[h], listed), side.commonest(unknown, counts[h], listed)
		sides[h] = s
	}
	source, target := sides[SourceHalf], sides[TargetHalf]
	return Score{share(source.Translated+target.Translated, source.Known+target.Known), source, target}
}

// spelledAlike reports whether the other half, whose stems are counted, has a stem's word unchanged.
// Dictionaries seldom list such a translation.
func (c *Corpus) spelledAlike(h Half, stem int32, otherCounts []int) bool {
	side, other := c.Side(h), c.Side(h.other())
	id, found := other.FormID(side.Forms[side.Stems[stem].Form].Norm)
	return found && otherCounts[other.Forms[id].Stem] > 0
}

// isScrap tells what is left of an abbreviation or an ordinal, which a list of words is better without.
func (s *Side) isScrap(stem int32) bool {
	form := &s.Forms[s.Stems[stem].Form]
	return form.Kind == text.Word && len(form.Norm) < 3
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

func (s *Side) commonest(stems []int32, counts []int, listed int) []WordCount {
	words := []WordCount{}
	if listed <= 0 {
		return words
	}
	stems = slices.DeleteFunc(stems, s.isScrap)
	slices.SortFunc(stems, func(a, b int32) int { return cmp.Or(counts[b]-counts[a], int(a-b)) })
	for _, stem := range stems[:min(listed, len(stems))] {
		words = append(words, WordCount{s.Word(stem), counts[stem]})
	}
	return words
}

// baselineDraws is how many random draws a baseline averages.
const baselineDraws = 5

func newRandom(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func shuffled(docs []int, random *rand.Rand) []int {
	docs = slices.Clone(docs)
	random.Shuffle(len(docs), func(i, j int) { docs[i], docs[j] = docs[j], docs[i] })
	return docs
}

// RandomDocumentsM is the mean M of documents drawn at random from the whole corpus, with as many
// words a side as a score counted. M grows with size, so only this comparison shows a good choice.
func (c *Corpus) RandomDocumentsM(like Score) float64 {
	random, all, sum := newRandom(1), c.All(), 0.0
	for range baselineDraws {
		var drawn Selection
		for h, wanted := range [2]int{like.Source.Words, like.Target.Words} {
			bags := c.Side(Half(h)).bags()
			for _, d := range shuffled(all[h], random) {
				if wanted <= 0 {
					break
				}
				drawn[h], wanted = append(drawn[h], d), wanted-bags[d].words
			}
		}
		sum += c.Score(drawn, 0).M
	}
	return sum / baselineDraws
}

// RandomWordsM is the mean M of two vocabularies drawn at random from the dictionary, as large as
// those that a score counted. It is the baseline when there are no other documents to draw. Any text
// favours common words, and those have more translations, so a word's odds go with its translations.
func (d *Dictionary) RandomWordsM(like Score) float64 {
	var ids [2]map[string]int
	var translations [2][][]int
	for _, h := range halves {
		ids[h] = map[string]int{}
	}
	for _, pair := range d.Pairs {
		var id [2]int
		for h, stem := range [2]string{pair.Source, pair.Target} {
			if _, found := ids[h][stem]; !found {
				ids[h][stem], translations[h] = len(ids[h]), append(translations[h], nil)
			}
			id[h] = ids[h][stem]
		}
		for _, h := range halves {
			translations[h][id[h]] = append(translations[h][id[h]], id[h.other()])
		}
	}
	random, translated := newRandom(1), 0
	sizes := [2]int{like.Source.Known, like.Target.Known}
	for range baselineDraws {
		drawn := [2][]bool{drawWords(translations[0], sizes[0], random), drawWords(translations[1], sizes[1], random)}
		for _, h := range halves {
			for word, present := range drawn[h] {
				if present && slices.ContainsFunc(translations[h][word], func(t int) bool { return drawn[h.other()][t] }) {
					translated++
				}
			}
		}
	}
	return share(translated, baselineDraws*(sizes[0]+sizes[1]))
}

// drawWords samples without replacement: each word waits an exponential time, and the first are taken.
func drawWords(translations [][]int, count int, random *rand.Rand) []bool {
	waits := make([]float64, len(translations))
	for word := range waits {
		waits[word] = random.ExpFloat64() / float64(len(translations[word])*len(translations[word]))
	}
	order := span(0, len(waits))
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(waits[a], waits[b]) })
	drawn := make([]bool, len(waits))
	for _, word := range order[:min(count, len(order))] {
		drawn[word] = true
	}
	return drawn
}
