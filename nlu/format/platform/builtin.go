package platform

import (
	"cmp"
	_ "embed"
	"strings"
	"sync"
	"unicode"

	"calque/text"
)

//go:embed builtin.txt
var builtinTable string

// kind is a family of built-in types: its rows of builtin.txt, by their first word.
type kind map[string]string

// kinds holds each kind under the simple names of its types.
var kinds = sync.OnceValue(func() map[string]kind {
	byName := map[string]kind{}
	var current kind
	for line := range strings.Lines(builtinTable) {
		switch key, rest, _ := strings.Cut(strings.TrimSpace(line), " "); key {
		case "", "#":
		case "kind":
			current = kind{}
			for name := range strings.FieldsSeq(rest) {
				byName[name] = current
			}
		default:
			current[key] = rest
		}
	}
	return byName
})

// kindOf knows a type by its name without the platform's prefix: geocity for sys.geo-city.
func kindOf(typeName string) kind {
	simple := strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, typeName[strings.LastIndexAny(typeName, "./")+1:])
	if k := kinds()[simple]; k != nil {
		return k
	}
	return kinds()["unknown"]
}

func (k kind) valuesIn(lang string) []string {
	return strings.Split(cmp.Or(k[text.BaseLanguage(lang)], k["en"]), ", ")
}

// builtIn returns the platform's own type of this kind, or "".
func (k kind) builtIn(platform string) string {
	for pair := range strings.FieldsSeq(k["types"]) {
		if name, found := strings.CutPrefix(pair, platform+"="); found {
			return name
		}
	}
	return ""
}
