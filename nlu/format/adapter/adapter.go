// Package adapter is what a file format implements, and the helpers that formats share.
//
// A format is a few plain functions over a Tree of files. They keep no state: package format
// detects, picks the language, fills in IDs, checks spans and writes to disk.
package adapter

import (
	"cmp"

	"calque/nlu"
)

// Format describes one file format.
type Format struct {
	Name       string   // as --format takes it: dialogflow-es
	Extensions []string // endings of an output's name that mean this format: .yml
	Layout     Layout
	Holds      Holds

	// Detect reports whether the content is in this format, even if it is damaged further on.
	Detect func(tree *Tree) bool
	// Loose marks a Detect that accepts much, and so is asked after the others.
	Loose bool

	// Languages returns the export's BCP 47 tags, its default first. It is nil, or returns none,
	// when the files do not say.
	Languages func(tree *Tree) ([]string, error)

	// Read returns one of the Languages, or everything when lang is "". Each utterance needs a
	// Place. One without an ID gets one from its content; a repeated ID gets a suffix.
	Read func(tree *Tree, lang string) (*nlu.Dataset, error)

	// Port edits tree, a private copy, so that it holds ported: beside the other languages, or in
	// place of source if it holds only one. What tree has in ported.Lang already is kept. Source is
	// what Read gave, in its order and with the final IDs. When Port is nil, Create is used.
	Port func(tree *Tree, source, ported *nlu.Dataset) ([]Loss, error)

	// Create makes an export from nothing. Data has a Lang, and has been cut down to Holds.
	// A format that is only read leaves it nil.
	Create func(data *nlu.Dataset) (*Tree, []Loss, error)

	// Twin names a format that is another spelling of this one, from which FromTwin rewrites a
	// private copy of an export without going through a dataset.
	Twin     string
	FromTwin func(tree *Tree) error
}

// Layout says how many files an export has.
type Layout uint8

const (
	OneFile      Layout = iota
	Folder              // or a zip of it
	FileOrFolder        // a lone file then holds one language
)

// Holds says what a format can express.
type Holds struct {
	Languages bool // several in one export
	Intents   bool
	Nested    bool // spans inside spans
	Stacked   bool // several labels on the very same words, even if not Nested
	InWord    bool // a span that starts or ends inside a word
	Values    bool // a span's canonical value, on the span or through a list
	Roles     bool
	Groups    bool
	Words     bool // the words under a span; a format of patterns has only the slot
	Lists     bool
	Regexes   bool
	Prompts   bool
	Extra     bool // any field that Calque passes through
}

// Loss is something that a writer could not hold.
type Loss struct {
	// ID is an example's source ID (its own if it has no source), a prompt's ID or a list's name.
	ID string
	// Reason reads the same for all losses of one kind, so that they can be counted together.
	Reason string
	// LeftOut means that a whole example is missing from the output, not just a detail.
	LeftOut bool
}

// LeftOut returns the loss of a whole example.
func LeftOut(u nlu.Utterance, reason string) Loss { return Loss{cmp.Or(u.Source, u.ID), reason, true} }

// Changed returns the loss of a detail of an example.
func Changed(u nlu.Utterance, reason string) Loss { return Loss{cmp.Or(u.Source, u.ID), reason, false} }

// Repeated is the reason for leaving out an example that the output holds already.
const Repeated = "it repeats another example"

// Distinct keeps the first of the examples that share a key, for platforms that refuse duplicates.
func Distinct(utterances []nlu.Utterance, key func(nlu.Utterance) string) (kept []nlu.Utterance, losses []Loss) {
	seen := map[string]bool{}
	for _, u := range utterances {
		if k := key(u); seen[k] {
			losses = append(losses, LeftOut(u, Repeated))
		} else {
			seen[k], kept = true, append(kept, u)
		}
	}
	return kept, losses
}

// GroupBy returns the keys of the examples in order of first use, and the examples of each.
func GroupBy(utterances []nlu.Utterance, key func(nlu.Utterance) string) (keys []string, groups map[string][]nlu.Utterance) {
	groups = map[string][]nlu.Utterance{}
	for _, u := range utterances {
		k := key(u)
		if groups[k] == nil {
			keys = append(keys, k)
		}
		groups[k] = append(groups[k], u)
	}
	return keys, groups
}

// Intent is a key for GroupBy.
func Intent(u nlu.Utterance) string { return u.Intent }

// Source is a key for GroupBy.
func Source(u nlu.Utterance) string { return u.Source }
