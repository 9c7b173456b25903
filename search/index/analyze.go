// A term is a word's stem without its accents, a number, an address, an emoji, or one character of
// a script that has no spaces. Stop words are left out and take no position, so "cup of tea" is the
// phrase [cup tea]. The end of a sentence or line leaves a gap that no phrase can cross.

package index

import (
	"regexp"
	"slices"
	"strings"

	"calque/text"
	"calque/text/stem"
)

// sentenceGap is wider than any window that Near is asked for.
const sentenceGap = 16

// Token is one occurrence of a term.
type Token struct {
	Term       string
	Start, End int // bytes into the text
	Position   uint32
}

// Analyzer turns text into terms. It remembers stems, so it is for one goroutine and one job.
type Analyzer struct {
	language *stem.Language
	stems    map[string]string
	words    []text.Token
}

// NewAnalyzer returns an Analyzer for a BCP 47 tag.
func NewAnalyzer(language string) *Analyzer {
	return &Analyzer{language: stem.For(language), stems: map[string]string{}}
}

// Tokens appends the tokens of s, as a new sentence after those already there.
func (a *Analyzer) Tokens(tokens []Token, s string) []Token {
	var position uint32
	if len(tokens) > 0 {
		position = tokens[len(tokens)-1].Position + sentenceGap
	}
	a.words = text.AppendWords(a.words[:0], s)
	for n, word := range a.words {
		if n > 0 && EndsSentence(s[a.words[n-1].End:word.Start]) {
			position += sentenceGap
		}
		if !IsStop(a.language, a.words, n) {
			tokens = append(tokens, Token{a.Term(word), word.Start, word.End, position})
			position++
		}
	}
	return tokens
}

// Terms returns the terms of s in order.
func (a *Analyzer) Terms(s string) []string {
	var terms []string
	for _, token := range a.Tokens(nil, s) {
		terms = append(terms, token.Term)
	}
	return terms
}

// Term returns the term of one word, whether or not it is a stop word.
func (a *Analyzer) Term(word text.Token) string {
	if word.Kind != text.Word {
		return word.Norm
	}
	term, known := a.stems[word.Norm]
	if !known {
		term = text.Unaccent(a.language.Stem(word.Norm))
		a.stems[word.Norm] = term
	}
	return term
}

// The particle of these English verbs is all that tells one from its opposite: log in, log out.
var (
	particles    = strings.Fields("in out on off up down")
	phrasalVerbs = regexp.MustCompile(`^(logg?|sign|check|clock|opt|zoom|turn|switch|power|scroll|shutt?)(s|es|ed|ing)?$`)
)

// IsStop reports whether words[n] is not worth a term. The letter of a code such as S3 is worth one,
// and so is a verb's particle.
func IsStop(language *stem.Language, words []text.Token, n int) bool {
	switch word := words[n]; word.Kind {
	case text.Symbol:
		return len(word.Norm) == 1
	case text.Word:
		inCode := n+1 < len(words) && words[n+1].Kind == text.Number && words[n+1].Start == word.End ||
			n > 0 && words[n-1].Kind == text.Number && words[n-1].End == word.Start
		isParticle := n > 0 && slices.Contains(particles, word.Norm) && word.Start <= words[n-1].End+1 && phrasalVerbs.MatchString(words[n-1].Norm)
		return !inCode && !isParticle && language.IsStop(word.Norm)
	}
	return false
}

// EndsSentence reports whether the text between two words parts them for good.
func EndsSentence(between string) bool {
	return between != " " && between != "." && strings.ContainsAny(between, ".!?;\n。、，！？；")
}

// Language returns the stemmer and stop words in use.
func (a *Analyzer) Language() *stem.Language { return a.language }
