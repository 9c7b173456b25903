// Package amazon holds what Alexa and Lex share: intents whose samples have slots and no words
// (fly to {city}), slots with samples of their own, slot types, and the rules for a sample.
package amazon

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/nlu/format/jsontree"
	"calque/nlu/format/platform"
	"calque/text"
)

// answersKey is the key of Utterance.Extra that names the slot whose prompt a sample answers.
const answersKey = "answers"

// Holds is what both formats can express.
var Holds = adapter.Holds{Languages: true, Intents: true, Values: true, Roles: true, Lists: true, Prompts: true}

// Model points into the JSON of one locale.
type Model struct {
	Intents []Intent
	Types   []Type
	Prompts []Prompt
}

// Intent is an intent, and the object that has its samples.
type Intent struct {
	Name  string
	Node  *jsontree.Node
	Slots []Slot
}

// Slot is a slot, and the object that has its samples.
type Slot struct {
	Name, Type string
	Node       *jsontree.Node
}

// Type is a slot type, and the object that has its values.
type Type struct {
	Name string
	Node *jsontree.Node
}

// Prompt is a string that the assistant says. Its ID is the same in every locale.
type Prompt struct {
	ID   string
	Node *jsontree.Node
}

// Dialect is how one of the platforms writes a model, and what it allows.
type Dialect struct {
	SamplesKey string
	SampleKey  string // of the text, if a sample is an object
	ValuesKey  string
	Entry      platform.EntrySyntax

	Digits      bool   // whether a sample may have them
	Punctuation string // allowed anywhere in a sample
	PhraseType  string // a slot type that needs words beside it, and no other slot
	BarredType  string // a slot type that an intent's samples cannot use

	// Limits; 0 means none.
	MaxLength, MaxPerIntent, MaxPerSlot int
	MaxValueLength, MaxPerType          int // values and synonyms
}

// typeOf returns the type of a slot, or of a composite slot's part (Car.Model), or "".
func (in Intent) typeOf(slot string) string {
	for _, s := range in.Slots {
		if s.Name == slot {
			return s.Type
		}
	}
	if whole, part, found := strings.Cut(slot, "."); found && part != "" && in.typeOf(whole) != "" {
		return slot
	}
	return ""
}

// holders returns the intent itself, as a slot without a name, and then its slots.
func (in Intent) holders() []Slot { return append([]Slot{{Node: in.Node}}, in.Slots...) }

// Read returns a model as a dataset.
func (d *Dialect) Read(r *platform.Reader, model Model, lang string) *nlu.Dataset {
	data := &nlu.Dataset{}
	for _, t := range model.Types {
		data.Lists = append(data.Lists, d.Entry.ReadList(r, t.Name, r.Objects(t.Node, d.ValuesKey)))
	}
	slots := platform.NewSlots(lang, data.Lists)
	for _, intent := range model.Intents {
		for _, holder := range intent.holders() {
			slots.Declare(holder.Name, holder.Type)
			for _, sample := range d.samples(r, holder.Node) {
				u, err := parseSample(slots, intent, sample)
				r.Fail(err)
				if holder.Name != "" {
					u.Extra = map[string]json.RawMessage{answersKey: jsontree.New(holder.Name).Raw()}
				}
				data.Utterances = append(data.Utterances, u)
			}
		}
	}
	data.Lists = slots.Lists()
	for _, prompt := range model.Prompts {
		data.Prompts = append(data.Prompts, nlu.Prompt{ID: prompt.ID, Text: prompt.Node.Text(), Place: prompt.Node.Place()})
	}
	return data
}

// samples returns the strings of a holder's samples.
func (d *Dialect) samples(r *platform.Reader, holder *jsontree.Node) (samples []*jsontree.Node) {
	if d.SampleKey == "" {
		return r.List(holder, d.SamplesKey, jsontree.String)
	}
	for _, item := range r.Objects(holder, d.SamplesKey) {
		r.Text(item, d.SampleKey)
		samples = append(samples, item.Get(d.SampleKey))
	}
	return samples
}

// parseSample fills the slots of a sample. In a script without spaces, those around a slot are
// only syntax, and go.
func parseSample(slots *platform.Slots, intent Intent, sample *jsontree.Node) (nlu.Utterance, error) {
	b, rest := slots.Builder(), sample.Text()
	if len(rest) > nlu.MaxTextBytes {
		return nlu.Utterance{}, sample.Place().Errorf("split it", "the sample is longer than the limit of %d bytes", nlu.MaxTextBytes)
	}
	for {
		words, after, opens := strings.Cut(rest, "{")
		slot, after, closes := strings.Cut(after, "}")
		if opens != closes || strings.Contains(words, "}") {
			return nlu.Utterance{}, sample.Place().Errorf("write each slot as {name}", "the sample %q has an unmatched brace", sample.Text())
		}
		if last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(words, " ")); opens && text.IsUnspaced(last) {
			words = strings.TrimRight(words, " ")
		}
		if b.Text(words); !opens {
			break
		}
		if intent.typeOf(slot) == "" {
			return nlu.Utterance{}, sample.Place().Errorf("add the slot, or correct the sample",
				"the sample %q uses {%s}, which is not a slot of %s", sample.Text(), slot, intent.Name)
		}
		b.Slot(slot, "", intent.typeOf(slot))
		rest = after
		if first, _ := utf8.DecodeRuneInString(strings.TrimLeft(rest, " ")); text.IsUnspaced(first) {
			rest = strings.TrimLeft(rest, " ")
		}
	}
	u := b.Utterance(intent.Name)
	u.Place = sample.Place()
	return u, nil
}

// answered returns the slot whose prompt a sample answers, or "" for a sample of the intent.
func answered(u nlu.Utterance) (slot string) {
	if raw := u.Extra[answersKey]; raw != nil && json.Unmarshal(raw, &slot) != nil {
		return ""
	}
	return slot
}
