// Scoring phrases. Each usual wording of each proposal is described, and a log-linear model shares the
// probability among them and the case that none is right.

package lexicon

import (
	"cmp"
	"slices"

	"calque/text"
	"calque/text/morph"
)

// The features of a candidate phrase.
const (
	partsMean    = iota // of the parts' log probabilities
	partsSwapped        // a part has a word, but not one of its translations
	wordsAdded
	wordsDropped
	usualOrder
	phraseFrequency // for roughWeights only
	phraseCommoner
	phraseRarer
	phraseCohesion
	phraseNesting
	contextCosine
	// Those of one wording.
	wordingShare
	wordingLonger // than the shortest, which is as a rule the one that a dictionary cites
	linkerCount
	wordingLikeness
	wordingEndings
	wordsUsedAlike
	phraseUsedAlike
	wordingForeign
	wordingCapitals
	wordingFunctionWords
	wordingCutShort // a hyphen joins it to more
	phraseFeatureCount
)

// phraseWeights gives log odds. A dictionary has too few phrases to learn them from at each run, so
// they were fitted once, to the English and French phrases of bench/lexicon.py's dev lists. A real term
// may have no counterpart, so each also counted, at a quarter of the weight, without its right answers.
var phraseWeights = [phraseFeatureCount + 1]float32{
	partsMean: 1.75, partsSwapped: 0.29, wordsAdded: -2.12, wordsDropped: -0.10, usualOrder: 0.90,
	phraseCommoner: -0.15, phraseRarer: -1.36, phraseCohesion: 1.54, phraseNesting: -0.36, contextCosine: 1.15,
	wordingShare: 1.19, wordingLonger: -1.74, linkerCount: -0.12, wordingLikeness: 0.91, wordingEndings: 0.48, wordsUsedAlike: 1.28,
	phraseUsedAlike: 2.04, wordingForeign: -0.20, wordingCapitals: -0.48, wordingFunctionWords: -0.92, wordingCutShort: -0.68,
	phraseFeatureCount: -2.07,
}

// portrait is what a request's proposals are compared with.
type portrait struct {
	request
	spelling       *pattern
	context, usage []float32
}

func (k *composer) portray(r request) *portrait {
	return &portrait{request: r, spelling: newPattern(unaccented(text.Key(r.typed))),
		context: k.context(0, k.source, r.places, r.size), usage: k.usage[0].ofPhrase(r.places, r.size)}
}

// rankPhrases returns the best wording of at most limit proposals, best first.
func (k *composer) rankPhrases(r request, proposals []proposal, limit int) []candidate {
	const mostWordings = 8
	source, total := k.portray(r), 1.0
	var all []candidate
	for _, p := range proposals {
		places := k.to.find(p.phrase)
		k.describePhrase(source, p, places)
		wordings := k.target.wordings(places, len(p.phrase.stems()))
		wordings = wordings[:min(len(wordings), mostWordings)]
		shortest := letters(slices.MinFunc(wordings, func(a, b wording) int { return letters(a.text) - letters(b.text) }).text)
		var best candidate
		for n, w := range wordings {
			p.features[wordingLonger] = log(1 + letters(w.text) - shortest)
			p.features[wordingShare] = log(float32(len(w.places)) / float32(len(wordings[0].places)))
			k.describeWording(source, p, w)
			odds := float64(exp(dot(p.features, phraseWeights[:]) + phraseWeights[phraseFeatureCount]))
			if total += odds; n == 0 || odds > best.score {
				best = w.candidate(odds)
			}
		}
		all = append(all, best)
	}
	for n := range all {
		all[n].score /= total
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	return all[:min(len(all), limit)]
}

// describeParts pairs parts with words, the likeliest pair first. It returns the word of each part.
func (k *composer) describeParts(f []float32, r request, options []map[int32]float32, p phrase) [longestPhrase]int {
	stems := p.stems()
	partner, taken := [longestPhrase]int{-1, -1, -1, -1}, [longestPhrase]bool{}
	pairs := min(len(stems), len(r.parts))
	for range pairs {
		part, word, best := 0, 0, float32(-1)
		for n := range r.parts {
			for w, stem := range stems {
				if value := options[n][stem]; partner[n] < 0 && !taken[w] && value > best {
					part, word, best = n, w, value
				}
			}
		}
		partner[part], taken[word] = word, true
		f[partsMean] += log(max(best, faint)) / float32(len(r.parts))
		if best == 0 {
			f[partsSwapped]++
		}
	}
	f[wordsAdded] = float32(len(stems) - pairs)
	f[wordsDropped] = float32(len(r.parts) - pairs)
	f[partsMean] += float32(len(r.parts)-pairs) * log(float32(faint)) / float32(len(r.parts))
	if first, last := partner[0], partner[len(r.parts)-1]; first >= 0 && last >= 0 {
		if f[usualOrder] = k.reversal[r.hasStops]; first < last {
			f[usualOrder] *= -1
		}
	}
	return partner
}

// describePhrase compares a proposal's places with the term's.
func (k *composer) describePhrase(source *portrait, p proposal, places []int32) {
	f, stems, count := p.features, p.phrase.stems(), len(places)
	ratio := log(float32(count)/float32(len(k.to.words))) - log((float32(len(source.places))+0.5)/float32(len(k.from.words)))
	f[phraseCommoner], f[phraseRarer] = max(0, ratio), max(0, -ratio)
	if f[phraseNesting] = k.to.nesting(places, len(stems)); len(stems) > 1 {
		f[phraseCohesion] = 1 + log(k.to.cohesion(p.phrase, count))/4
	}
	f[contextCosine] = 3 * dot(source.context, k.context(1, k.target, places, len(stems)))
}

func (k *composer) describeWording(source *portrait, p proposal, w wording) {
	f, size, first := p.features, len(p.phrase.stems()), w.places[0]
	clear(f[linkerCount:])
	f[linkerCount] = float32(k.to.linkers(first, size))
	f[phraseUsedAlike] = dot(source.usage, k.usage[1].ofPhrase(w.places, size))
	for word := range int32(size) {
		form := k.target.form(first + word)
		f[wordingLikeness] += 2 * source.spelling.likeness(k.plain[form]) / float32(size)
		if k.quotation.foreign[form] {
			f[wordingForeign] += 1 / float32(size)
		}
		if k.to.classes[form] != morph.Content {
			f[wordingFunctionWords]++
		}
	}
	for n, part := range source.parts {
		if p.partners[n] < 0 {
			continue
		}
		form, share := k.target.form(first+int32(p.partners[n])), 1/float32(len(source.parts))
		to := k.endings.ofForm[form]
		f[wordingEndings] += share * (k.endings.odds[k.endings.of(part.norm)][to] - k.endings.prior[to])
		if f[wordsUsedAlike] += share * k.usedAlike(part.form, form); part.form >= 0 {
			f[wordingCapitals] += share * abs(capitalShare(&k.source.Forms[part.form])-capitalShare(&k.target.Forms[form]))
		}
	}
	some := sample(w.places, 20)
	for _, place := range some {
		if around := k.target.neighbours(place, size); slices.ContainsFunc(around[:], func(form int32) bool { return form >= 0 && isHyphen(k.target.Forms[form].Norm) }) {
			f[wordingCutShort] += 1 / float32(len(some))
		}
	}
}

// context returns the direction, in the shared space, of the words around some places.
func (k *composer) context(side int, v *vectors, places []int32, size int) []float32 {
	sum, added := make([]float32, k.shared[side].width), float32(0)
	for _, place := range sample(places, 16) {
		for w := max(0, place-windowReach); w < min(int32(len(v.words)), place+int32(size)+windowReach); w++ {
			if row := v.rowOf[v.words[w].stem]; row >= 0 && (w < place || w >= place+int32(size)) {
				addScaled(sum, k.shared[side].row(int(row)), 1)
				added++
			}
		}
	}
	addScaled(sum, k.average[side], -added)
	toUnit(sum)
	return sum
}
