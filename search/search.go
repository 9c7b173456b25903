// Package search answers queries in one language from documents in another.
//
// Each word of a query becomes a weighted set of synonyms in the documents' language, drawn from
// dictionaries, mined lexicons, spelling and a translator's n-best list. Package index ranks the
// documents against those sets. Query text is only ever words: no character is syntax.
package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"unicode/utf8"

	"calque/internal/files"
	"calque/internal/parallel"
	"calque/search/index"
	"calque/search/trec"
	"calque/text"
	"calque/text/stem"
	"calque/translate"
)

// Model is a way to weigh translations and to rank documents.
type Model string

const (
	// Structured is BM25 over probabilistic structured queries, and the default.
	Structured Model = "structured"
	// Indri is the model of Li et al. (2011): Indri's weighted synonyms, with Dirichlet smoothing.
	Indri Model = "indri"
	// Plain is textbook BM25, with a word's translations as equal synonyms.
	Plain Model = "plain"
)

// Models lists every Model, the default first.
var Models = []Model{Structured, Indri, Plain}

// MaxQuery is the length of the longest query, in characters.
const MaxQuery = 4000

// ErrTooLong is the error for a query past MaxQuery.
var ErrTooLong = fmt.Errorf("the query is longer than the limit of %d characters; shorten it", MaxQuery)

// Options say how queries reach the documents' language.
type Options struct {
	From         string // the language of the queries; "" is that of the index
	Dictionaries []Resource
	Lexicons     []Resource           // mined, so trusted less, and by their weights
	Translator   translate.Translator // into the documents' language, and safe for concurrent use; may be nil
	Model        Model
}

// Results is the answer to one query.
type Results struct {
	Query string `json:"query"`
	Hits  []Hit  `json:"hits"`
	// Note says why there is no hit.
	Note string `json:"note,omitempty"`
	// Unknown lists the words that nothing in the index answers to.
	Unknown []string `json:"unknown,omitempty"`
	// Words explains the search.
	Words []Word `json:"words,omitempty"`
}

// Hit is a document that was found.
type Hit struct {
	ID         string  `json:"id"`
	Title      string  `json:"title,omitempty"`
	Score      float32 `json:"score"`
	Snippet    string  `json:"snippet"`    // plain text, on one line
	Highlights []Range `json:"highlights"` // in order, with no overlap
}

// Range is a part of a snippet, in code points, end exclusive.
type Range struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Word is a word or phrase of the query with what was searched for it.
type Word struct {
	Text         string        `json:"text"`
	Weight       float64       `json:"weight"`
	Translations []Translation `json:"translations"` // best first
}

// Translation is one synonym of a Word.
type Translation struct {
	Text      string   `json:"text"`
	Terms     []string `json:"terms"` // as the index holds them
	Weight    float64  `json:"weight"`
	Documents int      `json:"documents"`
	Origins   []string `json:"origins"` // names of resources, "translator", "as typed" or "spelling"
}

// Searcher is safe for concurrent use. It follows the index as writers change it.
type Searcher struct {
	from, to   string
	model      Model
	vocabulary *vocabulary
	irregular  *stem.Inflections // of the documents' language
	translator translate.Translator

	withoutStopPhrases func(string) string

	swapping sync.RWMutex // guards index
	index    *index.Index
}

// New returns a Searcher, which takes over the index and closes it, even if New fails.
func New(x *index.Index, options Options) (*Searcher, error) {
	s := &Searcher{
		from: cmp.Or(options.From, x.Language()), to: x.Language(), model: cmp.Or(options.Model, Structured),
		translator: options.Translator, index: x,
	}
	if !slices.Contains(Models, s.model) {
		return nil, errors.Join(fmt.Errorf("there is no model %q; choose among %v", s.model, Models), x.Close())
	}
	if s.translator != nil && s.model != Structured {
		return nil, errors.Join(fmt.Errorf("the %s model takes no translator; use the %s model", s.model, Structured), x.Close())
	}
	for _, resource := range slices.Concat(options.Dictionaries, options.Lexicons) {
		if s.crossesLanguages() {
			if err := resource.checkDirection(x); err != nil {
				return nil, errors.Join(err, x.Close())
			}
		}
	}
	s.vocabulary = newVocabulary(s.from, options.Dictionaries, options.Lexicons)
	s.withoutStopPhrases, s.irregular = stopPhrases(s.from), stem.InflectionsOf(s.to)
	return s, nil
}

func (s *Searcher) crossesLanguages() bool {
	return text.BaseLanguage(s.from) != text.BaseLanguage(s.to)
}

// Languages returns the tags of the queries and of the documents.
func (s *Searcher) Languages() (from, to string) { return s.from, s.to }

// Close releases the index, once the searches under way have ended.
func (s *Searcher) Close() error {
	s.swapping.Lock()
	defer s.swapping.Unlock()
	return s.index.Close()
}

// Search returns the k best documents, with their snippets and the explanation.
func (s *Searcher) Search(ctx context.Context, typed string, k int) (_ Results, err error) {
	queries, err := s.prepare(ctx, []string{typed})
	if err != nil {
		return Results{}, err
	}
	s.swapping.RLock()
	defer s.swapping.RUnlock()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer s.explainFault(&err)
	q := queries[0]
	results := Results{Query: typed, Hits: []Hit{}}
	for _, hit := range s.rank(q, k) {
		d := hit.Document()
		snippet, highlights := q.snippet(cmp.Or(afterTitle(d.Text, d.Title), d.Title))
		results.Hits = append(results.Hits, Hit{d.ID, d.Title, hit.Score, snippet, highlights})
	}
	results.Words, results.Unknown = q.explain()
	if len(results.Hits) == 0 && k > 0 {
		results.Note = s.whyNothing(q)
	}
	return results, nil
}

// explainFault keeps a server alive when a mapped file of its index is cut short, as cp does to
// a file that it replaces.
func (s *Searcher) explainFault(err *error) {
	switch cause := recover().(type) {
	case nil:
	case interface{ Addr() uintptr }:
		*err = files.Place{Path: s.index.Folder()}.Errorf("replace an index by moving a folder into its place, not by copying over its files",
			"a file of the index was cut short while in use")
	default:
		panic(cause)
	}
}

func (s *Searcher) whyNothing(q *query) string {
	switch {
	case len(q.tokens) == 0:
		return "the query is empty"
	case s.index.Size() == 0:
		return "the index has no documents"
	case len(q.units) == 0:
		return "the query has only words too common to search for"
	case !s.crossesLanguages():
		return "no document holds a word of the query"
	case len(s.vocabulary.resources) == 0 && s.translator == nil:
		return "no document holds a word of the query, and there is no dictionary, lexicon or translator to translate it"
	}
	return "no word of the query has a translation that a document holds"
}

// Run returns the k best documents for each topic, using every core.
func (s *Searcher) Run(ctx context.Context, topics []trec.Topic, k int) (trec.Run, error) {
	texts := make([]string, len(topics))
	for n, topic := range topics {
		if texts[n] = topic.Text; utf8.RuneCountInString(topic.Text) > MaxQuery {
			return nil, topic.Place.Errorf("", "%v", ErrTooLong)
		}
	}
	queries, err := s.prepare(ctx, texts)
	if err != nil {
		return nil, err
	}
	s.swapping.RLock()
	defer s.swapping.RUnlock()
	run := make(trec.Run, len(topics))
	parallel.For(len(topics), func(_, n int) {
		if ctx.Err() != nil {
			return
		}
		hits := s.rank(queries[n], k)
		run[n], queries[n] = trec.Ranking{Topic: topics[n].ID, Hits: make([]trec.Hit, len(hits))}, nil
		for rank, hit := range hits {
			run[n].Hits[rank] = trec.Hit{ID: hit.ID(), Score: hit.Score}
		}
	})
	return run, ctx.Err()
}

// prepare does what needs no index: it cuts queries into words, and has them translated.
func (s *Searcher) prepare(ctx context.Context, texts []string) ([]*query, error) {
	queries := make([]*query, len(texts))
	for n, typed := range texts {
		if utf8.RuneCountInString(typed) > MaxQuery {
			return nil, ErrTooLong
		}
		queries[n] = s.parse(typed)
	}
	if err := s.translate(ctx, queries); err != nil {
		return nil, err
	}
	return queries, s.refresh()
}

// refresh opens the index again if a writer has changed it.
func (s *Searcher) refresh() error {
	s.swapping.RLock()
	changed := s.index.Changed()
	s.swapping.RUnlock()
	if !changed {
		return nil
	}
	s.swapping.Lock()
	defer s.swapping.Unlock()
	if !s.index.Changed() {
		return nil
	}
	latest, err := index.Open(s.index.Folder())
	if err != nil {
		return err
	}
	if latest.Language() != s.to {
		return errors.Join(fmt.Errorf("the index was in %s and is now in %s; start the search again", s.to, latest.Language()), latest.Close())
	}
	s.index, latest = latest, s.index
	return latest.Close()
}

func (s *Searcher) rank(q *query, k int) []index.Hit {
	q.index = s.index
	switch s.model {
	case Indri:
		return s.rankIndri(q, k)
	case Plain:
		return s.rankPlain(q, k)
	}
	return s.rankStructured(q, k)
}
