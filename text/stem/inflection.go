// A stemmer joins words that only look related (gare, garer, gars) and parts forms of one word
// (tient, tenir). So a language may have a file of inflections in data/, whose lines are:
//
//	-ent -ant > -er -re     a word with one of these endings may be a form of one with one of those
//	tient tenant > tenir    irregular forms
//	-s > - plural           the same, for forms that are plural

package stem

import (
	"embed"
	"slices"
	"strings"

	"calque/text"
)

// shortestRoot is the fewest bytes that an ending may leave.
const shortestRoot = 2

//go:embed data
var data embed.FS

// Inflections leads from forms to the words that a dictionary would list, and back.
type Inflections struct {
	endings []Inflection
	lemmas  map[string][]Inflection // by irregular form, without accents
	forms   map[string][]Inflection // by lemma
}

// Inflection relates two words, or two endings.
type Inflection struct {
	Form, Lemma string
	Plural      bool
}

// InflectionsOf reads those of a BCP 47 tag. Most languages have none.
func InflectionsOf(tag string) *Inflections {
	all := &Inflections{lemmas: map[string][]Inflection{}, forms: map[string][]Inflection{}}
	content, _ := data.ReadFile("data/inflections." + text.BaseLanguage(tag) + ".txt")
	for line := range strings.Lines(string(content)) {
		line, _, _ = strings.Cut(line, "#")
		line, plural := strings.CutSuffix(strings.TrimSpace(line), " plural")
		forms, lemmas, _ := strings.Cut(line, ">")
		for form := range strings.FieldsSeq(forms) {
			for lemma := range strings.FieldsSeq(lemmas) {
				if ending, isEnding := strings.CutPrefix(form, "-"); isEnding {
					all.endings = append(all.endings, Inflection{ending, lemma[1:], plural})
					continue
				}
				irregular, bare := Inflection{form, lemma, plural}, text.Unaccent(form)
				all.lemmas[bare], all.forms[lemma] = append(all.lemmas[bare], irregular), append(all.forms[lemma], irregular)
			}
		}
	}
	return all
}

// Lemmas returns the words that a normalised word may be a form of. Most are not words at all.
func (all *Inflections) Lemmas(word string) []Inflection {
	found := slices.Clone(all.lemmas[text.Unaccent(word)])
	for _, rule := range all.endings {
		if root, ends := strings.CutSuffix(word, rule.Form); ends && len(root) >= shortestRoot {
			found = append(found, Inflection{word, root + rule.Lemma, rule.Plural})
		}
	}
	return found
}

// Irregular returns the irregular forms of a lemma.
func (all *Inflections) Irregular(lemma string) []Inflection { return all.forms[lemma] }

// HasEndings reports whether regular forms are described too.
func (all *Inflections) HasEndings() bool { return len(all.endings) > 0 }
