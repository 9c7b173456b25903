// FreeDict publishes each dictionary as TEI and, made from that, in dictd's format. A TEI entry has
// its headwords in form/orth, and its translations in the quotes of cit type="trans" or, in the
// older P4, in tr. Examples and related entries have translations of their own, which are not taken.
// Only the file's name, such as eng-fra.tei, says which way it goes.

package dict

import (
	"encoding/xml"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"calque/internal/files"
	"calque/text"
)

var tei = files.XMLFormat{Name: "TEI", Roots: []string{"TEI", "TEI.2"}, Remedy: "download the dictionary again"}

func (r reader) parseTEI(content string) ([]Entry, error) {
	var (
		entries    []Entry
		headwords  []string
		term       strings.Builder
		entryPlace files.Place
		asideDepth int // the depth of the open element whose terms are not the entry's own, or 0
	)
	err := tei.Walk(r.path, strings.NewReader(content), func(token xml.Token, open []string, place files.Place) error {
		switch token := token.(type) {
		case xml.StartElement:
			switch name, kind := token.Name.Local, files.XMLAttribute(token, "type"); {
			case asideDepth > 0:
			case name == "entry":
				headwords, entryPlace = nil, place
			case name == "cit" && !strings.HasPrefix(kind, "trans"), name == "form" && strings.HasPrefix(kind, "infl"),
				name == "form" && slices.Contains(open, "sense"), name == "re", name == "eg", name == "etym":
				asideDepth = len(open)
			case name == "orth", name == "quote", name == "tr":
				term.Reset()
			}
		case xml.CharData:
			term.Write(token)
		case xml.EndElement:
			switch name := token.Name.Local; {
			case asideDepth == len(open):
				asideDepth = 0
			case asideDepth > 0:
			case name == "orth":
				headwords = append(headwords, term.String())
			case name == "tr", name == "quote" && open[len(open)-1] == "cit":
				entries = appendPairs(entries, headwords, []string{term.String()}, entryPlace)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return r.orientByName(entries)
}

// appendPairs adds every source with every target, where neither is blank.
func appendPairs(entries []Entry, sources, targets []string, place files.Place) []Entry {
	for _, source := range sources {
		for _, target := range targets {
			if entry := (Entry{Source: tidy(source), Target: tidy(target), Weight: 1, Place: place}); entry.Source != "" && entry.Target != "" {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

var freeDictName = regexp.MustCompile(`^(?:freedict-)?([a-z]{3})-([a-z]{3})\.`)

// orientByName turns a dictionary round if its name says that it goes from the target to the source.
func (r reader) orientByName(entries []Entry) ([]Entry, error) {
	file := files.Place{Path: r.path}
	if len(entries) == 0 {
		return nil, file.Errorf("use a bilingual dictionary in FreeDict's layout", "no entries with translations")
	}
	name := freeDictName.FindStringSubmatch(filepath.Base(r.path))
	if name == nil || r.from == "" || r.to == "" {
		return entries, nil
	}
	first, firstErr := language.Parse(name[1])
	second, secondErr := language.Parse(name[2])
	from, to := text.BaseLanguage(r.from), text.BaseLanguage(r.to)
	switch {
	case firstErr != nil || secondErr != nil, first.String() == from && second.String() == to:
	case first.String() == to && second.String() == from:
		for n := range entries {
			entries[n].Source, entries[n].Target = entries[n].Target, entries[n].Source
		}
	default:
		return nil, file.Errorf("check --from and --to, or rename the file", "by its name it goes from %s to %s, not from %s to %s", first, second, r.from, r.to)
	}
	return entries, nil
}
