package port

import (
	"calque/dict"
	"calque/text"
	"calque/translate"
)

// glossary holds the terms whose translation the user has fixed.
type glossary struct {
	translations map[string]string // by the text.Key of the term
	longest      int               // in words
}

func newGlossary(entries []dict.Entry) glossary {
	g := glossary{translations: map[string]string{}}
	for _, entry := range entries {
		words := text.Words(entry.Source)
		if _, listed := g.translations[text.Join(words)]; !listed && len(words) > 0 {
			g.translations[text.Join(words)], g.longest = entry.Target, max(g.longest, len(words))
		}
	}
	return g
}

// find returns the places of the terms in s, the longest at each place, and their translations.
func (g glossary) find(s string) (ranges []translate.Range, translations []string) {
	if g.longest == 0 {
		return nil, nil
	}
	words := text.Words(s)
	for first := 0; first < len(words); first++ {
		for end := min(first+g.longest, len(words)); end > first; end-- {
			if translation, listed := g.translations[text.Join(words[first:end])]; listed {
				ranges = append(ranges, translate.Range{Start: words[first].Start, End: words[end-1].End})
				translations, first = append(translations, translation), end-1
				break
			}
		}
	}
	return ranges, translations
}
