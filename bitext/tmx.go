// A TMX file holds translation units (tu), each with a variant (tuv) for each language, whose text
// is in a seg. Within a seg, bpt, ept, it, ph and ut wrap the original document's markup, which is
// dropped; a ph stands for something between words, such as a line break, so it leaves a space.
// Any other element, such as hi, wraps text.

package bitext

import (
	"encoding/xml"
	"io"
	"maps"
	"slices"
	"strings"

	"calque/internal/files"
	"calque/text"
)

type unit struct {
	variants []variant
	place    files.Place
}

type variant struct {
	language string
	text     []byte
}

func scanTMX(name string, source io.Reader, from, to string, visit func(Pair) error) ([]string, error) {
	var partial oddity
	emit := func(u unit) error {
		pair := Pair{u.text(from, to), u.text(to, from), u.place}
		partial.addIf(pair.Source == "" || pair.Target == "", u.place)
		return visit(pair)
	}
	var held []unit // until the whole file has shown which language is the target
	seen, count := map[string]bool{}, 0
	err := scanUnits(name, source, func(u unit) error {
		for _, v := range u.variants {
			seen[v.language] = true
		}
		if count++; to == "" {
			held = append(held, u)
			return nil
		}
		return emit(u)
	})
	if err != nil || count == 0 {
		return nil, err
	}
	if to, err = checkLanguages(files.Place{Path: name}, seen, from, to); err != nil {
		return nil, err
	}
	for _, u := range held {
		if err := emit(u); err != nil {
			return nil, err
		}
	}
	return partial.appendNote(nil, "the unit lacks text in "+from+" or in "+to), nil
}

// fit is how well a variant's language serves the wanted one; 0 if it serves the other side better.
func fit(language, wanted, other string) int {
	if fit := text.TagFit(wanted, language); fit >= text.TagFit(other, language) {
		return fit
	}
	return 0
}

// text returns the first variant among those that best fit the wanted language.
func (u unit) text(wanted, other string) string {
	var best variant
	for _, v := range u.variants {
		if fit(v.language, wanted, other) > fit(best.language, wanted, other) {
			best = v
		}
	}
	return strings.Join(strings.FieldsFunc(string(best.text), func(r rune) bool { return r <= ' ' }), " ")
}

// checkLanguages makes sure that the file has both languages, and returns the target's tag.
func checkLanguages(file files.Place, seen map[string]bool, from, to string) (string, error) {
	languages := slices.Sorted(maps.Keys(seen))
	list := strings.Join(languages, ", ")
	others := slices.DeleteFunc(slices.Clone(languages), func(tag string) bool { return fit(tag, from, to) > 0 })
	switch {
	case len(others) == len(languages):
		return "", file.Errorf("choose the source language with --from", "no text in %s; the languages are: %s", from, list)
	case to == "" && len(others) == 1:
		return others[0], nil
	case to == "":
		return "", file.Errorf("choose the target language with --to", "the languages are: %s", list)
	case !slices.ContainsFunc(others, func(tag string) bool { return fit(tag, to, from) > 0 }):
		return "", file.Errorf("choose the target language with --to", "no text in %s; the languages are: %s", to, list)
	}
	return to, nil
}

var tmx = files.XMLFormat{Name: "TMX", Roots: []string{"tmx"}, Remedy: "export the memory again as TMX"}

func scanUnits(name string, source io.Reader, visit func(unit) error) error {
	var u unit
	var current *variant
	return tmx.Walk(name, source, func(token xml.Token, open []string, place files.Place) error {
		inText := len(open) >= 5 && open[4] == "seg" && current != nil && !slices.ContainsFunc(open[5:], wrapsMarkup)
		switch token := token.(type) {
		case xml.StartElement:
			switch element, depth := token.Name.Local, len(open); {
			case element == "tu" && depth != 2, element == "tuv" && (depth != 3 || open[2] != "tu"):
				return place.Errorf(tmx.Remedy, "<%s> is not at its place in <tmx><body><tu><tuv>", element)
			case element == "tu":
				u = unit{place: place}
			case element == "tuv":
				// TMX 1.1 has lang, and later versions have xml:lang.
				language := files.XMLAttribute(token, "lang")
				if language == "" {
					return place.Errorf(tmx.Remedy, "<tuv> has no xml:lang")
				}
				u.variants = append(u.variants, variant{language: usualSpelling(language)})
				current = &u.variants[len(u.variants)-1]
			case element == "ph" && inText:
				current.text = append(current.text, ' ')
			}
		case xml.EndElement:
			switch token.Name.Local {
			case "tuv":
				current = nil
			case "tu":
				return visit(u)
			}
		case xml.CharData:
			if inText {
				current.text = append(current.text, token...)
			}
		}
		return nil
	})
}

func wrapsMarkup(element string) bool {
	return element == "bpt" || element == "ept" || element == "it" || element == "ph" || element == "ut"
}

// usualSpelling gives EN-us and en_US one form. A tool's private tag stays as it is.
func usualSpelling(tag string) string {
	if usual, err := text.ParseTag(tag); err == nil {
		return usual
	}
	return tag
}
