// Whether a value is copied or translated is learnt for each slot, from the share of its values that
// look like names: written with capitals, or returned unchanged by the translator. Titles are made of
// common words and show neither sign in uncased data, so the slot's own name counts as evidence too.

package port

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"calque/grammar/builtin"
	"calque/text"
	"calque/text/morph"
	"calque/translate"
)

const (
	// minNameShare is the share above which a slot's values get capitals, and the translator decides.
	minNameShare = 0.4
	// minCopiedShare is the share of unchanged values above which the others are copied too.
	minCopiedShare = 0.6
	// labelShare is what a label that speaks of works, brands or people's names adds to the share.
	labelShare = 0.45
)

var (
	titleLabel  = regexp.MustCompile(`(?i)song|track|album|movie|film|podcast|artist|author|brand|business|company|vendor|merchant|app_?name|name_?app|(?:book|game|show|restaurant|store)_?(?:name|title)`)
	personLabel = regexp.MustCompile(`(?i)(?:first|last|given|family|middle|sur|nick|full|user|person|customer|passenger|guest)[ _-]?name`)
	kindLabel   = regexp.MustCompile(`(?i)type|kind|category|genre|descript|attribute|number|status|date|time|size|rating`)
	possessive  = regexp.MustCompile(` ?['’]s$`)
)

// isWrittenAsName reports whether every content word has a capital that it would not have as a common word.
func (j *job) isWrittenAsName(verbatim string) bool {
	if capitalizesNouns(j.From) {
		return false
	}
	found := false
	for _, word := range text.Words(verbatim) {
		if word.Kind == text.Word && j.from.Class(word.Norm) == morph.Content && len(word.Norm) > 2 {
			if !strings.ContainsFunc(verbatim[word.Start:word.End], unicode.IsUpper) || j.from.Capitalized(word.Norm) {
				return false
			}
			found = true
		}
	}
	return found
}

func (j *job) findNames(keys []valueKey) {
	j.slots = map[string]SlotEvidence{}
	for _, key := range keys {
		if v, slot := j.values[key], j.slots[key.label]; len(v.alone) > 0 && translate.HasWords(v.text, nil) {
			slot.Values++
			slot.Unchanged += flag(text.Key(v.alone[0]) == key.key)
			slot.Capitalized += flag(v.capitalized())
			slot.Names += flag(v.capitalized() || text.Key(v.alone[0]) == key.key)
			j.slots[key.label] = slot
		}
	}
	for label, slot := range j.earlier.Slots {
		if slot.Values >= j.slots[label].Values {
			j.slots[label] = slot
		}
	}
	codeSlots := j.codeSlots()
	for _, key := range keys {
		// One made-up value that is translated keeps a slot with few values from being judged on them.
		slot := j.slots[key.label]
		count, isTitle := slot.Values+1, holdsTitles(key.label, slot)
		switch v := j.values[key]; {
		case v.fixed != "":
		case j.isVerbatim(key.label), codeSlots[key.label] && strings.ContainsAny(v.text, codeMarks):
			v.isName, v.isCopied, v.isTitle = true, true, true
		case j.uses(Copying) && !v.isDate && !j.isCommonPhrase(v, isTitle, slot.Capitalized > count/2):
			v.isName = slot.Names/count+labelShare*flag(isTitle) >= minNameShare
			v.isCopied = j.Method == Consensus && slot.Unchanged/count+labelShare*flag(isTitle) >= minCopiedShare
			v.isTitle = v.isCopied && isTitle
		}
		// A glossary term holds inside a name too.
		if terms, _ := j.glossary.find(j.values[key].text); len(terms) > 0 && !j.isVerbatim(key.label) {
			j.values[key].isCopied, j.values[key].isTitle = false, false
		}
	}
}

// holdsTitles reports whether a slot's label says that its values stay as they are: Robin is no bird.
// A bare "name" may be a list's or an alarm's, so it counts only if many values come back unchanged.
func holdsTitles(label string, slot SlotEvidence) bool {
	if strings.EqualFold(label, "name") {
		return slot.Unchanged/(slot.Values+1) >= minNameShare
	}
	return (titleLabel.MatchString(label) || personLabel.MatchString(label)) && !kindLabel.MatchString(label)
}

// codeMarks are what a code or an address has, and a phrase lacks.
const codeMarks = "0123456789@"

// codeSlots finds the slots whose values are mostly codes or addresses. When these are dictated, as
// in "jv 65 jh", their parts look like words, and translators change or reorder them.
func (j *job) codeSlots() map[string]bool {
	slots := map[string]bool{}
	if j.Method != Consensus || !j.uses(Copying) {
		return slots
	}
	for label, concept := range j.Ontology.Concepts {
		var codes float32
		for _, form := range concept.Forms {
			codes += flag(j.isCode(form.Text))
		}
		slots[label] = codes/float32(len(concept.Forms)+1) >= minCopiedShare
	}
	return slots
}

// isCode reports whether a value is an address, or figures with a few letters that are no date, time or amount.
func (j *job) isCode(verbatim string) bool {
	const maxLetters = 3
	isLong := func(word text.Token) bool { return word.Kind == text.Word && len(word.Norm) > maxLetters }
	isValue := func(match builtin.Match) bool { return match.Kind != builtin.Number }
	return strings.Contains(verbatim, "@") || hasFigures(verbatim) && !isFigures(verbatim) &&
		!slices.ContainsFunc(text.Words(verbatim), isLong) && !slices.ContainsFunc(builtin.Find(j.From, verbatim, time.Time{}), isValue)
}

// isVerbatim reports whether the user has said that a slot is never translated.
func (j *job) isVerbatim(label string) bool {
	concept := j.Ontology.Concepts[label]
	return concept != nil && concept.Verbatim
}

// isCommonPhrase reports whether a value describes and does not name: "my boss", or "family" in a
// slot whose names have capitals.
func (j *job) isCommonPhrase(v *value, isTitle, isCased bool) bool {
	words := text.Words(v.text)
	if len(words) == 0 || isTitle && (v.capitalized() || len(words) > 2) {
		return false
	}
	first, isTranslated := j.from.Class(words[0].Norm), len(v.alone) > 0 && text.Key(v.alone[0]) != text.Join(words)
	return first == morph.Determiner || len(words) == 1 && first == morph.Pronoun ||
		!v.capitalized() && isTranslated && (v.isOwned || isCased && !isTitle && !(v.isListed && text.StartsUpper(v.text)) && v.score >= minSureScore)
}

// capitalized reports whether a value often has capitals, other than at the start of an example.
func (v *value) capitalized() bool { return v.usesAsName > 0 && 3*v.usesAsName >= v.uses }

// refuses reports whether a translation in context goes against what is fixed or copied. A name that
// is not a title may become another name, as Germany becomes Allemagne, but not a common word, nor
// its own words in another order.
func (v *value) refuses(translation string) bool {
	if v.fixed == "" && (!v.isCopied || !v.isTitle && strings.ContainsFunc(translation, unicode.IsUpper) && !isShuffled(v.text, translation)) {
		return false
	}
	return text.Key(translation) != text.Key(v.best())
}

func isShuffled(verbatim, translation string) bool {
	words, translated := strings.Fields(text.Key(verbatim)), strings.Fields(text.Key(translation))
	return !slices.Equal(words, translated) && slices.Equal(slices.Sorted(slices.Values(words)), slices.Sorted(slices.Values(translated)))
}

// name returns a value without an English possessive, which is grammar and not part of it.
func (v *value) name() string {
	if v.isListed {
		return v.text
	}
	return possessive.ReplaceAllString(v.text, "")
}

// isOwned reports whether a span is the whole of a phrase like "my dad".
func (j *job) isOwned(before, after string) bool {
	const window = 40
	previous, next := text.Words(before[max(len(before)-window, 0):]), text.Words(after[:min(len(after), window)])
	return len(previous) > 0 && j.from.Class(previous[len(previous)-1].Norm) == morph.Determiner &&
		!slices.ContainsFunc(next[:min(len(next), 1)], func(word text.Token) bool { return j.from.Class(word.Norm) == morph.Content })
}
