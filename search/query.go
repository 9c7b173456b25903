// A query is cut into units, each of which becomes one synonym set: a content word, a phrase that a
// dictionary lists, or a part of a compound.

package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"calque/search/index"
	"calque/text"
	"calque/translate"
)

const (
	asTyped        = "as typed"
	fromSpelling   = "spelling"
	fromTranslator = "translator"
)

// query is the work of one search, on one goroutine.
type query struct {
	text     string // without its stop phrases
	tokens   []text.Token
	forms    []form // by token
	units    []*unit
	whole    []translate.Candidate
	analyzer *index.Analyzer // of the documents' language
	index    *index.Index
}

type unit struct {
	text       string
	form       form
	first, end int         // tokens
	phrase     []*headword // the entries, if the unit is a phrase
	idiom      []*headword // those of a phrase in which it is the only content word
	alone      []translate.Candidate
	share      float64 // how much the unit counts, before its rarity does
	weight     float64
	synonyms   []*synonym
}

type synonym struct {
	text     string
	terms    []string
	postings *index.Postings
	weight   float64
	best     float64 // the greatest piece of evidence
	origins  []string
}

func (s *Searcher) parse(typed string) *query {
	q := &query{text: s.withoutStopPhrases(typed), analyzer: index.NewAnalyzer(s.to)}
	q.tokens = text.Words(q.text)
	for _, token := range q.tokens {
		q.forms = append(q.forms, s.vocabulary.formOf(token.Norm))
	}
	phraseEnd := 0
	var idiom []*headword // a phrase of one content word is more evidence for that word
	for n, token := range q.tokens {
		// Without spaces, only the dictionary says where words are, so every model takes its phrases.
		if n >= phraseEnd && (s.model == Structured || token.Kind == text.Unspaced) {
			if phrase, length := s.vocabulary.longestPhrase(q.forms[n:]); length > 0 {
				phraseEnd = n + length
				if idiom = phrase; s.contentWords(q.tokens[n:phraseEnd]) > 1 || token.Kind == text.Unspaced {
					u := q.addUnit(n, phraseEnd)
					u.phrase, u.form, idiom = phrase, phrase[0].form, nil
				}
			}
		}
		withinWord := n < phraseEnd && token.Kind == text.Unspaced && s.crossesLanguages()
		if !withinWord && !index.IsStop(s.vocabulary.language, q.tokens, n) {
			if u := q.addUnit(n, n+1); n < phraseEnd {
				u.idiom = idiom
			}
		}
	}
	return q
}

func (s *Searcher) contentWords(tokens []text.Token) (count int) {
	for n := range tokens {
		if !index.IsStop(s.vocabulary.language, tokens, n) {
			count++
		}
	}
	return count
}

func (q *query) addUnit(first, end int) *unit {
	u := &unit{text: q.text[q.tokens[first].Start:q.tokens[end-1].End], form: q.forms[first], first: first, end: end, share: 1}
	q.units = append(q.units, u)
	return u
}

// synonym returns the unit's synonym for some terms, new if need be, and notes where it came from.
func (q *query) synonym(u *unit, written string, terms []string, origin string) *synonym {
	found := u.find(terms)
	if found == nil {
		found = &synonym{text: written, terms: terms, postings: q.index.Lookup(terms[0], terms[1:]...)}
		u.synonyms = append(u.synonyms, found)
	}
	if !slices.Contains(found.origins, origin) {
		found.origins = append(found.origins, origin)
	}
	return found
}

// add adds evidence for a synonym, which is shown as its best evidence spells it.
func (q *query) add(u *unit, written string, terms []string, origin string, evidence float64) {
	found := q.synonym(u, written, terms, origin)
	if found.weight += evidence; evidence > found.best {
		found.text, found.best = written, evidence
	}
}

func (u *unit) find(terms []string) *synonym {
	for _, candidate := range u.synonyms {
		if slices.Equal(candidate.terms, terms) {
			return candidate
		}
	}
	return nil
}

// typedTerms returns the terms that a unit would have if it were in the documents' language.
func (q *query) typedTerms(u *unit) []string {
	if u.phrase == nil && q.tokens[u.first].Kind == text.Word && u.form == q.forms[u.first] && !index.IsStop(q.analyzer.Language(), q.tokens, u.first) {
		return []string{q.analyzer.Term(q.tokens[u.first])}
	}
	return q.analyzer.Terms(u.text)
}

// settle drops the synonyms that find nothing, and puts the best first.
func (u *unit) settle() {
	u.synonyms = slices.DeleteFunc(u.synonyms, func(s *synonym) bool { return s.postings.Documents == 0 || s.weight <= 0 })
	slices.SortStableFunc(u.synonyms, func(a, b *synonym) int { return cmp.Compare(b.weight, a.weight) })
}

func (u *unit) set() index.Set {
	set := index.Set{Weight: float32(u.weight), Members: make([]index.Member, len(u.synonyms))}
	for n, s := range u.synonyms {
		set.Members[n] = index.Member{Postings: s.postings, Weight: float32(s.weight)}
	}
	return set
}

// sets returns the set of each unit that has a synonym.
func (q *query) sets() []index.Set {
	var sets []index.Set
	for _, u := range q.units {
		if len(u.synonyms) > 0 && u.weight > 0 {
			sets = append(sets, u.set())
		}
	}
	return sets
}

// rarity is BM25's inverse document frequency, for a weighted count of documents.
func (q *query) rarity(documents float64) float64 {
	size := float64(q.index.Size())
	documents = min(documents, size)
	return math.Log1p((size - documents + 0.5) / (documents + 0.5))
}

func (u *unit) documents() (count float64) {
	for _, s := range u.synonyms {
		count += s.weight * float64(s.postings.Documents)
	}
	return count
}

func (q *query) explain() (words []Word, unknown []string) {
	answered := make([]bool, len(q.tokens))
	for _, u := range q.units {
		word := Word{Text: u.text, Translations: []Translation{}}
		for _, s := range u.synonyms {
			terms := make([]string, len(s.terms))
			for n, term := range s.terms {
				terms[n] = strings.Clone(term)
			}
			word.Weight = u.weight
			word.Translations = append(word.Translations, Translation{strings.Clone(s.text), terms, s.weight, s.postings.Documents, s.origins})
			for n := u.first; n < u.end; n++ {
				answered[n] = true
			}
		}
		words = append(words, word)
	}
	for _, u := range q.units {
		if slices.Contains(answered[u.first:u.end], false) && !slices.Contains(unknown, u.text) && (u.phrase == nil || q.tokens[u.first].Kind == text.Unspaced) {
			unknown = append(unknown, u.text)
		}
	}
	return words, unknown
}
