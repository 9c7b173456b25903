// A range of target words is scored as a home for a span by a weighted sum of features. The weights
// make the sum a log-odds, so that a softmax over ranges gives a usable probability.

package place

import (
	"math"
	"strings"

	"calque/nlu"
	"calque/text"
	"calque/text/morph"
)

const (
	// Sums over the range's words of the log-odds that the word comes from the span.
	attentionContent = iota
	attentionFunction
	alignerContent
	alignerFunction
	// Sums of the share of source words that went to the range: the span's own, and the others.
	ownWords
	otherContentWords
	otherFunctionWords
	contentWords
	functionWords
	innerPunctuation // a mark that ends a clause, when the span has none
	summedFeatures

	coverage = iota - 1 // the log of how much of each content word of the span went to the range
	lengthRatio
	knownTranslation
	sameWords
	cutsWord
	// How the range's edges compare with the span's.
	addsFunctionWord
	addsPreposition
	keepsPreposition
	leavesPreposition
	keepsDeterminer
	leavesDeterminer
	endsOnFunctionWord
	endsOnAuxiliary
	opensOtherwise // on a pronoun, conjunction or auxiliary, when the span does not
	opensAlike
	addsArticleToClause
	addsPossessive
	addsArticleToDate // "next week" is "la semaine prochaine"
	// What the slot's own convention says of a function word at the start.
	conventionAddsPreposition
	conventionAddsArticle
	conventionLeavesPreposition
	conventionLeavesArticle
	sharesStart // of the text
	sharesEnd
	featureCount
)

var weights = [featureCount]float32{
	attentionContent:            1.63,
	attentionFunction:           0.58,
	alignerContent:              0.13,
	alignerFunction:             0.10,
	ownWords:                    2.34,
	otherContentWords:           -0.48,
	otherFunctionWords:          -0.16,
	contentWords:                -0.72,
	functionWords:               -1.17,
	innerPunctuation:            -0.68,
	coverage:                    0.31,
	lengthRatio:                 -1.22,
	knownTranslation:            1.37,
	sameWords:                   1.00,
	cutsWord:                    -1.40,
	addsFunctionWord:            -1.37,
	addsPreposition:             0.96,
	keepsPreposition:            2.32,
	leavesPreposition:           -1.04,
	keepsDeterminer:             1.07,
	leavesDeterminer:            -0.17,
	endsOnFunctionWord:          -2.21,
	endsOnAuxiliary:             1.22,
	opensOtherwise:              -0.23,
	opensAlike:                  0.15,
	addsArticleToClause:         0.88,
	addsArticleToDate:           3,
	addsPossessive:              0.45,
	conventionAddsPreposition:   1.90,
	conventionAddsArticle:       0.96,
	conventionLeavesPreposition: -1.83,
	conventionLeavesArticle:     -1.88,
	sharesStart:                 -0.72,
	sharesEnd:                   0.67,
}

// spanScorer scores the target ranges for one span.
type spanScorer struct {
	*evidence
	first, end int // the span's source words
	key        string
	Hint
	sums     [][summedFeatures]float32 // over the target words before each index
	fateSums [][]float32               // the same, for each content word of the span
	pull     []float32                 // how much each target word has to do with the span
}

func (e *evidence) scorer(span nlu.Span) *spanScorer {
	s := &spanScorer{evidence: e, sums: make([][summedFeatures]float32, len(e.target.words)+1), pull: make([]float32, len(e.target.words))}
	s.first, s.end = e.source.covered(span)
	s.key = text.Join(e.source.words[s.first:s.end])
	if e.Pair.Hint != nil {
		s.Hint = e.Pair.Hint(span)
	}
	hasMark := strings.ContainsAny(e.Source.Verbatim(span), clauseMarks)
	for t := range e.target.words {
		sum, kind := s.sums[t], 0
		if e.target.classes[t] != morph.Content {
			kind = 1
		}
		for i, feature := range []int{attentionContent, alignerContent} {
			var inside, outside float32
			for source, share := range e.origins[i][t] {
				if s.holds(source) {
					inside += share
				} else {
					outside += share
				}
			}
			sum[feature+kind] += log((inside + 0.05) / (outside + 0.05))
			s.pull[t] += inside
		}
		for source, share := range e.fates[t] {
			switch {
			case s.holds(source):
				sum[ownWords] += share
				s.pull[t] += share
			case e.source.classes[source] == morph.Content:
				sum[otherContentWords] += share
			default:
				sum[otherFunctionWords] += share
			}
		}
		sum[contentWords+kind]++
		if !hasMark && t > 0 && strings.ContainsAny(e.target.gap(t), clauseMarks) {
			sum[innerPunctuation]++
		}
		s.sums[t+1] = sum
	}
	for source := s.first; source < s.end; source++ {
		if e.source.classes[source] == morph.Content || s.end-s.first == 1 {
			sums := make([]float32, len(e.target.words)+1)
			for t, fates := range e.fates {
				sums[t+1] = sums[t] + fates[source]
			}
			s.fateSums = append(s.fateSums, sums)
		}
	}
	return s
}

const clauseMarks = ",;.?!()、。"

func (s *spanScorer) holds(source int) bool { return s.first <= source && source < s.end }

func (s *spanScorer) features(first, end int) (f [featureCount]float32) {
	for i := range summedFeatures {
		f[i] = s.sums[end][i] - s.sums[first][i]
	}
	f[innerPunctuation] = min(s.sums[end][innerPunctuation]-s.sums[first+1][innerPunctuation], 1)
	for _, sums := range s.fateSums {
		f[coverage] += log(sums[end] - sums[first] + 0.05)
	}
	source, target := &s.source, &s.target
	sourceBytes, targetBytes := source.words[s.end-1].End-source.words[s.first].Start, target.words[end-1].End-target.words[first].Start
	if target.words[first].Kind != text.Unspaced && source.words[s.first].Kind != text.Unspaced {
		f[lengthRatio] = float32(math.Abs(math.Log(float64(targetBytes+3) / (1.15 * float64(sourceBytes+3)))))
	}
	key := text.Join(target.words[first:end])
	f[knownTranslation], f[sameWords] = s.Known[key], flag(key == s.key)
	f[cutsWord] = flag(s.splitsWord(first)) + flag(s.splitsWord(end))

	if key != s.key {
		s.compareEdges(&f, first, end)
	}
	return f
}

func (s *spanScorer) compareEdges(f *[featureCount]float32, first, end int) {
	source, target := &s.source, &s.target
	opening, sourceOpening, before := target.classes[first], source.classes[s.first], morph.Content
	if first > 0 {
		before = target.classes[first-1]
	}
	switch {
	case sourceOpening == morph.Preposition:
		f[keepsPreposition], f[leavesPreposition] = flag(opening == morph.Preposition), flag(before == morph.Preposition || before == morph.Article)
	case isDeterminer(sourceOpening):
		f[keepsDeterminer], f[leavesDeterminer] = flag(isDeterminer(opening)), flag(isDeterminer(before))
		f[addsPreposition] = flag(opening == morph.Preposition)
	case sourceOpening == morph.Content:
		f[addsFunctionWord], f[addsPreposition] = flag(opening != morph.Content), flag(opening == morph.Preposition)
		f[addsPossessive], f[addsArticleToClause] = flag(opening == morph.Determiner), flag(opening == morph.Article && s.end-s.first > 2)
		isBare := s.first == 0 || source.classes[s.first-1] != morph.Preposition && !isDeterminer(source.classes[s.first-1])
		f[addsArticleToDate] = flag(s.IsDate && isBare && opening == morph.Article)
		f[conventionAddsArticle] = s.Inclusion * flag(opening == morph.Article)
		f[conventionLeavesArticle] = s.Inclusion * flag(before == morph.Article)
	}
	// A preposition just before the span in the source was left out on purpose.
	if sourceOpening != morph.Preposition && (s.first == 0 || source.classes[s.first-1] != morph.Preposition) {
		f[conventionAddsPreposition] = s.Inclusion * flag(opening == morph.Preposition)
		f[conventionLeavesPreposition] = s.Inclusion * flag(before == morph.Preposition)
	}
	if opening >= morph.Pronoun {
		f[opensAlike], f[opensOtherwise] = flag(opening == sourceOpening), flag(opening != sourceOpening)
	}
	if closing := target.classes[end-1]; source.classes[s.end-1] == morph.Content {
		f[endsOnFunctionWord], f[endsOnAuxiliary] = flag(closing != morph.Content), flag(closing == morph.Auxiliary && s.end-s.first > 2)
	}
	f[sharesStart] = flag(first == 0 && s.first == 0)
	f[sharesEnd] = flag(end == len(target.words) && s.end == len(source.words) && s.end-s.first > 2)
}

func (s *spanScorer) score(first, end int) (sum float32) {
	for i, value := range s.features(first, end) {
		sum += weights[i] * value
	}
	return sum
}

// splitsWord reports whether an edge before target word t falls inside what is written as one word:
// aujourd'hui, week-end or 17h, but not l'entrée or dis-moi.
func (s *spanScorer) splitsWord(t int) bool {
	if t == 0 || t == len(s.target.words) {
		return false
	}
	left, right := s.target.words[t-1], s.target.words[t]
	gap := s.target.gap(t)
	if gap != " " {
		gap = strings.TrimSpace(text.Normalize(gap))
	}
	switch gap {
	case ".":
		return len(left.Norm) == 1 && len(right.Norm) == 1
	case "":
		return left.Kind != right.Kind && left.Kind != text.Unspaced && right.Kind != text.Unspaced && left.Kind != text.Symbol && right.Kind != text.Symbol
	case "'":
		return !s.To.Elided(left.Norm) && len(right.Norm) > 1
	case "-":
		return s.target.classes[t] != morph.Pronoun || len(left.Norm) == 1 || !s.touchesPronoun()
	}
	return false
}

// touchesPronoun reports whether the span is a pronoun, or could be a verb that has one.
func (s *spanScorer) touchesPronoun() bool {
	classes := s.source.classes
	return s.first == 0 || classes[s.first] == morph.Pronoun || s.end < len(classes) && classes[s.end] == morph.Pronoun
}

func isDeterminer(class morph.Class) bool { return class == morph.Article || class == morph.Determiner }

func flag(set bool) float32 {
	if set {
		return 1
	}
	return 0
}

func log(x float32) float32 { return float32(math.Log(float64(x))) }
