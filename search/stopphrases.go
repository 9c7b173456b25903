// A topic such as "Find documents that report on floods" asks about floods. Its opening is a stop
// phrase (Li et al. 2011, §3.3). Each language's are regular expressions in data/, one a line, and
// are removed only where they open a sentence, so "how to find documents" keeps its words.

package search

import (
	"embed"
	"regexp"
	"strings"

	"calque/text"
)

//go:embed data
var data embed.FS

// dataLines returns the lines of a language's file, if it has one, without the comments.
func dataLines(kind, language string) []string {
	content, _ := data.ReadFile("data/" + kind + "." + text.BaseLanguage(language) + ".txt")
	var lines []string
	for line := range strings.Lines(string(content)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return lines
}

// stopPhrases returns a function that removes a language's stop phrases from a query.
func stopPhrases(language string) func(string) string {
	lines := dataLines("stop-phrases", language)
	if lines == nil {
		return func(s string) string { return s }
	}
	alternatives := strings.NewReplacer(" ", `\s+`, "'", "['’]").Replace(strings.Join(lines, "|"))
	pattern := regexp.MustCompile(`(?i)(^\s*|[.!?\n]\s*)(?:` + alternatives + `)(?:\s+|['’])(\S)`)
	return func(s string) string { return pattern.ReplaceAllString(s, "$1$2") }
}
