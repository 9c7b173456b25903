// Each distinct verbatim of each slot is translated once, alone. That gives verbatim search its
// candidates, and shows which slots hold names. The default method then adds how it was translated in context.

package port

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"calque/grammar/builtin"
	"calque/nlu"
	"calque/port/place"
	"calque/text"
	"calque/text/morph"
	"calque/translate"
)

// maxValueWords is the longest verbatim that the default method translates alone. Longer ones are
// hardly ever found word for word.
const maxValueWords = 4

type valueKey struct{ label, key string }

// value is what is known of one verbatim of one slot.
type value struct {
	text             string
	canonical        string
	isDate           bool
	isOwned          bool // every use is like "my dad"
	uses, usesAsName int
	isListed         bool
	alone            []string // its translations out of context, the best first
	score            float32  // the translator's, for the first of them
	isName           bool     // it gets capitals for the translator
	isCopied         bool     // its translation is itself
	isTitle          bool     // always, even where the translator knows another name
	fixed            string   // the translation that the user gave, in a glossary or trusted data
	// known holds the strength of each translation, by text.Key.
	known map[string]float32
	// inContext counts the translations that were placed, as written.
	inContext map[string]float32
	earlier   map[string]float32 // the part of it that an earlier port gave
}

var noValue = &value{}

func (j *job) valueOf(u nlu.Utterance, span nlu.Span) *value {
	return cmp.Or(j.values[valueKey{span.Label, text.Key(u.Verbatim(span))}], noValue)
}

// valuesOf returns a function from the numbered spans of a dressed example, or of its translations, to their values.
func (j *job) valuesOf(d *dressed) func(span nlu.Span) *value {
	values := map[string]*value{}
	for span := range nlu.Walk(d.original.Spans) {
		values[span.Value] = j.valueOf(d.original, *span)
	}
	return func(span nlu.Span) *value { return values[span.Value] }
}

func (j *job) valueKeys() []valueKey { return slices.SortedFunc(maps.Keys(j.values), compareKeys) }

func (j *job) addValue(label, verbatim string) *value {
	key := valueKey{label, text.Key(verbatim)}
	if j.values[key] == nil {
		j.values[key] = &value{text: verbatim, isDate: len(builtin.FindKind(j.From, builtin.Date, verbatim, time.Time{})) > 0}
	}
	return j.values[key]
}

func (j *job) countUse(v *value, u nlu.Utterance, span nlu.Span) {
	v.isOwned, v.uses = (v.uses == 0 || v.isOwned) && j.isOwned(u.Text[:span.Start], u.Text[span.End:]), v.uses+1
	v.canonical = cmp.Or(v.canonical, j.Ontology.Canonical(u, span))
	if span.Start > 0 && j.isWrittenAsName(u.Verbatim(span)) && u.Text != strings.ToUpper(u.Text) {
		v.usesAsName++
	}
}

func (j *job) gatherValues(lists []nlu.List) {
	j.values = map[valueKey]*value{}
	for _, e := range j.examples {
		for _, span := range e.spans {
			j.countUse(j.addValue(span.Label, e.source.Verbatim(span)), e.source, span)
		}
	}
	for _, list := range lists {
		for _, entry := range list.Entries {
			label := labelOf(j.Ontology, list, entry)
			for _, form := range entry.Forms {
				if !list.StandIn {
					v := j.addValue(label, form)
					v.isListed, v.canonical = true, cmp.Or(v.canonical, entry.Value)
				}
			}
		}
	}
}

// learnValues translates the verbatims and the forms of the lists, and decides which are names.
func (j *job) learnValues(lists []nlu.List) error {
	j.gatherValues(lists)
	j.recallValues()
	keys := j.valueKeys()
	var texts []string
	indices, asks := map[string]int{}, map[*value][]int{}
	ask := func(v *value, s string) {
		if _, asked := indices[s]; !asked {
			indices[s], texts = len(texts), append(texts, s)
		}
		asks[v] = append(asks[v], indices[s])
	}
	for _, key := range keys {
		v := j.values[key]
		if v.isListed || j.Method != Consensus || len(text.Words(v.text)) <= maxValueWords {
			ask(v, j.plainSource(v.text))
		}
		// A listed form may have no example to correct it, and verbatim search has nothing else to go
		// on, so these get a second try, as a sentence.
		if (v.isListed || j.Method != Consensus) && j.uses(Dressing) && !j.Fast {
			ask(v, withInitial(j.plainSource(v.text), unicode.ToTitle)+".")
		}
	}
	search := j.search()
	search.Attention = false
	prose := translate.Prose{Translator: j.Translator, Search: search, Terms: j.glossary.find, Advance: func(done, total int) { j.Progress("Translating values", done, total) }}
	answers, err := prose.Translate(j.ctx, texts)
	if err != nil {
		return err
	}
	for _, key := range keys {
		v := j.values[key]
		var candidates []translate.Candidate
		for _, i := range asks[v] {
			candidates = append(candidates, answers[i]...)
		}
		j.setAlone(v, candidates)
		v.fixed = cmp.Or(j.glossary.translations[key.key], j.trusted.formOf(key.label, v.canonical))
	}
	j.findNames(keys)
	for _, v := range j.values {
		v.inContext = maps.Clone(v.earlier)
		v.refreshKnown()
	}
	return nil
}

// setAlone ranks a value's translations by their summed likelihood, without those that are plainly not one.
func (j *job) setAlone(v *value, candidates []translate.Candidate) {
	weights := map[string]float32{}
	for _, c := range candidates {
		translation := j.bare(v.text, c.Text)
		if key := text.Key(translation); !j.isJunk(v.text, translation) {
			if weights[key] == 0 {
				v.alone = append(v.alone, translation)
			}
			weights[key] += exp(c.Score())
		}
	}
	slices.SortStableFunc(v.alone, func(a, b string) int { return cmp.Compare(weights[text.Key(b)], weights[text.Key(a)]) })
	v.score = -math.MaxFloat32
	for _, c := range candidates {
		if len(v.alone) > 0 && text.Key(j.bare(v.text, c.Text)) == text.Key(v.alone[0]) {
			v.score = max(v.score, c.Score())
		}
	}
}

// isJunk recognises what a model writes when a word alone gives it nothing to go on: "a) et c)".
func (j *job) isJunk(verbatim, translation string) bool {
	pair := place.WordPair(verbatim, translation)
	keepsContent := slices.ContainsFunc(pair.Target, func(word string) bool { return j.to.Class(word) == morph.Content || slices.Contains(pair.Source, word) })
	isAllContent := !slices.ContainsFunc(pair.Source, func(word string) bool { return j.from.Class(word) != morph.Content })
	const listMarks = "():;"
	return len(translation) > 3*len(verbatim)+12 || repeats(pair.Target) > repeats(pair.Source) ||
		strings.ContainsAny(translation, listMarks) && !strings.ContainsAny(verbatim, listMarks) ||
		isAllContent && len(pair.Source) > 0 && !keepsContent
}

// bare strips from the translation of a verbatim what the translator added: an article, a capital, a full stop.
func (j *job) bare(verbatim, translation string) string {
	source, words := text.Words(verbatim), text.Words(translation)
	if len(source) == 0 || len(words) == 0 || text.Join(source) == text.Join(words) {
		return verbatim
	}
	for len(words) > 1 && j.from.Class(source[0].Norm) == morph.Content &&
		(j.to.Class(words[0].Norm) == morph.Article || j.to.Class(words[0].Norm) == morph.Preposition) {
		translation, words = translation[words[1].Start:], text.Words(translation[words[1].Start:])
	}
	if !endsWithMark(verbatim) {
		translation = strings.TrimRight(translation, finalMarks+" ,;:")
	}
	return j.asListed(verbatim, strings.TrimLeft(translation, "-–• "))
}

// asListed returns a placed translation without the capital that its place or the dressing gave it.
func (j *job) asListed(verbatim, translation string) string {
	switch {
	case text.Key(verbatim) == text.Key(translation):
		return verbatim
	case text.StartsUpper(verbatim) || capitalizesNouns(j.To):
		return translation
	}
	return strings.ToLower(translation)
}

func capitalizesNouns(tag string) bool { return text.BaseLanguage(tag) == "de" }

// refreshKnown weighs each translation by its rank alone, and by its share in context.
func (v *value) refreshKnown() {
	v.known = map[string]float32{}
	for rank, translation := range v.alone {
		key := text.Key(translation)
		v.known[key] = max(v.known[key], 0.7/(1+0.3*float32(rank)))
	}
	// One more use than were seen keeps a lone placement from confirming itself.
	total, counts := float32(1), map[string]float32{}
	for _, translation := range slices.Sorted(maps.Keys(v.inContext)) {
		total += v.inContext[translation]
		counts[text.Key(translation)] += v.inContext[translation]
	}
	for key, count := range counts {
		v.known[key] = min(v.known[key]+max(count-1, 0)/total, 1)
	}
	if v.isCopied || v.fixed != "" {
		v.known[text.Key(v.best())] = 1
	}
}

// best returns the translation to use where there is no context.
func (v *value) best() string {
	switch {
	case v.fixed != "":
		return v.fixed
	case v.isCopied:
		return v.name()
	}
	best, strength := v.text, float32(-1)
	for _, translation := range slices.Concat(slices.Sorted(maps.Keys(v.inContext)), v.alone) {
		if s := v.known[text.Key(translation)] + min(v.inContext[translation], 1)/2; s > strength {
			best, strength = translation, s
		}
	}
	return best
}
