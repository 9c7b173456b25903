package nlu

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"calque/text"
)

// A slot with no list and no canonical values is closed when it has at most this many distinct
// values, and they either repeat or are all short words. One example is too little to tell, and many
// values that hardly ever come back are names.
const (
	maxClosedValues    = 25
	maxLoneValues      = 8
	minClosedRepeats   = 2
	maxShortValueWords = 2
)

// Ontology describes the concepts of an application.
type Ontology struct {
	Concepts map[string]*Concept // by label
	// Synonyms maps the text.Key of a form to its canonical value, for lists that name no slot.
	Synonyms map[string]string
}

// Concept is what is known of one label.
type Concept struct {
	// Closed concepts are enumerable: the back end expects one of their values, in any language.
	Closed bool
	// Verbatim concepts, such as brand names, are never translated. Only a user sets this.
	Verbatim bool
	// Kind names the built-in grammar that reads the concept's values, or is empty.
	Kind  ValueKind
	Roles []string
	// Promotions are the labels that may wrap this one: CITY becomes LOCATION, then ORIGIN.
	Promotions []string
	Forms      map[string]Form // by text.Key
}

// ValueKind names a built-in grammar.
type ValueKind string

// ValueKinds lists the built-in grammars.
var ValueKinds = []ValueKind{"number", "ordinal", "amount", "date", "time", "datetime", "duration", "yesno"}

// Form is one way to say a value of a concept.
type Form struct {
	Text  string // as first written
	Value string // canonical; empty when the form stands for itself
	Count int    // uses in the examples; 0 when only a list has it
}

// InferOntology reads the concepts off a dataset's examples and lists.
func InferOntology(data *Dataset) *Ontology {
	o := &Ontology{Concepts: map[string]*Concept{}, Synonyms: map[string]string{}}
	for _, u := range data.Utterances {
		for s := range Walk(u.Spans) {
			concept := o.concept(s.Label)
			concept.Roles = addName(concept.Roles, s.Role)
			for _, child := range s.Children {
				inner := o.concept(child.Label)
				inner.Promotions = addName(inner.Promotions, s.Label)
			}
			if !u.Pattern {
				concept.addForm(u.Verbatim(*s), s.Value, 1)
			}
		}
	}
	for _, list := range data.Lists {
		o.addList(list)
	}
	for _, concept := range o.Concepts {
		for key, form := range concept.Forms {
			if form.Value == "" {
				form.Value = o.Synonyms[key]
				concept.Forms[key] = form
			}
		}
		concept.Closed = concept.Closed || concept.looksClosed()
	}
	return o
}

// ontology returns a copy of the dataset's ontology whose forms can change, or else infers one.
func (d *Dataset) ontology() *Ontology {
	if d.Ontology == nil {
		return InferOntology(d)
	}
	o := &Ontology{Concepts: map[string]*Concept{}, Synonyms: d.Ontology.Synonyms}
	for label, concept := range d.Ontology.Concepts {
		clone := *concept
		clone.Forms, o.Concepts[label] = maps.Clone(concept.Forms), &clone
	}
	return o
}

func (o *Ontology) addList(list List) {
	for _, entry := range list.Entries {
		for _, form := range entry.Forms {
			if len(list.Labels) == 0 && entry.Value != "" {
				o.Synonyms[text.Key(form)] = entry.Value
			}
			for _, label := range list.Labels {
				concept := o.concept(label)
				concept.addForm(form, entry.Value, 0)
				concept.Closed = concept.Closed || !list.StandIn
			}
		}
	}
}

func (o *Ontology) concept(label string) *Concept {
	if o.Concepts[label] == nil {
		o.Concepts[label] = &Concept{Forms: map[string]Form{}}
	}
	return o.Concepts[label]
}

// owners lists the concepts by the key of each of their forms and values.
func (o *Ontology) owners() map[string][]*Concept {
	owners := map[string][]*Concept{}
	for _, concept := range o.Concepts {
		for key, form := range concept.Forms {
			owners[key] = append(owners[key], concept)
			if value := text.Key(form.Value); value != "" && value != key {
				owners[value] = append(owners[value], concept)
			}
		}
	}
	return owners
}

// Canonical returns the value that the back end receives for a span of u, or "" if the slot is
// open and the span has none.
func (o *Ontology) Canonical(u Utterance, s Span) string {
	concept := o.Concepts[s.Label]
	if s.Value != "" || concept == nil || !concept.Closed {
		return s.Value
	}
	key := text.Key(u.Verbatim(s))
	return cmp.Or(concept.Forms[key].Value, o.Synonyms[key], u.Verbatim(s))
}

// FormsByUse returns the concept's forms, the most used first.
func (c *Concept) FormsByUse() []Form {
	return slices.SortedFunc(maps.Values(c.Forms), func(a, b Form) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Text, b.Text))
	})
}

func (c *Concept) addForm(verbatim, value string, uses int) {
	key := text.Key(verbatim)
	form := c.Forms[key]
	c.Forms[key] = Form{cmp.Or(form.Text, verbatim), cmp.Or(form.Value, value), form.Count + uses}
}

func (c *Concept) looksClosed() bool {
	uses, mapped, allShort := 0, 0, true
	for _, form := range c.Forms {
		uses += form.Count
		allShort = allShort && len(text.Words(form.Text)) <= maxShortValueWords && !strings.ContainsFunc(form.Text, unicode.IsDigit)
		if form.Value != "" {
			mapped++
		}
	}
	// One synonym among thousands of free-text values does not make a list of them.
	if mapped > 0 && mapped*maxClosedValues >= len(c.Forms) {
		return true
	}
	keepsGrowing := len(c.Forms) > maxLoneValues && 4*uses < 5*len(c.Forms)
	return uses > 1 && len(c.Forms) <= maxClosedValues && (allShort && !keepsGrowing || uses >= minClosedRepeats*len(c.Forms))
}

func addName(sorted []string, name string) []string {
	if i, found := slices.BinarySearch(sorted, name); name != "" && !found {
		return slices.Insert(sorted, i, name)
	}
	return sorted
}
