// Package format reads and writes datasets in every format that Calque knows.
//
// Load gives a Document, and its Dataset method one language of it. NewOutput checks a
// destination, which then takes a port of a Document, or any Dataset.
//
// Each format is a package beneath this one that fills in an adapter.Format, and a with_ file
// here that registers it.
package format

import (
	"fmt"
	"slices"
	"strings"

	"calque/internal/files"
	"calque/nlu/format/adapter"
)

type (
	// Format describes one file format.
	Format = adapter.Format
	// Holds says what a format can express.
	Holds = adapter.Holds
	// Loss is something that a writer could not hold.
	Loss = adapter.Loss
)

// formats is sorted by name.
var formats []*Format

func register(added ...*Format) {
	formats = append(formats, added...)
	slices.SortFunc(formats, func(a, b *Format) int { return strings.Compare(a.Name, b.Name) })
}

// Names returns the names of all formats, sorted.
func Names() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.Name
	}
	return names
}

// Named returns the format of that name.
func Named(name string) (*Format, error) {
	if i := slices.Index(Names(), strings.ToLower(name)); i >= 0 {
		return formats[i], nil
	}
	return nil, fmt.Errorf("there is no format %q; use one of %s", name, strings.Join(Names(), ", "))
}

func detect(tree *adapter.Tree) (*Format, error) {
	for _, loose := range []bool{false, true} {
		for _, f := range formats {
			if f.Loose == loose && f.Detect(tree) {
				return f, nil
			}
		}
	}
	place := files.Place{Path: tree.Path}
	if name, lone := tree.Lone(); lone {
		content, err := tree.Text(name)
		if err != nil {
			return nil, err
		}
		if strings.ContainsRune(content, 0) {
			return nil, place.Errorf("save it as text in UTF-8", "holds NUL bytes")
		}
		if strings.TrimSpace(content) == "" {
			return nil, place.Errorf("name a file with examples", "is empty")
		}
	}
	return nil, place.Errorf("Calque reads "+strings.Join(Names(), ", "), "not in a known format")
}
