// Rewordings that help a translator with spoken English.

package port

import (
	"regexp"
	"strings"

	"calque/nlu"
	"calque/text"
	"calque/text/morph"
)

// spokenTime matches a time in words that ends in a.m. or p.m. Models drop that half, or turn the
// words into digits, which a speech recogniser will never give.
var spokenTime = regexp.MustCompile(`(?i)\b(one|two|three|four|five|six|seven|eight|nine|ten|eleven)( (?:fifteen|thirty|forty[ -]five))?( ([ap])\.? ?m\b\.?)`)

// addEnglishDress spells out a.m. and p.m., and can open a command with "please", so that its verb is
// not taken for a noun.
func addEnglishDress(edits *editList, u nlu.Utterance, polite bool) {
	for _, match := range spokenTime.FindAllStringSubmatchIndex(u.Text, -1) {
		period := " in the morning"
		if hour := strings.ToLower(u.Text[match[2]:match[3]]); strings.EqualFold(u.Text[match[8]:match[9]], "p") {
			if period = " in the evening"; strings.Contains("one two three four", hour) {
				period = " in the afternoon"
			}
		}
		if match[4] < 0 {
			period = " o'clock" + period
		}
		if !cutsSpan(u, match[6], match[7]) {
			edits.add(match[6], match[7], period)
		}
	}
	if polite && !strings.Contains(text.Key(u.Text), "please") {
		edits.add(0, 0, "Please ")
	}
}

// plainSource returns a verbatim as it is translated alone.
func (j *job) plainSource(verbatim string) string {
	var edits editList
	if text.BaseLanguage(j.From) == "en" && j.uses(Dressing) {
		addEnglishDress(&edits, nlu.Utterance{Text: verbatim}, false)
	}
	return morph.Apply(verbatim, edits)
}
