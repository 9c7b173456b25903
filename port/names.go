// Whether a value is copied or translated is learnt for each slot, from the share of its values that
// look like names: written with capitals, or returned unchanged by the translator. Titles are made of
// common words and show neither sign in uncased data, so the slot's own name counts as evidence too.

package port

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"calque/text"
	"calque/text/morph"
	"calque/translate"
)

var (
	// minNameShare is the share above which a slot's values get capitals, and the translator decides.
	minNameShare = knob("name", 0.4)
	// minCopiedShare is the share above which they are all copied, even "target" or "iron bank".
	minCopiedShare = knob("copied", 0.6)
	// labelShare is what a label that speaks of works or brands adds to the share.
	labelShare = knob("label", 0.45)
)

var (
	titleLabel = regexp.MustCompile(`(?i)song|track|album|movie|film|podcast|artist|author|brand|business|company|vendor|merchant|app_?name|name_?app|(?:book|game|show|restaurant|store)_?(?:name|title)`)
	kindLabel  = regexp.MustCompile(`(?i)type|kind|category|genre|descript|attribute|number|status|date|time|size|rating`)
	possessive = regexp.MustCompile(` ?['’]s$`)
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
	values, names := map[string]float32{}, map[string]float32{}
	for _, key := range keys {
		if v := j.values[key]; len(v.alone) > 0 && translate.HasWords(v.text, nil) {
			values[key.label]++
			names[key.label] += flag(v.capitalized || text.Key(v.alone[0]) == key.key)
		}
	}
	for _, key := range keys {
		// One made-up value that is translated keeps a slot with few values from being judged on them.
		share := names[key.label]/(values[key.label]+1) + labelShare*flag(titleLabel.MatchString(key.label) && !kindLabel.MatchString(key.label))
		switch v := j.values[key]; {
		case v.fixed != "":
		case j.isVerbatim(key.label):
			v.isName, v.isCopied = true, true
		case j.Method == Consensus && j.uses(Copying) && !v.isDate && !j.isCommonPhrase(key, v):
			v.isName = share >= minNameShare
			v.isCopied = share >= minCopiedShare && !v.isExonym()
		}
	}
}

// isVerbatim reports whether the user has said that a slot is never translated.
func (j *job) isVerbatim(label string) bool {
	concept := j.Ontology.Concepts[label]
	return concept != nil && concept.Verbatim
}

// isCommonPhrase reports whether a value describes and does not name, as in "my boss".
func (j *job) isCommonPhrase(key valueKey, v *value) bool {
	words := text.Words(v.text)
	if v.capitalized || len(words) == 0 || titleLabel.MatchString(key.label) && len(words) > 2 {
		return false
	}
	return j.from.Class(words[0].Norm) == morph.Determiner || len(words) == 1 && j.from.Class(words[0].Norm) == morph.Pronoun ||
		v.isOwned && len(v.alone) > 0 && text.Key(v.alone[0]) != key.key
}

// isExonym reports whether the translator knows a name in another spelling: London as Londres.
func (v *value) isExonym() bool {
	if len(v.alone) == 0 || !v.capitalized {
		return false
	}
	name, translation := text.Key(v.name()), text.Key(v.alone[0])
	return name != translation && !strings.Contains(name+translation, " ") && min(len(name), len(translation)) > 3 && name[:2] == translation[:2]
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
	previous, next := text.Words(before), text.Words(after)
	return len(previous) > 0 && j.from.Class(previous[len(previous)-1].Norm) == morph.Determiner &&
		!slices.ContainsFunc(next[:min(len(next), 1)], func(word text.Token) bool { return j.from.Class(word.Norm) == morph.Content })
}
