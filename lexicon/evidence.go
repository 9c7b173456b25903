// Evidence. Five sources each propose candidates for a word: dense vectors, sentences, pages,
// respelling, and the translations of its relatives in the dictionary. Every candidate is then
// described by all five, and by what the two words are like on their own sides.

package lexicon

import (
	"slices"

	"calque/corpus"
	"calque/internal/parallel"
	"calque/text"
	"calque/text/morph"
)

// The features of a candidate, each scaled to a range of a few units. A gap is to the best of the list.
const (
	denseCosine = iota
	denseCorrected
	denseGap
	denseReverseGap // to the candidate's nearest source word
	windowCosine
	windowGap
	nearCosine
	nearGap
	sentenceAffinity
	sentenceGap
	sentenceWeight
	pageAffinity
	pageGap
	pageWeight
	respelt
	respeltGap
	respeltOdds
	likeness
	greatLikeness
	sharedStart
	endingsAgree
	usageAgrees
	formsDifferInRate
	formCapitalsDiffer
	amongForeign
	otherForeign    // the candidate is another word of the source language
	functionDiffers // one of the two is a function word that the stop list lacks
	formShare       // of its stem's occurrences, in the word's own form
	throughRelative // the candidate resembles the translation of a word that the word resembles
	sourceFrequency
	targetFrequency
	moreCommon
	lessCommon
	capitalsDiffer
	wordLength
	inDictionary // the candidate translates other words
	unexplained  // and is commoner than they are
	synonymCosine
	synonymLikeness
	featureCount
)

// groundwork is what the ranked method knows whatever the dictionary.
type groundwork struct {
	source, target *vectors
	passages       [len(grains)][2]*passages
	speller        *speller
	endings        endings
	usage          [2]*usage
	capitalNouns   bool      // whether the target gives common nouns a capital, as German does
	quotation      quotation // of the target
	syntax         [2]*syntax
	plain          []string // by target form, unaccented
	targetFamily   family
	traits         [2][]traits // by side and stem
}

// traits is what a stem is like, in ways that translation tends to keep.
type traits struct{ frequency, capitals float32 }

func (x *index) traits() []traits {
	all := make([]traits, len(x.Stems))
	for stem, forms := range x.forms {
		if count := float32(x.count(int32(stem))); count > 0 {
			capitals := 0
			for _, form := range forms {
				capitals += x.Forms[form].Capitalized
			}
			all[stem] = traits{log(count / float32(len(x.words))), float32(capitals) / count}
		}
	}
	return all
}

// evidence is the groundwork seen through one dictionary.
type evidence struct {
	*groundwork
	corpus       *corpus.Corpus
	translations [][]scored    // by source stem, with a weight up to 1
	shared       [2]sharedSide // source and target
	linked       [len(grains)]*linked
	known        family // the source stems that have translations
}

// newEvidence takes the pairs of c's dictionary and the learnt ones as anchors. So is a name or a
// number that both sides spell alike.
func (g *groundwork) newEvidence(c *corpus.Corpus, learnt []anchor) *evidence {
	e := &evidence{groundwork: g, corpus: c, translations: make([][]scored, len(g.source.Stems))}
	var anchors []anchor
	var known []int32
	for id, targets := range c.Forward.To {
		stem, form := int32(id), &g.source.Forms[g.source.Stems[id].Form]
		for _, target := range targets {
			anchors = append(anchors, anchor{stem, target, 1 / sqrt(float32(len(targets)*len(c.Backward.To[target])))})
			e.translations[stem] = append(e.translations[stem], scored{target, 1 / sqrt(sqrt(float32(len(targets))))})
		}
		if len(targets) > 0 {
			known = append(known, stem)
		}
		if same, found := g.target.FormID(form.Norm); found && !c.Forward.Known[stem] {
			if twin := g.target.Forms[same].Stem; form.Kind == text.Number || g.areNames(stem, twin) {
				anchors, e.translations[stem] = append(anchors, anchor{stem, twin, 0.5}), []scored{{twin, 1}}
			}
		}
	}
	for _, a := range learnt {
		if e.translations[a.source] == nil {
			anchors, e.translations[a.source] = append(anchors, a), []scored{{a.target, a.weight}}
		}
	}
	e.known = newFamily(g.source.index, known)
	e.shared[0], e.shared[1] = share(g.source, g.target, anchors)
	for n, grain := range grains {
		e.linked[n] = link(grain, g.passages[n][0], g.passages[n][1], e.translations)
	}
	return e
}

func (g *groundwork) areNames(source, target int32) bool {
	return min(g.traits[0][source].capitals, g.traits[1][target].capitals) > 0.5
}

// guess is a target stem that may translate a word.
type guess struct {
	stem, form int32
	features   []float32
	score      float32 // log odds
}

// describer is one goroutine's scratch memory.
type describer struct {
	*evidence
	listed, spelling, relatives, window, near *accumulator
	gathered                                  [len(grains)]*accumulator
}

// describe calls visit, on all cores, with each word's number and its candidates.
func (e *evidence) describe(words []unit, visit func(n int, guesses []guess)) {
	queries, bias := newMatrix(len(words), e.shared[0].width), make([]float32, e.shared[1].rows())
	for n, w := range words {
		if row := e.sourceRow(w); row >= 0 {
			copy(queries.row(n), e.shared[0].row(row))
		}
	}
	addScaled(bias, e.shared[1].hub, -0.5)
	neighbours := nearest(queries, e.shared[1].matrix, bias, 40)
	describers := parallel.PerWorker(func() *describer {
		sums := func() *accumulator { return newAccumulator(len(e.target.Stems)) }
		return &describer{e, sums(), sums(), sums(), sums(), sums(), [...]*accumulator{sums(), sums()}}
	})
	parallel.For(len(words), func(worker, n int) {
		if e.sourceRow(words[n]) < 0 {
			neighbours[n] = nil
		}
		visit(n, describers[worker].describe(words[n], neighbours[n]))
	})
}

func (e *evidence) sourceRow(w unit) int {
	if w.stem < 0 {
		return -1
	}
	return int(e.source.rowOf[w.stem])
}

// unlikelySpelling is the log probability of a respelling that the search did not find.
const unlikelySpelling = -24

func (d *describer) describe(w unit, neighbours []scored) []guess {
	word, from := newPattern(unaccented(w.norm)), d.endings.of(w.norm)
	for _, row := range neighbours {
		d.listed.add(d.target.stems[row.id], 1)
	}
	for _, form := range d.speller.respell(w.norm) {
		if stem := d.target.Forms[form.id].Stem; d.spelling.values[stem] == 0 && form.value > unlikelySpelling {
			if d.spelling.add(stem, form.value-unlikelySpelling); len(d.spelling.used) <= 12 {
				d.listed.add(stem, 1)
			}
		}
	}
	for _, stem := range d.targetFamily.lookalikes(word, 3) {
		d.listed.add(stem.id, 1)
	}
	var totals [len(grains)]float32
	if w.stem >= 0 {
		for n, l := range d.linked {
			totals[n] = l.gather(d.gathered[n], d.source.index, w)
			d.list(d.gathered[n].best(12, func(stem int32, sum float32) float32 { return sum * sum / (l.mass[stem] + doubt) }))
		}
		d.followRelatives(w.stem)
		d.translate(d.window, d.source.window[w.stem])
		d.translate(d.near, d.source.near[w.stem])
		for _, stem := range d.corpus.Forward.To[w.stem] {
			d.listed.add(stem, 1)
		}
	}

	guesses, all := make([]guess, len(d.listed.used)), make([]float32, len(d.listed.used)*featureCount)
	for n, stem := range d.listed.used {
		f := all[n*featureCount:][:featureCount:featureCount]
		guesses[n] = guess{stem: stem, features: f}
		guesses[n].form, f[endingsAgree] = d.bestForm(w, word, from, stem, nil)
		d.describeForm(f, w, guesses[n].form)
		d.describeSpelling(f, word, stem)
		if w.stem >= 0 {
			d.describeContexts(f, w, stem, totals)
			d.describeStanding(f, w, word, stem)
		}
	}
	for _, pair := range [][2]int{{denseCorrected, denseGap}, {windowCosine, windowGap}, {nearCosine, nearGap},
		{sentenceAffinity, sentenceGap}, {pageAffinity, pageGap}, {respelt, respeltGap}} {
		best := float32(-10)
		for _, g := range guesses {
			best = max(best, g.features[pair[0]])
		}
		for _, g := range guesses {
			g.features[pair[1]] = exp(2 * (g.features[pair[0]] - best))
		}
	}
	for _, sums := range []*accumulator{d.listed, d.spelling, d.relatives, d.window, d.near, d.gathered[0], d.gathered[1]} {
		sums.reset()
	}
	return guesses
}

func (d *describer) list(stems []scored) {
	for _, stem := range stems {
		if d.target.count(stem.id) > 0 { // not a number
			d.listed.add(stem.id, 1)
		}
	}
}

// followRelatives goes from happiness to happy, to heureux, and on to heureusement.
func (d *describer) followRelatives(stem int32) {
	for _, relative := range d.known.relatives(unaccented(d.source.Stems[stem].Text), 4) {
		if relative.id == stem {
			continue
		}
		translations := d.corpus.Forward.To[relative.id]
		for _, translation := range translations[:min(len(translations), 8)] {
			for _, other := range d.targetFamily.relatives(unaccented(d.target.Stems[translation].Text), 5) {
				d.relatives.add(other.id, max(0, relative.value*other.value-d.relatives.values[other.id]))
			}
		}
	}
	d.list(d.relatives.best(15, nil))
}

// translate carries a sparse vector into the target language.
func (d *describer) translate(out *accumulator, vector []scored) {
	for _, cell := range vector {
		for _, t := range d.translations[cell.id] {
			out.add(t.id, cell.value*t.value)
		}
	}
}

func (a *accumulator) dot(vector []scored) (sum float32) {
	for _, cell := range vector {
		sum += a.values[cell.id] * cell.value
	}
	return sum
}

// describeForm compares the word with the candidate's form, where the other features compare stems.
func (d *describer) describeForm(f []float32, w unit, form int32) {
	f[amongForeign] = 3 * d.quotation.among[form]
	if d.quotation.foreign[form] && d.target.Forms[form].Norm != w.norm {
		f[otherForeign] = 1
	}
	if w.form < 0 {
		return
	}
	source, target := &d.source.Forms[w.form], &d.target.Forms[form]
	f[usageAgrees], f[formCapitalsDiffer] = 2*d.usedAlike(w.form, form), 2*abs(capitalShare(source)-capitalShare(target))
	f[formsDifferInRate] = abs(log(float32(source.Count)/float32(len(d.source.words)))-log(float32(target.Count)/float32(len(d.target.words)))) / 2
	if (d.syntax[0].classes[w.form] == morph.Content) != (d.syntax[1].classes[form] == morph.Content) {
		f[functionDiffers] = 1
	}
}

func (d *describer) describeSpelling(f []float32, word *pattern, stem int32) {
	forms := d.target.forms[stem]
	for _, form := range forms[:min(len(forms), 6)] {
		f[likeness] = max(f[likeness], word.likeness(d.plain[form]))
	}
	length := float32(len(word.word))
	// The same spelling is no better than a close one: a dictionary seldom lists such pairs.
	f[greatLikeness] = 5 * max(0, min(f[likeness], 0.92)-0.6)
	f[likeness] = 3 * (min(f[likeness], 0.92) - 0.4)
	f[sharedStart] = float32(min(6, commonPrefix(word.word, d.plain[forms[0]]))) / 3
	f[wordLength] = (min(length, 14) - 7) / 4
	if odds := d.spelling.values[stem]; odds > 0 {
		f[respelt] = odds / 10
		f[respeltOdds] = min(3, max(0, (odds+unlikelySpelling+2*length)/8))
	}
	f[throughRelative] = 2 * d.relatives.values[stem]
}

func (d *describer) describeContexts(f []float32, w unit, stem int32, totals [len(grains)]float32) {
	f[denseCorrected], f[denseReverseGap] = -1.5, -1.5
	if from, to := d.sourceRow(w), int(d.target.rowOf[stem]); from >= 0 && to >= 0 {
		cosine := dot(d.shared[0].row(from), d.shared[1].row(to))
		f[denseCosine] = 4 * (cosine - 0.3)
		f[denseCorrected] = 3 * (2*cosine - d.shared[0].hub[from] - d.shared[1].hub[to])
		f[denseReverseGap] = 5 * min(0, cosine-d.shared[1].nearest[to][0].value)
	}
	f[windowCosine], f[nearCosine] = 4*sqrt(d.window.dot(d.target.window[stem]))-1, 3*sqrt(d.near.dot(d.target.near[stem]))
	for n, at := range [...][2]int{{sentenceAffinity, sentenceWeight}, {pageAffinity, pageWeight}} {
		sum := d.gathered[n].values[stem]
		f[at[0]], f[at[1]] = 4*sqrt(d.linked[n].affinity(sum, totals[n], stem)), log(1+sum)/2
	}
}

// describeStanding compares the two words as their own sides and the dictionary know them.
func (d *describer) describeStanding(f []float32, w unit, word *pattern, stem int32) {
	source, target := d.traits[0][w.stem], d.traits[1][stem]
	f[sourceFrequency], f[targetFrequency] = (log(d.source.count(w.stem))-4)/2, (log(d.target.count(stem))-4)/2
	f[moreCommon], f[lessCommon] = max(0, target.frequency-source.frequency)/2, max(0, source.frequency-target.frequency)/2
	f[capitalsDiffer] = 2 * abs(source.capitals-target.capitals)
	if w.form >= 0 {
		f[formShare] = log(float32(d.source.Forms[w.form].Count)/float32(d.source.count(w.stem))) / 2
	}
	others := d.corpus.Backward.To[stem]
	if d.corpus.Backward.Known[stem] && !slices.Equal(others, []int32{w.stem}) {
		f[inDictionary] = 1
	}
	var explained float32
	for _, other := range others[:min(len(others), 12)] {
		if other == w.stem {
			continue
		}
		explained += exp(d.traits[0][other].frequency-target.frequency) / float32(len(d.corpus.Forward.To[other]))
		f[synonymLikeness] = max(f[synonymLikeness], 4*(word.likeness(d.source.Forms[d.source.Stems[other].Form].Norm)-0.5))
		if a, b := d.sourceRow(w), int(d.source.rowOf[other]); a >= 0 && b >= 0 {
			f[synonymCosine] = max(f[synonymCosine], 3*dot(d.shared[0].row(a), d.shared[0].row(b)))
		}
	}
	f[unexplained] = -log(min(3, explained+0.1)) / 2
}
