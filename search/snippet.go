// A snippet is the stretch of a document that answers the most words of the query, by their weights.
// It starts at a sentence if one starts near enough, and its white space is single spaces.

package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"calque/search/index"
)

const (
	// In bytes, so that a script that packs more into a character gets fewer of them.
	snippetLength = 240
	snippetLead   = 60 // kept for what comes before the first match
	// snippetSearch is how much of a document is read for a snippet.
	snippetSearch = 256 << 10
	// leastHighlighted is the weight, over that of its word's best synonym, below which a synonym is not marked.
	leastHighlighted = 0.1
)

// match is an occurrence of a synonym in a document.
type match struct {
	start, end int // bytes
	unit       int
	worth      float64
}

func (q *query) matches(document string) []match {
	type owned struct {
		*synonym
		unit int
	}
	byFirstTerm := map[string][]owned{}
	repeated := map[string]bool{}
	for n, u := range q.units {
		if repeated[u.text] {
			continue
		}
		repeated[u.text] = true
		for _, s := range u.synonyms {
			if s.weight >= leastHighlighted*u.synonyms[0].weight {
				byFirstTerm[s.terms[0]] = append(byFirstTerm[s.terms[0]], owned{s, n})
			}
		}
	}
	var found []match
	tokens := q.analyzer.Tokens(nil, document)
	for n, token := range tokens {
		for _, s := range byFirstTerm[token.Term] {
			run := tokens[n:min(len(tokens), n+len(s.terms))]
			last, u := run[len(run)-1], q.units[s.unit]
			if int(last.Position-token.Position) < len(run) && slices.EqualFunc(run, s.terms, func(t index.Token, term string) bool { return t.Term == term }) {
				found = append(found, match{token.Start, last.End, s.unit, u.weight * s.weight / u.synonyms[0].weight})
			}
		}
	}
	return found
}

// bestStretch returns the bytes from the first to the last match of the best group that fits a snippet.
func bestStretch(matches []match, units int) (start, end int) {
	var most float64
	worth := make([]float64, units)
	for n, first := range matches {
		clear(worth)
		total, last := 0.0, first.end
		for _, m := range matches[n:] {
			if m.end > first.start+snippetLength-snippetLead {
				break
			}
			if m.worth > worth[m.unit] {
				total, worth[m.unit], last = total+m.worth-worth[m.unit], m.worth, max(last, m.end)
			}
		}
		if total > most*(1+1e-9) {
			most, start, end = total, first.start, last
		}
	}
	return start, end
}

// afterTitle drops a first line that repeats the title, which a hit shows already.
func afterTitle(document, title string) string {
	if first, rest, _ := strings.Cut(document, "\n"); strings.TrimSpace(first) == title {
		return strings.TrimSpace(rest)
	}
	return document
}

func (q *query) snippet(document string) (string, []Range) {
	matches := q.matches(document[:runeStart(document, snippetSearch)])
	first, last := bestStretch(matches, len(q.units))
	start := runeStart(document, max(0, min(first-snippetLead, len(document)-snippetLength)))
	if lead := document[start:first]; start > 0 {
		if cut := max(strings.LastIndexByte(lead, '\n'), strings.LastIndex(lead, ". ")); cut >= 0 {
			start += cut + 1
		} else {
			start += strings.IndexByte(lead, ' ') + 1
		}
	}
	end := runeStart(document, max(last, start+snippetLength))
	if cut := strings.LastIndexAny(document[last:max(last, end)], " \n"); cut >= 0 && end < len(document) && last+cut > end-snippetLead {
		end = last + cut
	}

	var snippet []rune
	highlights := []Range{}
	if start > 0 {
		snippet = []rune("… ")
	}
	for offset, r := range document[start:end] {
		for len(matches) > 0 && matches[0].end <= start+offset {
			matches = matches[1:]
		}
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			if r = ' '; len(snippet) == 0 || snippet[len(snippet)-1] == ' ' {
				continue
			}
		}
		if len(matches) > 0 && matches[0].start <= start+offset {
			if n := len(highlights) - 1; n >= 0 && highlights[n].End == len(snippet) {
				highlights[n].End++
			} else {
				highlights = append(highlights, Range{len(snippet), len(snippet) + 1})
			}
		}
		snippet = append(snippet, r)
	}
	if end < len(document) {
		snippet = append(snippet, ' ', '…')
	}
	return string(snippet), highlights
}

// runeStart returns the last offset up to the given one at which s may be cut.
func runeStart(s string, offset int) int {
	offset = min(offset, len(s))
	for offset > 0 && offset < len(s) && !utf8.RuneStart(s[offset]) {
		offset--
	}
	return offset
}

// Marked returns the snippet with each highlight passed through mark, and the rest through plain.
func (h Hit) Marked(plain, mark func(string) string) string {
	var b strings.Builder
	snippet, done := []rune(h.Snippet), 0
	for _, r := range h.Highlights {
		b.WriteString(plain(string(snippet[done:r.Start])) + mark(string(snippet[r.Start:r.End])))
		done = r.End
	}
	return b.String() + plain(string(snippet[done:]))
}
