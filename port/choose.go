package port

import (
	"math"
	"slices"
	"strings"

	"calque/grammar/builtin"
	"calque/nlu"
	"calque/text"
	"calque/text/morph"
)

const (
	// keepWithin is how far behind the best the second candidate may be.
	keepWithin = 2.5
	// weightNovelty is what it gains for each word that the best lacks, and twice that inside a span.
	weightNovelty = 0.7
)

// choose keeps the best candidate, and one nearly as good that says it differently.
func (j *job) choose(e *example) {
	var best, second *candidate
	var secondMerit float32
	candidates := usable(e.candidates)
	for _, c := range candidates {
		if best != nil && (!j.uses(Varying) || c.quality < best.quality-keepWithin) {
			break
		}
		if _, ok := j.addressed(c, j.Formality); !ok {
			continue
		}
		j.enforceValues(c)
		if c.confidence = confidenceOf(c, candidates); best == nil {
			best, e.chosen = c, []*candidate{c}
			continue
		}
		novelty, isTranslated := j.novelWords(c.target, best.target, e.source)
		if merit := c.quality + weightNovelty*novelty; isTranslated && !j.sameButForAgreement(c.target.Text, best.target.Text) && (second == nil || merit > secondMerit) {
			second, secondMerit, e.chosen = c, merit, []*candidate{best, c}
		}
	}
}

// sameButForAgreement reports whether two texts differ at most in which article, determiner or
// auxiliary they have. One of them is then likely wrong, as in "ma valise" and "mon valise".
func (j *job) sameButForAgreement(a, b string) bool {
	return slices.EqualFunc(text.Words(a), text.Words(b), func(x, y text.Token) bool {
		class := j.to.Class(x.Norm)
		return x.Norm == y.Norm || class == j.to.Class(y.Norm) && (class == morph.Article || class == morph.Determiner || class == morph.Auxiliary)
	})
}

// novelWords weighs the words of u that other lacks, and reports whether none of them is the source's.
func (j *job) novelWords(u, other, source nlu.Utterance) (weight float32, isTranslated bool) {
	known, untranslated := strings.Fields(text.Key(other.Text)), strings.Fields(text.Key(source.Text))
	for _, word := range text.Words(u.Text) {
		if slices.Contains(known, word.Norm) {
			continue
		}
		if (len(word.Norm) > 2 || j.isSourceFunctionWord(word.Norm)) && slices.Contains(untranslated, word.Norm) {
			return 0, false
		}
		weight += 1 + flag(slices.ContainsFunc(u.Spans, func(s nlu.Span) bool { return s.Start <= word.Start && word.End <= s.End }))
	}
	return min(weight, 3), true
}

// enforceValues writes a copied or fixed value into its span, where the translator would not.
// Figures that it turned into another value, such as £5 into 5 $, are copied too.
func (j *job) enforceValues(c *candidate) {
	for _, v := range c.values {
		var wanted string
		switch {
		case v.refuses(v.translation):
			wanted = v.best()
		case v.fixed == "" && isFigures(v.text) && builtin.Compare(j.From, v.text, j.To, v.translation) == builtin.Different:
			wanted = v.text
		default:
			continue
		}
		if u, ok := refilled(c.target, v.leaf, wanted, j.to); ok {
			c.target = u
		}
	}
}

// confidenceOf estimates the chance that every span covers the right words, and that they mean what
// the source's did. It is a logistic regression, fitted to 240 model-labelled ports by t5-small,
// and corrected on 300 more by how far the example's candidates agree on its values.
func confidenceOf(c *candidate, candidates []*candidate) float32 {
	f := c.faith
	doubt := (f.dropped + f.invented + 2*f.untranslated + 2*f.repeated) / float32(math.Sqrt(float64(c.Length)+1))
	fit := log(c.placement.Certainty) + c.Score()/2 - doubt/2 - f.wrongValue
	// The weakest value counts: how usual its translation is, and how sure the model is of it alone.
	usualness, valueScore := float32(1), float32(0)
	if len(c.values) == 0 {
		usualness, valueScore = 0.5, c.Score()
	}
	for _, v := range c.values {
		if key := text.Key(v.translation); len(v.alone) > 0 {
			if usualness = min(usualness, v.known[key]); !v.isCopied && key != text.Key(v.text) {
				valueScore = min(valueScore, v.score)
			}
		}
	}
	odds := 3.4 + 2.9*fit + 1.6*usualness + 2.6*max(valueScore, -2)
	if len(c.values) > 0 {
		odds = 0.67*odds + 2.2*agreement(c, candidates) - 0.8
	}
	return 1 / (1 + exp(-odds))
}

// agreement is the share of the candidates that translate a value as c does, for the value where it is least.
func agreement(c *candidate, candidates []*candidate) float32 {
	least := float32(len(candidates))
	for _, v := range c.values {
		key, count := text.Key(v.translation), float32(0)
		for _, other := range candidates {
			count += flag(slices.ContainsFunc(other.values, func(w placedValue) bool { return w.value == v.value && text.Key(w.translation) == key }))
		}
		least = min(least, count)
	}
	return least / float32(len(candidates))
}

// rounded keeps three digits of a confidence, and keeps it above 0, which means unknown.
func rounded(confidence float32) float64 { return max(math.Round(1000*float64(confidence)), 1) / 1000 }

func log(x float32) float32 { return float32(math.Log(float64(x))) }
func exp(x float32) float32 { return float32(math.Exp(float64(x))) }
