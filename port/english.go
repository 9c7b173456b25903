// Rewordings that help a translator with spoken English.

package port

import (
	"regexp"
	"slices"
	"strings"

	"calque/nlu"
	"calque/text"
	"calque/text/morph"
)

// spokenTime matches a time in words that ends in a.m. or p.m. Models drop that half, or turn the
// words into digits, which a speech recogniser will never give.
var spokenTime = regexp.MustCompile(`(?i)\b(one|two|three|four|five|six|seven|eight|nine|ten|eleven)( (?:fifteen|thirty|forty[ -]five))?( ([ap])\.? ?m\b\.?)`)

var hourWords = strings.Fields(`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
	fifteen sixteen seventeen eighteen nineteen twenty twenty-one twenty-two twenty-three`)

// addEnglishDress rewords a.m. and p.m., and can open a command with "please", so that its verb is
// not taken for a noun. German is spoken on the 24-hour clock; other languages get the time of day.
func (j *job) addEnglishDress(edits *editList, u nlu.Utterance, polite bool) {
	for _, match := range spokenTime.FindAllStringSubmatchIndex(u.Text, -1) {
		if cutsSpan(u, match[2], match[7]) {
			continue
		}
		hour, isLate := slices.Index(hourWords, strings.ToLower(u.Text[match[2]:match[3]])), strings.EqualFold(u.Text[match[8]:match[9]], "p")
		period := " in the morning"
		switch {
		case text.BaseLanguage(j.To) == "de":
			if period = ""; isLate && hour > 0 {
				edits.add(match[2], match[3], hourWords[hour+12])
			}
		case isLate && hour < 5:
			period = " in the afternoon"
		case isLate:
			period = " in the evening"
		}
		if match[4] < 0 {
			period = " o'clock" + period
		}
		edits.add(match[6], match[7], period)
	}
	if polite && !strings.Contains(text.Key(u.Text), "please") {
		edits.add(0, 0, "Please ")
	}
}

// plainSource returns a verbatim as it is translated alone.
func (j *job) plainSource(verbatim string) string {
	var edits editList
	if text.BaseLanguage(j.From) == "en" && j.uses(Dressing) {
		j.addEnglishDress(&edits, nlu.Utterance{Text: verbatim}, false)
	}
	return morph.Apply(verbatim, edits)
}
