// A new export needs more than a dataset says: names that the platform accepts, and a type with
// values for every slot. A slot takes the list that names it, or else the platform's built-in type
// of the same kind as its source's, or else a new type. The examples then add their words.

package platform

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"calque/nlu"
	"calque/nlu/format/adapter"
	"calque/text"
)

// NameRule turns a name into one that a platform accepts, and leaves a valid one as it is.
type NameRule func(name string) string

// AnyName accepts every name.
func AnyName(name string) string { return name }

// Names returns the rule that puts _ for what the pattern matches, and cuts to limit characters.
// A name that needs changing first loses its accents.
func Names(forbidden string, limit int) NameRule {
	pattern := regexp.MustCompile(forbidden)
	return func(name string) string {
		if pattern.MatchString(name) {
			name = norm.NFC.String(strings.Map(func(r rune) rune {
				if unicode.Is(unicode.Mn, r) {
					return -1
				}
				return r
			}, norm.NFD.String(name)))
			name = strings.Trim(pattern.ReplaceAllString(name, "_"), "_")
		}
		runes := []rune(name)
		return cmp.Or(string(runes[:min(len(runes), limit)]), "unnamed")
	}
}

// Design is what a platform asks of a new export.
type Design struct {
	Platform           string // as builtin.txt names it
	Intent, Slot, Type NameRule
	Roles              bool // whether slots have them; if not, a role joins its slot's name
	Patterns           bool // whether it can write a slot without words
	// Learns means that a slot needs no list, so that only canonical values make one.
	Learns bool
}

// Plan is a dataset made ready for a platform. Its Lists are the types to write.
type Plan struct {
	*nlu.Dataset
	Intents []string
	Slots   []string
	SlotsOf map[string][]string // by intent
	Types   map[string]string   // by slot; none if the platform learns the slot
	Repeats map[[2]string]bool  // by intent and slot: whether one example has it twice
	BuiltIn map[string]bool     // by type
	Losses  []adapter.Loss
}

// TypeOf is the plan's TypeOf.
func (p *Plan) TypeOf(_, slot string) string { return p.Types[slot] }

// namer gives distinct names to distinct things, even where letter case does not count.
type namer struct {
	rule   NameRule
	given  map[string]string
	taken  map[string]bool
	losses *[]adapter.Loss
}

func (p *Plan) namer(rule NameRule) *namer {
	return &namer{rule, map[string]string{}, map[string]bool{}, &p.Losses}
}

func (n *namer) name(old string) (name string, isNew bool) {
	if name, found := n.given[old]; found {
		return name, false
	}
	name = n.rule(old)
	for i := 0; n.taken[strings.ToLower(name)]; i++ {
		suffix := strings.Map(func(r rune) rune { return r - '0' + 'b' }, strconv.Itoa(i)) // some platforms refuse digits
		base := []rune(n.rule(old))
		if name = string(base) + "_" + suffix; n.rule(name) != name {
			name = string(base[:max(len(base)-len(suffix), 0)]) + suffix
		}
	}
	if name != old {
		*n.losses = append(*n.losses, Note(old+" → "+name, Renamed)...)
	}
	n.given[old], n.taken[strings.ToLower(name)] = name, true
	return name, true
}

// Plan renames the intents and slots of data, which it takes over, and gives each slot a type.
func (d Design) Plan(data *nlu.Dataset) *Plan {
	p := &Plan{Dataset: data, SlotsOf: map[string][]string{}, Types: map[string]string{}, Repeats: map[[2]string]bool{}, BuiltIn: map[string]bool{}}
	labels := d.rename(p)
	d.makeTypes(p, labels)
	for _, prompt := range data.Prompts {
		p.Losses = append(p.Losses, Note(prompt.ID, "prompts and responses are dropped, since a dataset does not say when they are spoken")...)
	}
	data.Prompts = nil
	return p
}

// rename returns the old label of each slot.
func (d Design) rename(p *Plan) map[string]string {
	intents, slots := p.namer(d.Intent), p.namer(func(slot string) string {
		if label, role, _ := strings.Cut(slot, "\x00"); role != "" {
			slot = label + "_" + role
		}
		return d.Slot(slot)
	})
	labels, lastUse := map[string]string{}, map[[2]string]*nlu.Utterance{}
	for i := range p.Utterances {
		u := &p.Utterances[i]
		if u.Intent == "" {
			u.Intent, p.Losses = "Default", append(p.Losses, adapter.Changed(*u, "an example without an intent gets the intent Default"))
		}
		if u.Pattern && !d.Patterns {
			u.Pattern, p.Losses = false, append(p.Losses, adapter.Changed(*u, "a slot without words is filled with a stand-in value"))
		}
		var isNew bool
		if u.Intent, isNew = intents.name(u.Intent); isNew {
			p.Intents = append(p.Intents, u.Intent)
		}
		for s := range nlu.Walk(u.Spans) {
			label := s.Label
			if s.Role != "" && !d.Roles {
				s.Label, s.Role = label+"\x00"+s.Role, ""
				p.Losses = append(p.Losses, adapter.Changed(*u, "a role becomes part of its slot's name"))
			}
			if s.Label, isNew = slots.name(s.Label); isNew {
				p.Slots, labels[s.Label] = append(p.Slots, s.Label), label
			}
			pair := [2]string{u.Intent, s.Label}
			if lastUse[pair] == nil {
				p.SlotsOf[u.Intent] = append(p.SlotsOf[u.Intent], s.Label)
			}
			p.Repeats[pair], lastUse[pair] = p.Repeats[pair] || lastUse[pair] == u, u
		}
	}
	for i := range p.Losses {
		p.Losses[i].ID = strings.ReplaceAll(p.Losses[i].ID, "\x00", ":")
	}
	return labels
}

func (d Design) makeTypes(p *Plan, labels map[string]string) {
	names, types := p.namer(d.Type), map[string]*values{}
	var order []*values
	typeNamed := func(old string) *values {
		name, isNew := names.name(old)
		if isNew {
			types[name] = index(nlu.List{Name: name})
			order = append(order, types[name])
		}
		return types[name]
	}
	typeOfLabel, shared := map[string]string{}, index(nlu.List{})
	for _, list := range p.Lists {
		switch {
		case list.StandIn:
		case len(list.Labels) == 0 && slices.ContainsFunc(list.Entries, func(e nlu.Entry) bool { return e.Value != "" }):
			p.Losses = append(p.Losses, shared.merge(list)...)
		default:
			v := typeNamed(list.Name)
			p.Losses = append(p.Losses, v.merge(list)...)
			for _, label := range list.Labels {
				typeOfLabel[label] = cmp.Or(typeOfLabel[label], v.Name)
			}
		}
	}
	for _, list := range p.Lists {
		for _, label := range list.Labels {
			if name := kindOf(list.Name).builtIn(d.Platform); list.StandIn && name != "" && typeOfLabel[label] == "" {
				typeOfLabel[label], p.BuiltIn[name] = name, true
			}
		}
	}
	placed := map[string]bool{}
	for _, u := range p.Utterances {
		for s := range nlu.Walk(u.Spans) {
			label, words := labels[s.Label], u.Verbatim(*s)
			value := cmp.Or(s.Value, shared.meaning[text.Normalize(words)])
			if value == "" && shared.has(words) {
				value = words
			}
			if typeOfLabel[label] == "" && (value != "" || !d.Learns) {
				typeOfLabel[label] = typeNamed(label).Name
			}
			v := types[typeOfLabel[label]]
			switch {
			case v == nil && value != "" && value != words:
				p.Losses = append(p.Losses, adapter.Changed(u, "a built-in type gives its own canonical values"))
			case v == nil || value == "" && d.Learns:
			case !v.add(cmp.Or(value, words), words) && value != "":
				p.Losses = append(p.Losses, adapter.Changed(u, clashReason))
			case shared.has(value) && !placed[v.Name+"\x00"+value]:
				placed[v.Name+"\x00"+value], placed[value] = true, true
				p.Losses = append(p.Losses, v.merge(nlu.List{Entries: []nlu.Entry{shared.Entries[shared.position[value]]}})...)
			}
			s.Value = ""
		}
	}
	for _, entry := range shared.Entries {
		if !placed[entry.Value] {
			v := typeNamed("synonyms")
			v.merge(nlu.List{Entries: []nlu.Entry{entry}})
		}
	}
	for _, slot := range p.Slots {
		if name := typeOfLabel[labels[slot]]; name != "" {
			p.Types[slot] = name
		}
		if v := types[p.Types[slot]]; v != nil {
			v.Labels = append(v.Labels, slot)
		}
	}
	p.Lists = nil
	for _, v := range order {
		p.Lists = append(p.Lists, v.List)
	}
}
