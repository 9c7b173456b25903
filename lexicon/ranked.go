// The ranked method. Part of the dictionary is held out, and its words are mined as any others, which
// gives lists of candidates whose right answers are known. A linear ranker learns from them to
// shorten a list. The short lists of all common unknown words then compete, since a target word that
// clearly translates one of them seldom translates another, and a second ranker gives the scores.
// The surest new pairs join the whole dictionary for the pass that answers the user.

package lexicon

import (
	"fmt"
	"slices"

	"calque/corpus"
	"calque/text"
	"calque/text/stem"
)

const (
	mostHeldOut = 1500 // stems
	mostRivals  = 4000
	// sureEnough is the probability above which a new pair joins the dictionary.
	sureEnough = 0.6
	// fewestToCalibrate is the number of held-out words below which scores are only a guide.
	fewestToCalibrate = 100
	// shortList is the number of a word's candidates that compete and that the second ranker learns from.
	shortList = 15
)

// The features that the second ranker adds.
const (
	firstScore = featureCount + iota
	firstShare // of the softmax over the list
	rivalShare // the greatest share that the candidate has in another word's list
	rivalLead
	allFeatures
)

// firstWeights is where the first ranker starts, and stays if the dictionary is too small to learn
// from. The weights are rounded from a fit to English and French.
var firstWeights = [featureCount + 1]float32{
	denseCosine: -0.3, denseCorrected: 0.8, denseGap: 1, denseReverseGap: 0.3, windowCosine: 0.4, windowGap: 0.5, nearCosine: 0.8, nearGap: 1,
	sentenceAffinity: 0.4, sentenceGap: 0.2, pageAffinity: 0.3, pageGap: 0.4, respelt: 0.5, respeltGap: 1, respeltOdds: 0.9, likeness: 0.5,
	greatLikeness: 0.5, sharedStart: 0.4, endingsAgree: 0.5, formShare: 0.5, throughRelative: 1.1, sourceFrequency: -0.2, moreCommon: -0.4,
	lessCommon: -0.4, capitalsDiffer: -0.6, wordLength: -0.5, inDictionary: 0.3, unexplained: 0.2, synonymCosine: 0.2, synonymLikeness: 0.5,
	usageAgrees: 0.7, formsDifferInRate: -0.2, formCapitalsDiffer: -0.3, amongForeign: -0.5, otherForeign: -0.7, functionDiffers: -1.5,
	featureCount: -6.2,
}

// startingWeights returns firstWeights for sides of some number of words. In a few pages, any two words
// may seem to share their contexts, so spelling takes the place of those.
func startingWeights(words int) []float32 {
	const halfTrusted = 1500
	weights, doubt := firstWeights, halfTrusted/float32(words+halfTrusted)
	for feature := denseCosine; feature <= pageWeight; feature++ {
		weights[feature] *= 1 - 0.7*doubt
	}
	weights[likeness] += doubt
	weights[greatLikeness] += doubt
	weights[sourceFrequency] *= 1 - doubt
	return weights[:]
}

// miner is the ranked method, trained.
type miner struct {
	*evidence
	first, second *ranker
	claims        [][]claim           // by target stem, the two strongest
	listed        map[string][]string // the dictionary, by normalised term
	dictionary    [][]int32           // by source stem, its translations
}

// claim is a source stem's bid for a target stem.
type claim struct {
	source       int32
	share, score float32
}

func (j *job) newMiner() *miner {
	c := j.corpus
	listed := make(map[string][]string, len(c.Dictionary.Entries)/2)
	for _, entry := range c.Dictionary.Entries {
		term := text.Normalize(entry.Source)
		listed[term] = append(listed[term], entry.Target)
	}
	heldOut, answers, reduced := j.holdOut(listed)
	entries := wordPairs(reduced)
	g := j.newGroundwork(entries)
	m := &miner{evidence: g.newEvidence(reduced, nil), first: newRanker(startingWeights(min(len(j.source.words), len(j.target.words))), 0), listed: listed, dictionary: c.Forward.To}
	if len(heldOut) < fewestToCalibrate {
		j.Note(fmt.Sprintf("only %d words of the dictionary could be held out to learn from, so the scores are only a guide; "+
			"more documents or a larger dictionary would help", len(heldOut)))
	}

	lists := make([][]guess, len(heldOut))
	m.describe(heldOut, func(n int, guesses []guess) { lists[n] = guesses })
	m.first.train(m.examples(answers, heldOut, lists), schedule{epochs: 4, rate: 0.03, pull: 5})
	for n := range lists {
		lists[n] = m.shorten(lists[n], shortList)
	}
	rivals, rivalLists := m.compete(heldOut, lists)
	for n, w := range heldOut {
		m.addRivalry(w, lists[n])
	}
	var start [allFeatures + 1]float32
	start[firstScore] = firstScoreScale
	m.second = newRanker(start[:], min(16, len(heldOut)/40))
	m.second.train(m.examples(answers, heldOut, lists), schedule{epochs: 10, rate: 0.01, pull: 10})

	var learnt []anchor
	for n, w := range rivals {
		if list := m.rank(w, rivalLists[n]); len(list) > 0 && sigmoid(list[0].score) > sureEnough {
			learnt = append(learnt, anchor{w.stem, list[0].stem, sigmoid(list[0].score)})
		}
	}
	m.evidence = nil // so that its memory can be used again
	m.evidence = g.newEvidence(c, learnt)
	return m
}

// holdOut returns some words of the dictionary, at all frequencies, their translations by form, and
// the corpus without the entries of their stems.
func (j *job) holdOut(listed map[string][]string) (words []unit, answers map[int32][]int32, reduced *corpus.Corpus) {
	c, minimum := j.corpus, 2*j.source.rareBelow()
	unlisted := func(form int32) bool {
		return c.Source.Forms[form].Count < minimum || listed[c.Source.Forms[form].Norm] == nil
	}
	stems := slices.DeleteFunc(j.source.commonest(minimum, len(c.Source.Stems)), func(s int32) bool {
		return len(c.Forward.To[s]) == 0 || !slices.ContainsFunc(j.source.forms[s], func(form int32) bool { return !unlisted(form) })
	})
	out, answers := map[string]bool{}, map[int32][]int32{}
	for _, s := range sample(stems, min(mostHeldOut, len(stems)/4)) {
		out[c.Source.Stems[s].Text] = true
		for _, form := range sample(slices.DeleteFunc(slices.Clone(j.source.forms[s]), unlisted), 3) {
			words = append(words, unit{c.Source.Forms[form].Norm, s, form})
			for _, translation := range j.target.loneWords(listed[c.Source.Forms[form].Norm]) {
				answers[form] = append(answers[form], translation.stem)
			}
		}
	}
	rest := *c.Dictionary
	rest.Pairs = slices.DeleteFunc(slices.Clone(rest.Pairs), func(p corpus.StemPair) bool { return out[p.Source] })
	return words, answers, corpus.New(c.Source, c.Target, &rest)
}

// wordPairs returns a sample of the entries that have one word a side and are not held out.
func wordPairs(c *corpus.Corpus) []wordPair {
	const most = 12_000
	language := stem.For(c.Source.Language)
	var pairs []wordPair
	for _, entry := range sample(c.Dictionary.Entries, most) {
		if source, target := text.Words(entry.Source), text.Words(entry.Target); len(source) == 1 && len(target) == 1 {
			if s, found := c.Source.StemID(language.Stem(source[0].Norm)); !found || c.Forward.Known[s] {
				pairs = append(pairs, wordPair{source[0].Norm, target[0].Norm})
			}
		}
	}
	return pairs
}

func (j *job) newGroundwork(entries []wordPair) *groundwork {
	g := &groundwork{plain: make([]string, len(j.target.Forms))}
	subject, grammar := 64, 64
	if words := min(len(j.source.words), len(j.target.words)); words > 1_000_000 {
		subject, grammar = 256, 128
	} else if words > 50_000 {
		subject = 128
	}
	g.source = newVectors(j.source, j.source.takeCounts(), subject, grammar)
	g.target = newVectors(j.target, j.target.takeCounts(), subject, grammar)
	cut := func(side int, x *index) {
		for n, grain := range grains {
			g.passages[n][side] = x.cut(grain)
		}
		g.traits[side] = x.traits()
	}
	atOnce(func() { g.speller = newSpeller(entries, j.target) }, func() { g.endings = newEndings(entries, j.corpus) },
		func() { g.quotation = newQuotation(j.target, j.source) },
		func() { g.syntax = [2]*syntax{j.sourceSyntax(), newSyntax(j.target)} },
		func() { cut(0, j.source) }, func() { cut(1, j.target) }, func() {
			for id := range g.plain {
				g.plain[id] = unaccented(j.target.Forms[id].Norm)
			}
			g.targetFamily = newFamily(j.target, j.target.commonest(min(2, j.target.rareBelow()), len(j.target.Stems)))
		})
	g.capitalNouns = hasCapitalNouns(j.corpus)
	g.usage = newUsages(j.source, j.target, entries)
	return g
}

// examples labels the lists of held-out words. Dictionaries seldom list a word as its own translation,
// so the same spelling is left out, unless it is so much rarer in the target as to be a quotation.
func (m *miner) examples(answers map[int32][]int32, words []unit, lists [][]guess) []example {
	examples := make([]example, len(words))
	for n, w := range words {
		twin, hasTwin := m.target.FormID(w.norm)
		for _, g := range lists[n] {
			right := slices.Contains(answers[w.form], g.stem)
			if right || !hasTwin || m.target.Forms[twin].Stem != g.stem || g.features[lessCommon] > 0.5 {
				examples[n].features, examples[n].right = append(examples[n].features, g.features), append(examples[n].right, right)
			}
		}
	}
	return examples
}

const firstScoreScale = 3

// shorten keeps the best of a list by the first ranker, with room for the second's features.
func (m *miner) shorten(list []guess, limit int) []guess {
	var total float32
	for n := range list {
		list[n].score = m.first.score(list[n].features, nil)
		total += exp(list[n].score)
	}
	sortGuesses(list)
	list = slices.Clone(list[:min(len(list), limit)])
	for n, g := range list {
		list[n].features = append(make([]float32, 0, allFeatures), g.features...)[:allFeatures]
		list[n].features[firstScore], list[n].features[firstShare] = g.score/firstScoreScale, 2*exp(g.score)/total
	}
	return list
}

// loneWords returns the terms that are one word.
func (x *index) loneWords(terms []string) []unit {
	var words []unit
	for _, term := range terms {
		if units := x.units(term); len(units) == 1 && len(text.Words(term)) == 1 {
			words = append(words, units[0])
		}
	}
	return words
}

func sortGuesses(list []guess) {
	slices.SortFunc(list, func(a, b guess) int { return byFallingValue(scored{a.stem, a.score}, scored{b.stem, b.score}) })
}

// compete mines the commonest words that the dictionary lacks, and notes their claims and those of
// the held-out words. Which words the user asks for therefore changes no answer.
func (m *miner) compete(heldOut []unit, heldOutLists [][]guess) (rivals []unit, lists [][]guess) {
	taken := map[int32]bool{}
	for _, w := range heldOut {
		taken[w.stem] = true
	}
	for _, s := range m.source.commonest(2*m.source.rareBelow()+1, len(m.source.Stems)) {
		if m.translations[s] == nil && !taken[s] && len(rivals) < mostRivals {
			rivals = append(rivals, m.source.unitOf(s))
		}
	}
	lists = make([][]guess, len(rivals))
	m.describe(rivals, func(n int, guesses []guess) { lists[n] = m.shorten(guesses, shortList) })
	m.claims = make([][]claim, len(m.target.Stems))
	words := slices.Concat(heldOut, rivals)
	for n, list := range slices.Concat(heldOutLists, lists) {
		for _, g := range list {
			claims := append(m.claims[g.stem], claim{words[n].stem, g.features[firstShare], g.score})
			slices.SortStableFunc(claims, func(a, b claim) int { return falling(a.score, b.score) })
			claims = slices.CompactFunc(claims, func(a, b claim) bool { return a.source == b.source })
			m.claims[g.stem] = claims[:min(len(claims), 2)]
		}
	}
	return rivals, lists
}

func (m *miner) addRivalry(w unit, list []guess) {
	for _, g := range list {
		if at := slices.IndexFunc(m.claims[g.stem], func(c claim) bool { return c.source != w.stem }); at >= 0 {
			rival := m.claims[g.stem][at]
			g.features[rivalShare], g.features[rivalLead] = rival.share, 2*sigmoid(rival.score-g.score)
		}
	}
}

// rank orders a shortened list by the second ranker.
func (m *miner) rank(w unit, list []guess) []guess {
	m.addRivalry(w, list)
	for n := range list {
		list[n].score = m.second.score(list[n].features, nil)
	}
	sortGuesses(list)
	return list
}

// listedOdds is added to the log odds of a translation that the dictionary gives. The corpus then
// only chooses among them, unless it clearly uses another.
const listedOdds = 4

// translate returns at most limit candidates for each word, best first.
func (m *miner) translate(words []unit, limit int) [][]guess {
	found := make([][]guess, len(words))
	m.describe(words, func(n int, guesses []guess) {
		list := m.rank(words[n], m.shorten(guesses, len(guesses)))
		m.heedDictionary(words[n], list)
		sortGuesses(list)
		for _, g := range list[:min(len(list), limit)] {
			found[n] = append(found[n], guess{stem: g.stem, form: g.form, score: g.score})
		}
	})
	return found
}

// heedDictionary corrects the guesses for a word that the dictionary has.
func (m *miner) heedDictionary(w unit, list []guess) {
	whole := m.target.loneWords(m.listed[w.norm])
	var parts []unit
	for _, translation := range m.listed[w.norm] {
		parts = append(parts, m.target.units(translation)...)
	}
	for n := range list {
		g := &list[n]
		sameStem := func(u unit) bool { return u.stem == g.stem }
		switch {
		case slices.ContainsFunc(whole, sameStem):
			g.form, _ = m.bestForm(w, newPattern(unaccented(w.norm)), m.endings.of(w.norm), g.stem, whole)
			if slices.ContainsFunc(whole, func(u unit) bool { return u.form == g.form }) {
				g.score += listedOdds
			} else if !m.quotation.foreign[g.form] && m.quotation.among[g.form] < 0.2 {
				g.score += listedOdds / 2 // it may only share a stem with the translation
			}
		case slices.ContainsFunc(parts, sameStem):
			g.score = min(g.score, 0) // wireless is sans fil, not fil
		case parts == nil && w.stem >= 0 && slices.Contains(m.dictionary[w.stem], g.stem):
			g.score += listedOdds / 2 // it translates another form
		}
	}
}
