// Package place puts a text's spans onto its translation: by the thesis's two transfers, or by a
// search that weighs all the evidence.
package place

import (
	"strings"
	"unicode/utf8"

	"calque/align"
	"calque/nlu"
	"calque/text"
	"calque/text/morph"
)

// Pair is an annotated text and one translation of it, with what is known of how their words correspond.
type Pair struct {
	Source   nlu.Utterance
	Target   string
	From, To *morph.Language
	// Attention, if set, is a translator's, as in translate.Candidate.
	Attention []float32
	// Aligner, if set, gives a second opinion.
	Aligner *align.Model
	// Hint, if set, says what is known of a span beyond this pair.
	Hint func(span nlu.Span) Hint
	// InWord allows a span on a part of a compound.
	InWord bool
}

// Hint is what the rest of the data says of one span.
type Hint struct {
	Known     map[string]float32 // translations of its verbatim: their text.Key, and a strength in (0, 1]
	Inclusion float32            // of its label, from Inclusions
	IsDate    bool
}

// Inclusions returns each label's convention: of its spans that have a preposition or an article at
// their start, the share that take it in ("[on Monday]") and do not leave it out ("on [Monday]").
func Inclusions(examples []nlu.Utterance, language *morph.Language) map[string]float32 {
	inside, total := map[string]float32{}, map[string]float32{}
	for _, u := range examples {
		s := newSide(u.Text, language)
		counts := func(word int) bool {
			return word >= 0 && word < len(s.words) && (s.classes[word] == morph.Preposition || s.classes[word] == morph.Article)
		}
		for span := range nlu.Walk(u.Spans) {
			first, _ := s.covered(*span)
			inside[span.Label] += flag(counts(first))
			total[span.Label] += flag(counts(first) || counts(first-1))
		}
	}
	for label := range inside {
		inside[label] /= total[label] + 1
	}
	return inside
}

// WordPair returns two texts as the aligner reads them.
func WordPair(source, target string) align.Pair {
	return align.Pair{Source: norms(text.Words(source)), Target: norms(text.Words(target))}
}

func norms(tokens []text.Token) []string {
	words := make([]string, len(tokens))
	for i, token := range tokens {
		words[i] = token.Norm
	}
	return words
}

// side is the words of one text, without its punctuation.
type side struct {
	text    string
	words   []text.Token
	classes []morph.Class
	tokens  []int // each word's index among the tokens of text.Tokenize
	count   int   // of those tokens
}

func newSide(s string, language *morph.Language) side {
	tokens := text.Tokenize(s)
	result := side{text: s, count: len(tokens)}
	for i, token := range tokens {
		if token.Kind != text.Punct {
			result.words, result.tokens = append(result.words, token), append(result.tokens, i)
			result.classes = append(result.classes, language.Class(token.Norm))
		}
	}
	return result
}

// covered returns the range of words that a span touches.
func (s *side) covered(span nlu.Span) (first, end int) {
	for first < len(s.words) && s.words[first].End <= span.Start {
		first++
	}
	for end = first; end < len(s.words) && s.words[end].Start < span.End; {
		end++
	}
	return first, end
}

// gap returns the text between word i and the one before it.
func (s *side) gap(i int) string { return s.text[s.words[i-1].End:s.words[i].Start] }

// links holds a share for each [target word][source word].
type links [][]float32

func newLinks(targets, sources int) links {
	l, values := make(links, targets), make([]float32, targets*sources)
	for t := range l {
		l[t] = values[t*sources:][:sources]
	}
	return l
}

// evidence is a Pair made ready for a search.
type evidence struct {
	*Pair
	source, target side
	// origins say where each target word comes from, by attention and by the aligner. A row sums to 1 or less.
	origins [2]links
	// fates say where each source word went, by the mean of the two. A column sums to 1 or less.
	fates links
}

// idleAttention stands for the attention that goes to no word, so that a little is not made much of.
const idleAttention = 0.05

func newEvidence(pair *Pair) *evidence {
	e := &evidence{Pair: pair, source: newSide(pair.Source.Text, pair.From), target: newSide(pair.Target, pair.To)}
	sources, targets := len(e.source.words), len(e.target.words)
	e.fates = newLinks(targets, sources)
	hasAttention := len(pair.Attention) > 0 && len(pair.Attention) == e.source.count*e.target.count
	share := float32(1)
	if hasAttention && pair.Aligner != nil {
		share = 0.5
	}
	if hasAttention {
		e.origins[0] = newLinks(targets, sources)
		columnSums := make([]float32, sources)
		for t, row := range e.origins[0] {
			sum := float32(idleAttention)
			for s := range row {
				row[s] = pair.Attention[e.target.tokens[t]*e.source.count+e.source.tokens[s]]
				sum += row[s]
			}
			for s := range row {
				row[s] /= sum
				columnSums[s] += row[s] * row[s]
			}
		}
		for t, row := range e.origins[0] {
			for s, weight := range row {
				e.fates[t][s] = share * weight * weight / (columnSums[s] + idleAttention)
			}
		}
	}
	if pair.Aligner != nil {
		alignment := pair.Aligner.Align(align.Pair{Source: norms(e.source.words), Target: norms(e.target.words)})
		e.origins[1] = newLinks(targets, sources)
		for t, row := range e.origins[1] {
			for s := range row {
				row[s] = float32(alignment.Forward(s, t))
				e.fates[t][s] += share * float32(alignment.Reverse(s, t))
			}
		}
	}
	// One opinion stands in for a missing other.
	for i, origins := range e.origins {
		if origins == nil {
			if e.origins[i] = e.origins[1-i]; e.origins[i] == nil {
				e.origins[i] = newLinks(targets, sources)
			}
		}
	}
	return e
}

// spanOver returns a copy of a source span, without its children, over a range of target words.
// Punctuation at an edge of the source span is taken in too, where the target has the same.
func (e *evidence) spanOver(span nlu.Span, first, end int) nlu.Span {
	sourceFirst, sourceEnd := e.source.covered(span)
	placed := span
	placed.Start, placed.End, placed.Children = e.target.words[first].Start, e.target.words[end-1].End, nil
	if mark, size := utf8.DecodeRuneInString(e.Target[placed.End:]); text.IsApostrophe(mark) && e.To.Elided(e.target.words[end-1].Norm) {
		placed.End += size
	}
	if sourceFirst == sourceEnd {
		return placed
	}
	if start := e.source.words[sourceFirst].Start; span.Start < start {
		if mark := e.source.text[span.Start:start]; placed.Start >= len(mark) && e.Target[placed.Start-len(mark):placed.Start] == mark {
			placed.Start -= len(mark)
		}
	}
	if stop := e.source.words[sourceEnd-1].End; span.End > stop {
		mark := e.source.text[stop:span.End]
		// A full stop belongs to an abbreviation, and goes when that is translated.
		if strings.HasPrefix(e.Target[placed.End:], mark) && (mark != "." || e.target.words[end-1].Norm == e.source.words[sourceEnd-1].Norm) {
			placed.End += len(mark)
		}
	}
	return placed
}
