// A sample is words and {slots}, each slot with a space on both sides. Apostrophes and hyphens stay
// only inside a word, and on Alexa a full stop only after a spelled letter (n. b. a.). Punctuation
// that is not allowed goes, as do emoji. A digit or a sign that is not allowed would be spoken, so
// its sample is refused.
//
// An elided word cannot touch a slot, and depends on the slot's value anyway. It gets its full
// forms back: l'{room} gives le {room} and la {room}.

package amazon

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"calque/nlu"
	"calque/nlu/format/platform"
	"calque/text"
)

// maxVariants bounds the samples that one example's elisions give.
const maxVariants = 4

// spell returns the samples that stand for an example, or else the reason why there is none.
func (d *Dialect) spell(u nlu.Utterance, lang string) (samples []string, reason string) {
	variants := [][]string{nil}
	add := func(choices ...string) {
		var longer [][]string
		for _, choice := range choices {
			for _, variant := range variants {
				longer = append(longer, append(slices.Clip(variant), choice))
			}
		}
		variants = longer[:min(len(longer), maxVariants)]
	}
	done := 0
	for words, span := range platform.Parts(u) {
		afterSlot := done > 0
		if done += len(words); span != nil {
			add("{" + span.Label + "}")
			continue
		}
		words = strings.Map(plainPunctuation, norm.NFC.String(words))
		if afterSlot {
			words = withoutPossessive(words)
		}
		var full []string
		if done < len(u.Text) {
			words, full = platform.CutElision(words, lang)
		}
		if words, reason = d.clean(words); reason != "" {
			return nil, reason
		}
		if add(words); full != nil {
			add(full...)
		}
	}
	for _, variant := range variants {
		samples = append(samples, strings.Join(strings.Fields(strings.Join(variant, " ")), " "))
	}
	switch {
	case !strings.ContainsFunc(samples[0], isWordRune):
		return nil, platform.Blank
	case d.MaxLength > 0 && slices.ContainsFunc(samples, func(s string) bool { return platform.Length(s) > d.MaxLength }):
		return nil, platform.TooLong(d.MaxLength)
	}
	return samples, ""
}

func plainPunctuation(r rune) rune {
	switch {
	case text.IsApostrophe(r):
		return '\''
	case r == '‐' || r == '‑':
		return '-'
	}
	return r
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// withoutPossessive drops the 's after a slot, which the platforms want in the slot's value.
func withoutPossessive(words string) string {
	if rest, found := strings.CutPrefix(words, "'s"); found && strings.IndexFunc(rest, isWordRune) != 0 {
		return rest
	}
	return words
}

// clean applies the character rules to text between slots.
func (d *Dialect) clean(words string) (cleaned, reason string) {
	runes := []rune(words)
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (isWordRune(runes[i]) || unicode.IsMark(runes[i]))
	}
	var b strings.Builder
	for i, r := range runes {
		switch {
		case unicode.IsNumber(r) && !d.Digits:
			return "", "it has digits, which the platform wants spelled out"
		case unicode.In(r, unicode.Sc, unicode.Sm) || strings.ContainsRune("%&@°％", r):
			return "", "it has a sign such as % or €, which the platform wants spelled out"
		case isWordRune(r), strings.ContainsRune(d.Punctuation, r),
			unicode.IsMark(r) && inWord(i-1) && !unicode.Is(unicode.Variation_Selector, r),
			(r == '\'' || r == '-' || r == '_') && inWord(i-1) && inWord(i+1),
			r == '.' && inWord(i-1) && !inWord(i-2) && (i >= 2 && runes[i-2] == '.' || i >= 3 && runes[i-3] == '.' || spellsOn(runes[i+1:])):
			b.WriteRune(r)
		case !unicode.Is(unicode.Cf, r):
			b.WriteByte(' ')
		}
	}
	return b.String(), ""
}

// spellsOn reports whether another spelled letter follows: the b. of n. b. a.
func spellsOn(rest []rune) bool {
	if len(rest) > 0 && rest[0] == ' ' {
		rest = rest[1:]
	}
	return len(rest) > 1 && unicode.IsLetter(rest[0]) && rest[1] == '.'
}

// slotProblem returns the reason why the slots of an example do not suit a sample, or "".
func (d *Dialect) slotProblem(u nlu.Utterance, intent Intent, answers string) string {
	for i, s := range u.Spans {
		switch slotType := intent.typeOf(s.Label); {
		case slotType == "":
			return platform.UnknownSlot
		case slices.ContainsFunc(u.Spans[:i], func(other nlu.Span) bool { return other.Label == s.Label }):
			return "it uses one slot twice"
		case slotType == d.BarredType && answers == "":
			return "a sample cannot use a slot of type " + d.BarredType
		case slotType == d.PhraseType && len(u.Spans) > 1:
			return "a slot of type " + d.PhraseType + " cannot share a sample with another slot"
		case slotType == d.PhraseType && answers == "" && !strings.ContainsFunc(u.Text[:s.Start]+u.Text[s.End:], isWordRune):
			return "a slot of type " + d.PhraseType + " needs a carrier phrase"
		}
	}
	return ""
}
