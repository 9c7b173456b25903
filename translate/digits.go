package translate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"calque/text"
)

var (
	digitRun  = regexp.MustCompile(`\d{1,3}(?:[,. ']\d{3})+\b|\d+`)
	nonDigit  = regexp.MustCompile(`\D`)
	clockTime = regexp.MustCompile(`^(?:[:.]\d\d)? ?(?:([ap])\.? ?m\b|o'clock)|^:\d\d`)
)

// LostNumbers returns the numbers of source, as typed, whose digits target lacks, or repeats.
// Separators may change, and a time of day may move to the 24-hour clock.
func LostNumbers(source, target string) (lost []string) {
	if !strings.ContainsAny(text.Normalize(source), "0123456789") {
		return nil
	}
	var available, found []string
	for _, run := range digitRun.FindAllString(text.Normalize(target), -1) {
		// "5 100" may be one number or two.
		if available = append(available, nonDigit.ReplaceAllString(run, "")); nonDigit.MatchString(run) {
			available = append(available, nonDigit.Split(run, -1)...)
		}
	}
	take := func(spellings ...string) bool {
		i := slices.IndexFunc(available, func(run string) bool { return slices.Contains(spellings, run) })
		if i >= 0 {
			available = slices.Delete(available, i, i+1)
		}
		return i >= 0
	}
	for _, token := range text.Tokenize(source) {
		if token.Kind != text.Number {
			continue
		}
		runs, kept := digitRun.FindAllString(token.Norm, -1), true
		clock := clockTime.FindStringSubmatch(text.Normalize(source[token.Start:min(len(source), token.End+12)])[len(nonDigit.Split(token.Norm, 2)[0]):])
		for i, run := range runs {
			run = nonDigit.ReplaceAllString(run, "")
			hour, _ := strconv.Atoi(run)
			switch {
			case clock != nil && i == 0 && len(run) <= 2:
				converted := map[string]int{"a": hour % 12, "p": hour%12 + 12, "": hour}[clock[1]]
				kept = take(run, strconv.Itoa(hour), "0"+strconv.Itoa(converted), strconv.Itoa(converted))
			case clock != nil && run == "00":
				take(run)
			default:
				kept = take(run) && kept
			}
		}
		if !kept {
			lost = append(lost, source[token.Start:token.End])
		} else if len(token.Norm) > 1 && strings.Trim(token.Norm, "0") != "" && clock == nil {
			found = append(found, token.Norm)
		}
	}
	return append(lost, slices.DeleteFunc(found, func(number string) bool { return !slices.Contains(available, number) })...)
}
