// A term of several words is translated by parts (Morin et al. 2007). Each part may become any of
// its likely translations, or a word of the same root, as network becomes réseau and cell
// cellulaire. The candidates are the phrases that the target side really has with those words, in
// any order, with a word more or fewer, or with one word that no part accounts for. So are compounds
// that start and end with them. A word that is itself a compound is cut into parts first.

package lexicon

import (
	"slices"
	"strings"
)

// composer translates phrases.
type composer struct {
	*miner
	from, to *syntax
	// reversal is the log odds that two parts change places: by whether a stop word parts them.
	reversal map[bool]float32
	average  [2][]float32 // each side's mean dense vector, over its running words
}

func newComposer(m *miner) *composer {
	k := &composer{miner: m, from: m.syntax[0], to: m.syntax[1]}
	for side, v := range []*vectors{m.source, m.target} {
		k.average[side] = make([]float32, m.shared[side].width)
		for row, stem := range v.stems {
			addScaled(k.average[side], m.shared[side].row(row), float32(v.count(stem))/float32(len(v.words)))
		}
	}
	k.learnOrder()
	return k
}

// learnOrder translates a sample of the source's two-word phrases by the dictionary, and counts
// which order the target prefers.
func (k *composer) learnOrder() {
	votes := map[bool]*[2]float32{false: {1, 1}, true: {1, 1}}
	for n, step := 0, 1+len(k.from.words)/3000; n < len(k.from.words); n += step {
		p, ok := k.from.phraseAt(int32(n), 2)
		if !ok || len(k.dictionary[p[0]]) == 0 || len(k.dictionary[p[1]]) == 0 {
			continue
		}
		var counts [2]int
		for _, first := range k.dictionary[p[0]] {
			for _, place := range sample(k.to.places[first], 200) {
				for order, other := range [2]int32{place + 1, place - 1} {
					if at := min(place, other); at >= 0 && k.to.joins[at] && slices.Contains(k.dictionary[p[1]], k.to.words[other].stem) {
						counts[order]++
					}
				}
			}
		}
		if total := counts[0] + counts[1]; total > 1 {
			kind := votes[k.from.linkers(int32(n), 2) > 0]
			kind[0], kind[1] = kind[0]+float32(counts[0])/float32(total), kind[1]+float32(counts[1])/float32(total)
		}
	}
	k.reversal = map[bool]float32{}
	for kind, v := range votes {
		k.reversal[kind] = log(v[1] / v[0])
	}
}

// parts cuts a word that the dictionary lacks into two that it has, with at most one letter between.
func (k *composer) parts(w unit) []unit {
	const shortest = 4
	if w.stem >= 0 && len(k.dictionary[w.stem]) > 0 || len(w.norm) > 2*longestSpelt {
		return nil
	}
	known := func(norm string) (unit, float32) {
		if form, found := k.source.FormID(norm); found && k.source.Forms[form].IsContent() {
			if stem := k.source.Forms[form].Stem; len(k.dictionary[stem]) > 0 {
				return unit{norm, stem, form}, float32(k.source.count(stem))
			}
		}
		return unit{}, 0
	}
	var best []unit
	var highest float32
	for cut := shortest; cut <= len(w.norm)-shortest; cut++ {
		for gap := range 2 {
			first, a := known(w.norm[:cut])
			if second, b := known(w.norm[cut+gap:]); a*b > highest && len(second.norm) >= shortest {
				best, highest = []unit{first, second}, a*b
			}
		}
	}
	return best
}

// request is a term, with what each of its parts may become.
type request struct {
	typed    string
	parts    []unit
	options  [][]scored
	places   []int32
	hasStops bool
	size     int // the words that it takes up at each place
}

// proposal is a target phrase for a request.
type proposal struct {
	phrase   phrase
	partners [longestPhrase]int // for each part, the word of the phrase that stands for it, or -1
	features []float32
	score    float32
}

// faint is the probability given to a word that is no known translation of a part.
const faint = 0.003

// widen adds to a part's translations the words of their roots.
func (k *composer) widen(translations []scored) map[int32]float32 {
	options := map[int32]float32{}
	for n, t := range translations {
		options[t.id] = max(options[t.id], t.value, 2*faint)
		if n < 5 && t.value > 0.1 {
			for _, other := range k.targetFamily.relatives(unaccented(k.target.Stems[t.id].Text), 6) {
				options[other.id] = max(options[other.id], 0.4*t.value*other.value)
			}
		}
	}
	return options
}

// byParts returns at most limit candidates for a request, best first.
func (k *composer) byParts(r request, limit int) []candidate {
	const described = 25
	options := make([]map[int32]float32, len(r.parts))
	for n := range options {
		options[n] = k.widen(r.options[n])
	}
	var proposals []proposal
	for p, count := range k.gatherPhrases(r, options) {
		f := make([]float32, phraseFeatureCount)
		partners := k.describeParts(f, r, options, p)
		f[phraseFrequency] = log(count)
		proposals = append(proposals, proposal{phrase: p, partners: partners, features: f, score: dot(f, roughWeights[:])})
	}
	proposals = append(proposals, k.compounds(r)...)
	sortProposals(proposals)
	proposals = proposals[:min(len(proposals), max(limit, described))]
	return k.rankPhrases(r, proposals, limit)
}

// roughWeights chooses the phrases that are worth describing in full.
var roughWeights = [phraseFeatureCount]float32{partsMean: 2, partsSwapped: 1, wordsAdded: -3, usualOrder: 1, phraseFrequency: 0.9}

func sortProposals(proposals []proposal) {
	slices.SortFunc(proposals, func(a, b proposal) int {
		if a.score != b.score {
			return falling(a.score, b.score)
		}
		return slices.Compare(a.phrase[:], b.phrase[:])
	})
}

// gatherPhrases counts the target's phrases around the parts' translations. One that leaves a part
// untranslated must be around a likely translation, and occur twice.
func (k *composer) gatherPhrases(r request, options []map[int32]float32) map[phrase]int {
	const mostPlaces, mostLoosePlaces = 5000, 300
	counts, parts := map[phrase]int{}, len(r.parts)
	covers := make([]uint8, len(k.target.Stems)) // a bit for each part that a stem may translate
	for n := range options {
		for stem := range options[n] {
			covers[stem] |= 1 << n
		}
	}
	around := func(stem int32, limit int, keep func(p phrase, covered uint8) bool) {
		found := map[phrase]int{}
		for _, place := range sample(k.to.places[stem], limit) {
			for size := max(1, parts-1); size <= min(parts+1, longestPhrase); size++ {
				for first := place - int32(size) + 1; first <= place; first++ {
					if p, ok := k.to.phraseAt(first, size); ok {
						var covered uint8
						for _, s := range p[:size] {
							covered |= covers[s]
						}
						if keep(p, covered) {
							found[p]++
						}
					}
				}
			}
		}
		for p, count := range found {
			counts[p] = max(counts[p], count)
		}
	}
	all, rarest, fewest := uint8(1<<parts-1), 0, 0
	for n := range options {
		total := 0
		for stem := range options[n] {
			total += k.target.count(stem)
		}
		if n == 0 || total < fewest {
			rarest, fewest = n, total
		}
		for _, t := range r.options[n][:min(3, len(r.options[n]))] {
			around(t.id, mostLoosePlaces, func(p phrase, covered uint8) bool {
				missing := all &^ covered
				return missing&(missing-1) == 0 && len(p.stems()) <= parts
			})
		}
	}
	for p, count := range counts {
		if count < 2 {
			delete(counts, p)
		}
	}
	for stem := range options[rarest] {
		around(stem, mostPlaces, func(_ phrase, covered uint8) bool { return covered == all })
	}
	return counts
}

// compounds returns the target words that start with a translation of one end of a term, and end
// with one of the other.
func (k *composer) compounds(r request) []proposal {
	const mostLooked = 300
	best := map[int32]float32{}
	ends := [2][]scored{r.options[0], r.options[len(r.parts)-1]}
	for order := range ends {
		for _, head := range ends[order][:min(4, len(ends[order]))] {
			start, family := unaccented(k.target.Stems[head.id].Text), k.targetFamily
			first, _ := slices.BinarySearch(family.texts, start)
			for _, tail := range ends[1-order][:min(4, len(ends[1-order]))] {
				end := unaccented(k.target.Stems[tail.id].Text)
				for n := first; n < min(len(family.texts), first+mostLooked) && strings.HasPrefix(family.texts[n], start); n++ {
					gap := len(family.texts[n]) - len(start) - len(end)
					if min(len(start), len(end)) >= 3 && gap >= 0 && gap <= 3 && strings.HasSuffix(family.texts[n], end) {
						best[family.stems[n]] = max(best[family.stems[n]], head.value*tail.value, faint*faint)
					}
				}
			}
		}
	}
	var proposals []proposal
	for stem, probability := range best {
		p := proposal{phrase: noPhrase, partners: [longestPhrase]int{-1, -1, -1, -1}, features: make([]float32, phraseFeatureCount)}
		p.phrase[0], p.features[partsMean] = stem, (log(probability)+float32(len(r.parts)-2)*log(float32(faint)))/float32(len(r.parts))
		p.features[phraseFrequency] = log(k.target.count(stem))
		p.score = dot(p.features, roughWeights[:])
		proposals = append(proposals, p)
	}
	return proposals
}
