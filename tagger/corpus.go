// Before training, a dataset is turned into slots, scopes, a lexicon and regions to fill.

package tagger

import (
	"maps"
	"slices"

	"calque/internal/feature"
	"calque/nlu"
	"calque/nlu/intent"
	"calque/text"
)

// commonFeature is the number of uses from which a feature has a weight in every column.
const commonFeature = 50

type example struct {
	intent.Example
	text     string
	spans    []nlu.WordSpan
	sentence *sentence
}

// lesson is a region with its right segments.
type lesson struct {
	region
	family feature.Key
}

type slotKey struct {
	label, role, group string
	nested             bool
}

type corpus struct {
	*Tagger
	labels  []string // sorted
	slotIDs map[slotKey]int32
	columns map[any]int32
	lessons []lesson
	ownWord []bool // by feature: whether it is of the word alone
}

func newExamples(data *nlu.Dataset) []example {
	examples := make([]example, len(data.Utterances))
	for i, u := range data.Utterances {
		words := text.Words(u.Text)
		examples[i] = example{Example: intent.NewExample(u, words), text: u.Text, spans: nlu.WordSpans(u.Spans, words)}
	}
	return examples
}

// prepare gives a tagger that knows its intents everything else but its weights.
func (t *Tagger) prepare(data *nlu.Dataset, examples []example) []lesson {
	ontology := nlu.ParserOntology(data)
	c := corpus{Tagger: t, labels: slices.Sorted(maps.Keys(ontology.Concepts)), slotIDs: map[slotKey]int32{}, columns: map[any]int32{}}
	t.Lexicon = newLexicon(ontology, data.Lists, c.labels)
	t.Scopes = make([][]int32, len(t.Intents.Classes)+len(c.labels))
	for _, regex := range data.Regexes {
		t.Patterns = append(t.Patterns, regex.Patterns...)
	}
	c.describeAll(examples)
	for _, e := range examples {
		c.addLessons(e, t.Intents.Class(e.Class), nlu.WordSpan{End: len(e.Words), Children: e.spans}, 1)
	}
	c.widen(ontology)
	c.lessons = slices.DeleteFunc(c.lessons, func(l lesson) bool { return len(c.Scopes[l.scope]) == 0 })
	c.shareColumns()
	c.layRows()
	return c.lessons
}

// describeAll shows each example the lexicon as it would be without that example's family.
// Otherwise every value would be known, and the model would never learn to find new ones.
func (c *corpus) describeAll(examples []example) {
	families := map[feature.Key][]*example{}
	for i := range examples {
		c.count(&examples[i], 1)
		families[examples[i].Family] = append(families[examples[i].Family], &examples[i])
	}
	for _, key := range slices.Sorted(maps.Keys(families)) {
		for _, e := range families[key] {
			c.count(e, -1)
		}
		for _, e := range families[key] {
			e.sentence = c.describe(e.text, e.Words, c.number)
		}
		for _, e := range families[key] {
			c.count(e, 1)
		}
	}
}

func (c *corpus) number(key feature.Key, ownWord bool) int32 {
	id := c.Features.Add(key)
	if int(id) == len(c.ownWord) {
		c.ownWord = append(c.ownWord, ownWord)
	}
	return id
}

func (c *corpus) count(e *example, change int32) {
	c.Lexicon.scan(e.Words, func(_, _ int, phrase int32) { c.Lexicon.Occurrences[phrase] += change })
	for spans := slices.Clone(e.spans); len(spans) > 0; spans = append(spans[1:], spans[0].Children...) {
		s := spans[0]
		if sense := c.Lexicon.sense(feature.Phrase(e.Words[s.First:s.End]), c.labelID(s.Span.Label)); sense != nil {
			sense.Uses += change
		}
	}
}

func (c *corpus) labelID(label string) int32 {
	id, _ := slices.BinarySearch(c.labels, label)
	return int32(id)
}

func (c *corpus) addLessons(e example, scope int, parent nlu.WordSpan, depth int) {
	r := region{sentence: e.sentence, scope: scope, first: parent.First, end: parent.End}
	for _, s := range parent.Children {
		if s.End-s.First > MaxSpanWords {
			return
		}
		id := c.slot(slotKey{s.Span.Label, s.Span.Role, s.Span.Group, depth > 1})
		c.allow(scope, id)
		c.Slots[id].Longest, c.Depth = max(c.Slots[id].Longest, s.End-s.First), max(c.Depth, depth)
		r.gold = append(r.gold, segment{int32(s.First), int32(s.End), id})
		c.addLessons(e, len(c.Intents.Classes)+int(c.Slots[id].LabelID), s, depth+1)
	}
	c.lessons = append(c.lessons, lesson{r, e.Family})
}

func (c *corpus) slot(key slotKey) int32 {
	id, known := c.slotIDs[key]
	if !known {
		id = int32(len(c.Slots))
		c.slotIDs[key] = id
		c.Slots = append(c.Slots, Slot{
			Label: key.label, Role: key.role, Group: key.group, LabelID: c.labelID(key.label),
			Columns: []int32{c.column(key), c.column(key.nested)},
		})
	}
	return id
}

func (c *corpus) column(key any) int32 {
	if _, known := c.columns[key]; !known {
		c.columns[key] = int32(len(c.columns))
	}
	return c.columns[key]
}

func (c *corpus) allow(scope int, slot int32) {
	if at, found := slices.BinarySearch(c.Scopes[scope], slot); !found {
		c.Scopes[scope] = slices.Insert(c.Scopes[scope], at, slot)
	}
}

// widen lets spans be longer than those seen.
func (c *corpus) widen(ontology *nlu.Ontology) {
	for id, slot := range c.Slots {
		for _, form := range ontology.Concepts[slot.Label].Forms {
			slot.Longest = max(slot.Longest, len(text.Words(form.Text)))
		}
		c.Slots[id].Longest = min(2*slot.Longest+2, MaxSpanWords)
	}
}

// shareColumns lets the slots of one label learn together, whatever their role, group and depth.
func (c *corpus) shareColumns() {
	slots := map[string]int{}
	for _, slot := range c.Slots {
		slots[slot.Label]++
	}
	for id, slot := range c.Slots {
		if slots[slot.Label] > 1 {
			c.Slots[id].Columns = append(slot.Columns, c.column(slot.Label))
		}
	}
}

// layRows gives each feature weights in the columns of the spans that it was seen in, and in the
// column of all slots, where it can count against any span. A common feature gets every column.
func (c *corpus) layRows() {
	rows := make([][]int32, len(c.Features.Keys))
	add := func(features [][]int32, columns []int32) {
		for _, ids := range features {
			for _, id := range ids {
				for _, column := range columns {
					if at, found := slices.BinarySearch(rows[id], column); !found {
						rows[id] = slices.Insert(rows[id], at, column)
					}
				}
			}
		}
	}
	for _, l := range c.lessons {
		add(l.features[l.first:l.end], c.Slots[c.Scopes[l.scope][0]].Columns[1:2])
		for _, s := range l.gold {
			add(l.features[s.first:s.end], c.Slots[s.slot].Columns)
		}
	}
	every := make([]int32, len(c.columns))
	for column := range every {
		every[column] = int32(column)
	}
	for id, uses := range c.countFeatures(c.lessons) {
		if uses >= commonFeature {
			rows[id] = every
		}
	}
	// A value says nothing of its role or group: Paris is an origin only by what surrounds it.
	contextOnly := make([]bool, len(c.columns))
	for _, slot := range c.Slots {
		contextOnly[slot.Columns[0]] = len(slot.Columns) > 2 && slot.Role+slot.Group != ""
	}
	c.Rows = make([]int32, 1, len(rows)+1)
	for id, row := range rows {
		for _, column := range row {
			if !c.ownWord[id] || !contextOnly[column] {
				c.Columns = append(c.Columns, column)
			}
		}
		c.Rows = append(c.Rows, int32(len(c.Columns)))
	}
}

func (t *Tagger) countFeatures(lessons []lesson) []int {
	uses := make([]int, len(t.Features.Keys))
	for _, l := range lessons {
		for _, ids := range l.features[l.first:l.end] {
			for _, id := range ids {
				uses[id]++
			}
		}
	}
	return uses
}
