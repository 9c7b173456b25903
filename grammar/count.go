// The counts over a dataset from which a grammar is induced.

package grammar

import (
	"fmt"
	"strings"

	"calque/internal/feature"
	"calque/nlu"
	"calque/nlu/intent"
	"calque/text"
)

type counts struct {
	examples []intent.Example
	words    map[string]int
	total    int                 // of words
	phrases  map[feature.Key]int // how often each value's words occur, as that value or not
	intents  map[string]*intentCounts
	labels   map[string]*labelCounts
	slots    map[Tag]*slotCounts // of top-level spans
}

type intentCounts struct {
	examples  int
	templates templates
	slots     map[Tag]int
}

type labelCounts struct {
	count     int
	templates templates              // of its spans with children
	values    map[string]valueCounts // of those without, by text.Key
	words     map[string]int         // in those values, each value counted once
	total     int
	longest   int
}

type valueCounts struct {
	phrase       feature.Key
	words, count int
}

type slotCounts struct {
	count         int
	before, after map[string]int
}

type template struct {
	node                *Node
	words, slots, count int
	pinned              bool
}

// templates is a set that keeps the order of arrival.
type templates struct {
	list  []*template
	byKey map[string]*template
}

func count(data *nlu.Dataset, ontology *nlu.Ontology) *counts {
	c := &counts{
		words: map[string]int{}, phrases: map[feature.Key]int{}, intents: map[string]*intentCounts{},
		labels: map[string]*labelCounts{}, slots: map[Tag]*slotCounts{},
	}
	for _, u := range data.Utterances {
		c.addExample(u)
	}
	for label, concept := range ontology.Concepts {
		for key, form := range concept.Forms {
			words := text.Words(form.Text)
			value := valueCounts{feature.Phrase(words), len(words), c.label(label).values[key].count}
			c.label(label).values[key], c.phrases[value.phrase] = value, 0
		}
	}
	for _, e := range c.examples {
		for first := range e.Words {
			var phrase feature.Key
			for _, word := range e.Words[first:min(first+maxOpenWords, len(e.Words))] {
				phrase = phrase.WithText(word.Norm)
				if _, isValue := c.phrases[phrase]; isValue {
					c.phrases[phrase]++
				}
			}
		}
	}
	return c
}

func (c *counts) addExample(u nlu.Utterance) {
	words := text.Words(u.Text)
	whole := nlu.WordSpan{End: len(words), Children: nlu.WordSpans(u.Spans, words)}
	c.examples = append(c.examples, intent.NewExample(u, words))
	for _, word := range words {
		c.words[word.Norm]++
		c.total++
	}
	if c.intents[u.Intent] == nil {
		c.intents[u.Intent] = &intentCounts{slots: map[Tag]int{}}
	}
	seen := c.intents[u.Intent]
	seen.examples++
	seen.templates.add(u.Text, words, whole, false)
	for i, s := range whole.Children {
		tag := tagOf(s)
		if c.slots[tag] == nil {
			c.slots[tag] = &slotCounts{before: map[string]int{}, after: map[string]int{}}
		}
		seen.slots[tag]++
		c.slots[tag].count++
		if wordBefore(whole, i) {
			c.slots[tag].before[words[s.First-1].Norm]++
		}
		if wordAfter(whole, i) {
			c.slots[tag].after[words[s.End].Norm]++
		}
		c.addSpan(u.Text, words, s)
	}
}

func (c *counts) addSpan(typed string, words []text.Token, s nlu.WordSpan) {
	seen := c.label(s.Span.Label)
	seen.count++
	if len(s.Children) > 0 {
		seen.templates.add(typed, words, s, false)
		if s.Span.Value != "" {
			seen.templates.add(typed, words, s, true)
		}
		for _, child := range s.Children {
			c.addSpan(typed, words, child)
		}
		return
	}
	key := text.Join(words[s.First:s.End])
	value := seen.values[key]
	value.count++
	seen.values[key], seen.longest = value, max(seen.longest, s.End-s.First)
	if value.count == 1 {
		for _, word := range words[s.First:s.End] {
			seen.words[word.Norm]++
			seen.total++
		}
	}
}

func (c *counts) label(name string) *labelCounts {
	if c.labels[name] == nil {
		c.labels[name] = &labelCounts{values: map[string]valueCounts{}, words: map[string]int{}}
	}
	return c.labels[name]
}

func (c *counts) frequency(word string) float64 { return float64(c.words[word]) / float64(c.total) }

// add counts the template of a span: its words as typed, with a reference for each child,
// which takes unseen values too when it lies between words.
// A pinned template spells the children out, since the span's value holds for those words only.
func (ts *templates) add(typed string, words []text.Token, s nlu.WordSpan, pinned bool) {
	t := &template{pinned: pinned}
	var key strings.Builder
	var build func(s nlu.WordSpan) *Node
	build = func(s nlu.WordSpan) *Node {
		node, done := Sequence(), s.First
		addWords := func(end int) {
			if done < end {
				node.Children = append(node.Children, Words(typed[words[done].Start:words[end-1].End]))
				t.words += end - done
				key.WriteString(text.Join(words[done:end]))
			}
		}
		for i, child := range s.Children {
			addWords(child.First)
			tag, body := tagOf(child), Ref("concept."+child.Span.Label)
			if wordBefore(s, i) && wordAfter(s, i) {
				body = Ref("any." + child.Span.Label)
			}
			fmt.Fprintf(&key, "%q:%q#%q(", tag.Label, tag.Role, tag.Group)
			if pinned {
				body = build(child)
			} else {
				t.slots++
			}
			key.WriteByte(')')
			node.Children, done = append(node.Children, Concept(tag, body)), child.End
		}
		addWords(s.End)
		if pinned && s.Span.Value != "" {
			return Concept(Tag{Value: s.Span.Value}, node)
		}
		return node
	}
	t.node = build(s)
	if ts.byKey == nil {
		ts.byKey = map[string]*template{}
	}
	if ts.byKey[key.String()] == nil {
		ts.byKey[key.String()], ts.list = t, append(ts.list, t)
	}
	ts.byKey[key.String()].count++
}

// wordBefore and wordAfter report whether a child's neighbour is a plain word of its parent.
func wordBefore(parent nlu.WordSpan, child int) bool {
	first := parent.Children[child].First
	return first > parent.First && (child == 0 || parent.Children[child-1].End < first)
}

func wordAfter(parent nlu.WordSpan, child int) bool {
	end := parent.Children[child].End
	return end < parent.End && (child == len(parent.Children)-1 || parent.Children[child+1].First > end)
}

func tagOf(s nlu.WordSpan) Tag {
	return Tag{Label: s.Span.Label, Role: s.Span.Role, Group: s.Span.Group}
}
