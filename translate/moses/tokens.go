// Moses' tokens are parted by spaces and escaped, and differ from Calque's: "l&apos;" is one there
// and two here. Links move from one kind to the other through the bytes of the text.

package moses

import (
	"html"
	"strings"
	"unicode/utf8"

	"calque/text"
	"calque/translate"
)

// splitHyphen is what the tokeniser's -a makes of a hyphen inside a word.
const splitHyphen = "@-@"

// tokensOf returns the surface forms of a line's tokens. A hyphen that joins two is "\u2010".
func tokensOf(line string) []string {
	tokens := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
	for i, token := range tokens {
		if surface, _, _ := strings.Cut(token, "|"); surface != "" {
			token = surface
		}
		if tokens[i] = html.UnescapeString(token); token == splitHyphen {
			tokens[i] = joiner
		}
	}
	return tokens
}

const joiner = "\u2010"

// detokenize returns the text of some tokens, and the place of each in it.
func detokenize(tokens []string, language string) (string, []translate.Range) {
	closing := ".,…)]}»%?!:;"
	if text.BaseLanguage(language) == "fr" {
		closing = ".,…)]}"
	}
	var b strings.Builder
	places := make([]translate.Range, len(tokens))
	isJoined, isQuoting := true, false
	for i, token := range tokens {
		first, _ := utf8.DecodeRuneInString(token)
		previous, _ := utf8.DecodeLastRuneInString(b.String())
		last, _ := utf8.DecodeLastRuneInString(token)
		isWord := utf8.RuneCountInString(token) > 1
		if !isJoined && token != joiner && strings.Trim(token, closing) != "" && !(isWord && text.IsApostrophe(first)) &&
			!(token == `"` && isQuoting) && !(text.IsUnspaced(previous) && text.IsUnspaced(first)) {
			b.WriteByte(' ')
		}
		isQuoting = isQuoting != (token == `"`)
		isJoined = token == joiner || strings.Trim(token, "([{¿¡") == "" || isWord && text.IsApostrophe(last) || token == `"` && isQuoting
		places[i].Start = b.Len()
		b.WriteString(strings.Replace(token, joiner, "-", 1))
		places[i].End = b.Len()
	}
	return b.String(), places
}

// attention turns links between Moses' tokens into a translate.Candidate's. The source has the
// same words as the tokens, and perhaps other punctuation.
func attention(source string, tokens []string, target string, places []translate.Range, links [][2]int) []float32 {
	sources, targets := text.Tokenize(source), text.Tokenize(target)
	columns, next := make([][]int, len(tokens)), 0
	for i, token := range tokens {
		for range text.Words(token) {
			for next < len(sources) && sources[next].Kind == text.Punct {
				next++
			}
			if next < len(sources) {
				columns[i], next = append(columns[i], next), next+1
			}
		}
	}
	shares := make([]float32, len(targets)*len(sources))
	for t, token := range targets {
		var linked []int
		for _, link := range links {
			if place := places[link[1]]; place.Start < token.End && token.Start < place.End {
				linked = append(linked, columns[link[0]]...)
			}
		}
		for _, column := range linked {
			shares[t*len(sources)+column] += 1 / float32(len(linked))
		}
	}
	return shares
}
