// Rewordings that help a translator with spoken English.

package port

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"calque/grammar/builtin"
	"calque/nlu"
	"calque/text"
	"calque/text/morph"
)

// spokenTime matches a time in words, with its "at", hour, minutes and a.m. or p.m. Models drop the
// half of the day, and take the minutes for another number.
var spokenTime = regexp.MustCompile(`(?i)\b(at )?(one|two|three|four|five|six|seven|eight|nine|ten|eleven)` +
	`( (?:hundred|ten|fifteen|(?:twenty|thirty|forty|fifty)(?:[ -]five)?))?( ([ap])\.? ?m\b\.?)?`)

var monthName = regexp.MustCompile(`(?i)january|february|march|april|may|june|july|august|september|october|november|december`)

var hourWords = strings.Fields(`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
	fifteen sixteen seventeen eighteen nineteen twenty twenty-one twenty-two twenty-three`)

// rewordTimes gives German the 24-hour clock that it is spoken on, and other languages the time of day.
func (j *job) rewordTimes(edits *editList, u nlu.Utterance) {
	for _, match := range spokenTime.FindAllStringSubmatchIndex(u.Text, -1) {
		part := func(n int) string { return strings.ToLower(u.Text[max(match[2*n], 0):max(match[2*n+1], 0)]) }
		start, end := match[4], match[1]
		hour, half := slices.Index(hourWords, part(2)), part(5)
		minutes, hasMinutes := builtin.Parse("en", builtin.Number, strings.TrimSpace(part(3)), time.Time{})
		hasMinutes = hasMinutes && len(minutes) == 2
		inFigures := hasMinutes && j.mayUseFigures(u)
		if hour < 0 || cutsSpan(u, start, end) || half == "" && (part(1) == "" || !inFigures) {
			continue
		}
		period := map[string]string{"a": " in the morning", "p": " in the evening"}[half]
		switch {
		case text.BaseLanguage(j.To) == "de":
			if period = ""; half == "p" {
				hour += 12
			}
		case half == "p" && hour < 5:
			period = " in the afternoon"
		}
		switch {
		case inFigures:
			edits.add(start, end, fmt.Sprintf("%d:%s%s", hour, minutes, period))
		case hasMinutes:
			edits.add(start, end, hourWords[hour]+part(3)+period)
		default:
			edits.add(start, end, hourWords[hour]+" o'clock"+period)
		}
	}
}

// rewordDates writes the dates inside a range in figures. In words, models make "march twenty first"
// a walk and two numbers.
func (j *job) rewordDates(edits *editList, u nlu.Utterance, start, end int) {
	if !j.mayUseFigures(u) || !monthName.MatchString(u.Text[start:end]) {
		return
	}
	// A date with no year falls in this leap year, which nobody names.
	noYear := time.Date(4, time.January, 1, 0, 0, 0, 0, time.UTC)
	matches := builtin.FindKind("en", builtin.Date, u.Text[start:end], noYear)
	// The search leaves out "two march", which a span shows to be a date.
	if value, ok := builtin.Parse("en", builtin.Date, u.Text[start:end], noYear); ok {
		matches = []builtin.Match{{End: end - start, Value: value}}
	}
	for _, match := range matches {
		date, err := time.Parse(time.DateOnly, match.Value)
		words := text.Words(u.Text[start+match.Start : start+match.End])
		words = slices.DeleteFunc(words, func(word text.Token) bool {
			return j.from.Class(word.Norm) != morph.Content || strings.HasSuffix(word.Norm, "day")
		})
		month := slices.IndexFunc(words, func(word text.Token) bool { return strings.EqualFold(word.Norm, date.Month().String()) })
		if err != nil || month < 0 {
			continue
		}
		written := date.Format("2 January")
		if date.Year() > 1000 {
			written += date.Format(" 2006")
		}
		if first, last := start+match.Start+words[0].Start, start+match.End; !cutsSpan(u, first, last) {
			edits.add(first, last, written)
		}
	}
}

// addEnglishDress rewords times and dates, and can open a command with "please", so that its verb is
// not taken for a noun.
func (j *job) addEnglishDress(edits *editList, u nlu.Utterance, polite bool) {
	j.rewordTimes(edits, u)
	// Outside a span, "may two people come" is as likely as a date.
	for _, span := range u.Spans {
		j.rewordDates(edits, u, span.Start, span.End)
	}
	if polite && !strings.Contains(text.Key(u.Text), "please") {
		edits.add(0, 0, "Please ")
	}
}

// plainSource returns a verbatim as it is translated alone.
func (j *job) plainSource(verbatim string) string {
	var edits editList
	if text.BaseLanguage(j.From) == "en" && j.uses(Dressing) {
		j.addEnglishDress(&edits, nlu.Utterance{Text: verbatim, Spans: []nlu.Span{{End: len(verbatim)}}}, false)
	}
	return morph.Apply(verbatim, edits)
}
