// A platform gives the back end a canonical value by finding the user's words among the synonyms
// in the slot's type. So a port leaves each value as it is, and makes synonyms of its translations:
// those that the ported list has, and those that the ported examples use.

package platform

import (
	"cmp"
	"slices"
	"strings"

	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/nlu/format/jsontree"
	"calque/text"
)

// values is a list with an index of its values and forms.
type values struct {
	nlu.List
	position map[string]int    // of a value's first entry
	meaning  map[string]string // the value of each normalised form; the first wins
}

func index(list nlu.List) *values {
	v := &values{list, map[string]int{}, map[string]string{}}
	v.Entries, v.Labels = slices.Clone(list.Entries), slices.Clone(list.Labels)
	for i, entry := range slices.Backward(v.Entries) {
		v.position[entry.Value], v.Entries[i].Forms = i, slices.Clip(entry.Forms)
		for _, form := range entry.Forms {
			v.meaning[text.Normalize(form)] = entry.Value
		}
	}
	return v
}

func (v *values) has(value string) bool {
	_, found := v.position[value]
	return found
}

// add makes form a synonym of value, and fails if it is one of another value.
func (v *values) add(value, form string) bool {
	key := text.Normalize(form)
	if meaning, known := v.meaning[key]; known {
		return meaning == value || v.has(value) && slices.Contains(v.Entries[v.position[value]].Forms, form)
	}
	if !v.has(value) {
		v.position[value], v.Entries = len(v.Entries), append(v.Entries, nlu.Entry{Value: value})
	}
	entry := &v.Entries[v.position[value]]
	entry.Forms, v.meaning[key] = append(entry.Forms, form), value
	return true
}

const clashReason = "one form stands for two values of a list, so only one of them is sure to be returned"

// merge adds the entries of another list. In a lookup table, each form is its own value.
func (v *values) merge(list nlu.List) (losses []adapter.Loss) {
	for _, entry := range list.Entries {
		for _, form := range entry.Forms {
			if !v.add(cmp.Or(entry.Value, form), form) && entry.Value != "" {
				losses = append(losses, adapter.Loss{ID: v.Name + ": " + form, Reason: clashReason})
			}
		}
	}
	return losses
}

// clashes reports the forms that several entries share.
func (v *values) clashes() (losses []adapter.Loss) {
	for _, entry := range v.Entries {
		for _, form := range entry.Forms {
			if v.meaning[text.Normalize(form)] != entry.Value {
				losses = append(losses, adapter.Loss{ID: v.Name + ": " + form, Reason: clashReason})
			}
		}
	}
	return losses
}

// TypeOf returns the name of the type that a slot of an intent draws on, or "".
type TypeOf func(intent, slot string) string

// PortLists returns the lists to write, by name: the ported ones, with the synonyms that the
// examples use, added to those that the export already has in the target language.
func PortLists(ported *nlu.Dataset, kept []nlu.List, typeOf TypeOf) (map[string]nlu.List, []adapter.Loss) {
	var losses []adapter.Loss
	open, result := map[string]*values{}, map[string]nlu.List{}
	for _, list := range kept {
		if !list.StandIn && len(list.Entries) > 0 {
			open[list.Name], result[list.Name] = index(list), list
		}
	}
	builtIn := map[string]bool{}
	for _, list := range ported.Lists {
		switch v := open[list.Name]; {
		case list.StandIn:
			builtIn[list.Name] = true
		case v == nil:
			open[list.Name] = index(list)
			losses = append(losses, open[list.Name].clashes()...)
		case len(list.Entries) > 0 && !slices.ContainsFunc(list.Entries, func(e nlu.Entry) bool { return v.has(e.Value) }):
			delete(open, list.Name)
			losses = append(losses, Note(list.Name, "a list has values of its own in the target language, and is left as it is")...)
		default:
			losses = append(losses, v.merge(list)...)
		}
	}
	unlisted := map[string]bool{}
	for _, u := range ported.Utterances {
		for s := range nlu.Walk(u.Spans) {
			name, words := typeOf(u.Intent, s.Label), u.Verbatim(*s)
			_, isKept := result[name]
			switch v := open[name]; {
			case s.Value == "" || u.Pattern && (v == nil || !v.has(s.Value)):
			case v == nil && s.Value != words && !isKept && !builtIn[name] && !unlisted[s.Label]:
				unlisted[s.Label] = true
				losses = append(losses, Note(s.Label, "a slot has no list of values, so the back end receives its words in the target language")...)
			case v != nil && !v.add(s.Value, words):
				losses = append(losses, adapter.Changed(u, clashReason))
			}
		}
	}
	for name, v := range open {
		result[name] = v.List
	}
	return result, losses
}

// EntrySyntax is how a platform writes a value and its synonyms.
type EntrySyntax struct {
	Read     func(r *Reader, item *jsontree.Node) nlu.Entry
	New      func(value string) *jsontree.Node
	SetForms func(item *jsontree.Node, entry nlu.Entry)
}

// ValueAndSynonyms is the syntax of an object with a value, which is a form too, and its synonyms.
func ValueAndSynonyms(valueKey, synonymsKey string) EntrySyntax {
	return EntrySyntax{
		Read: func(r *Reader, item *jsontree.Node) nlu.Entry {
			return EntryOf(r.Text(item, valueKey), r.Strings(item, synonymsKey))
		},
		New: func(value string) *jsontree.Node {
			return jsontree.NewObject(valueKey, value, synonymsKey, jsontree.NewArray())
		},
		SetForms: func(item *jsontree.Node, entry nlu.Entry) { item.Set(synonymsKey, Synonyms(entry)) },
	}
}

// ReadList reads the items of a list.
func (s EntrySyntax) ReadList(r *Reader, name string, items []*jsontree.Node) nlu.List {
	list := nlu.List{Name: name}
	for _, item := range items {
		list.Entries = append(list.Entries, s.Read(r, item))
	}
	return list
}

// WriteList gives each item of a JSON list the forms of its value, and adds the values that it lacks.
func (s EntrySyntax) WriteList(items *jsontree.Node, list nlu.List) {
	var r Reader
	byValue := map[string][]*jsontree.Node{}
	for _, item := range items.Items() {
		value := s.Read(&r, item).Value
		byValue[value] = append(byValue[value], item)
	}
	for _, entry := range list.Entries {
		if len(byValue[entry.Value]) == 0 {
			item := s.New(entry.Value)
			items.Append(item)
			byValue[entry.Value] = []*jsontree.Node{item}
		}
		item := byValue[entry.Value][0]
		byValue[entry.Value] = byValue[entry.Value][1:]
		if len(entry.Forms) > 0 && !slices.Equal(s.Read(&r, item).Forms, entry.Forms) {
			s.SetForms(item, nlu.Entry{Value: entry.Value, Forms: distinct(entry.Forms)})
		}
	}
}

// EntryOf returns the entry of a platform on which the value itself can be said.
func EntryOf(value string, synonyms []string) nlu.Entry {
	return nlu.Entry{Value: value, Forms: distinct(append([]string{value}, synonyms...))}
}

// Synonyms undoes EntryOf.
func Synonyms(entry nlu.Entry) []string {
	return slices.DeleteFunc(slices.Clone(entry.Forms), func(form string) bool { return strings.EqualFold(form, entry.Value) })
}

// HasSynonyms reports whether any form of a list differs from its value.
func HasSynonyms(list nlu.List) bool {
	return slices.ContainsFunc(list.Entries, func(e nlu.Entry) bool { return len(Synonyms(e)) > 0 })
}

// distinct drops blank forms and exact repeats.
func distinct(forms []string) []string {
	seen := make(map[string]bool, len(forms))
	return slices.DeleteFunc(slices.Clone(forms), func(form string) bool {
		drop := seen[form] || strings.TrimSpace(form) == ""
		seen[form] = true
		return drop
	})
}
