// A TBX termbase (ISO 30042) holds concepts: termEntry in its 2008 edition, conceptEntry in 2019's.
// Each has a langSet or langSec for each language, with its terms. Every source term of a concept is
// paired with every target term, the preferred ones first, and none with a deprecated one.

package dict

import (
	"encoding/xml"
	"slices"
	"strings"

	"calque/internal/files"
	"calque/text"
)

var tbx = files.XMLFormat{Name: "TBX", Roots: []string{"tbx", "martif", "TBX"}, Remedy: "export the termbase again as TBX"}

type concept struct {
	terms []term
	place files.Place
}

type term struct {
	language, text, status string
	example, score         string
}

func (r reader) parseTBX(content string) ([]Entry, error) {
	concepts, languages, err := r.readConcepts(content)
	if err != nil {
		return nil, err
	}
	file := files.Place{Path: r.path}
	if len(languages) < 2 {
		return nil, file.Errorf("export the termbase with both languages", "no concept has a translation")
	}
	header := row{languages, file}
	headings := make([]heading, len(languages))
	for n, tag := range languages {
		headings[n].language = tag
	}
	chosen, err := r.chooseLanguages(header, headings, languages, columns{})
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, c := range concepts {
		var sources, preferred, admitted []term
		for _, t := range c.terms {
			switch {
			case t.language == languages[chosen.source]:
				sources = append(sources, t)
			case t.language != languages[chosen.target], isDeprecated(t.status):
			case strings.HasPrefix(t.status, "preferred"):
				preferred = append(preferred, t)
			default:
				admitted = append(admitted, t)
			}
		}
		for _, source := range sources {
			for _, target := range slices.Concat(preferred, admitted) {
				entry := Entry{source.text, target.text, 1, c.place, source.example, target.example}
				if weight, err := parseWeight(target.score, c.place); err == nil {
					entry.Weight = weight
				}
				if entry.Source != "" && entry.Target != "" {
					entries = append(entries, entry)
				}
			}
		}
	}
	if len(entries) == 0 {
		return nil, file.Errorf("export the termbase with both languages", "no concept has terms in both %s and %s", languages[chosen.source], languages[chosen.target])
	}
	return entries, nil
}

func isDeprecated(status string) bool {
	return slices.ContainsFunc([]string{"deprecated", "superseded", "notrecommended", "obsolete", "forbidden"},
		func(word string) bool { return strings.HasPrefix(status, word) })
}

// readConcepts also returns the languages, in the order of their first use.
func (r reader) readConcepts(content string) (concepts []concept, languages []string, err error) {
	var language, noteType string
	var chars strings.Builder
	err = tbx.Walk(r.path, strings.NewReader(content), func(token xml.Token, _ []string, place files.Place) error {
		switch token := token.(type) {
		case xml.StartElement:
			switch token.Name.Local {
			case "termEntry", "conceptEntry":
				concepts = append(concepts, concept{place: place})
			case "langSet", "langSec":
				var err error
				if language, err = text.ParseTag(files.XMLAttribute(token, "lang")); err != nil {
					return place.Errorf("give it a tag such as fr-CA", "<%s> has no valid xml:lang", token.Name.Local)
				}
				if !slices.Contains(languages, language) {
					languages = append(languages, language)
				}
			case "term", "termNote", "descrip", "note", "administrativeStatus", "termStatus":
				noteType = files.XMLAttribute(token, "type")
				chars.Reset()
			}
		case xml.CharData:
			chars.Write(token)
		case xml.EndElement:
			if len(concepts) == 0 {
				break
			}
			switch c, name := &concepts[len(concepts)-1], token.Name.Local; {
			case name == "term":
				c.terms = append(c.terms, term{language: language, text: tidy(chars.String())})
			case len(c.terms) == 0 || c.terms[len(c.terms)-1].language != language:
			case name == "descrip" && noteType == "context":
				c.terms[len(c.terms)-1].example = tidy(chars.String())
			case name == "note":
				if score, found := strings.CutPrefix(tidy(chars.String()), "score: "); found {
					c.terms[len(c.terms)-1].score = score
				}
			case name == "administrativeStatus", name == "termStatus",
				name == "termNote" && (noteType == "administrativeStatus" || noteType == "normativeAuthorization"):
				c.terms[len(c.terms)-1].status = strings.ToLower(tidy(chars.String()))
			}
		}
		return nil
	})
	return concepts, languages, err
}
