// Package calque takes a language application to a new language.
//
// Each function here does what a command does with its defaults, on the same files. For more
// control, use the packages that it calls. Languages are BCP 47 tags, such as "fr" or "fr-CA".
package calque

import (
	"context"
	"errors"

	"calque/corpus"
	"calque/lexicon"
	"calque/model"
	"calque/nlu"
	"calque/nlu/format"
	"calque/port"
	"calque/review"
	"calque/search"
	"calque/search/index"
	"calque/text"
	"calque/translate/engines"
)

// PortJob says what to port. Data, Output and To are required.
type PortJob struct {
	Data, Output string // files, folders or zips, in any format that calque convert reads
	From, To     string // From is en, or the export's own language if it has no English

	Translators                 []string // as for --translator; none picks the pair's OPUS-MT model
	Lexicons                    []string // paths
	Glossary, Ontology, Trusted string   // paths
	// Options has the method and its settings. A Translator in it takes the place of Translators.
	Options port.Options
	Note    func(message string) // if set, gets warnings
}

// Port ports an assistant's examples, or brings an earlier port up to date, as calque port does.
func Port(ctx context.Context, job PortJob) (review.Report, error) {
	if job.Data == "" || job.Output == "" || job.Data == "-" || job.Output == "-" || job.To == "" {
		return review.Report{}, errors.New("a port needs the paths of Data and of Output, and the language To")
	}
	if err := checkTags(&job.From, &job.To); err != nil {
		return review.Report{}, err
	}
	engine := engines.Options{To: job.To, Names: job.Translators, Lexicons: job.Lexicons, Caching: engines.CacheAll, Note: job.Note}
	reports, err := review.Update(ctx, review.Job{
		Source: job.Data, Output: job.Output, From: job.From, To: []string{job.To}, Options: job.Options, Note: job.Note,
		Glossary: job.Glossary, Ontology: job.Ontology, Trusted: job.Trusted,
		Inputs: append(engines.Inputs(job.Translators), job.Lexicons...),
		Engine: func(string) (map[string]string, error) { return engine.Describe() },
		Open: func(ctx context.Context, options *port.Options) (func() error, error) {
			engine.From = options.From
			translator, err := engines.Open(ctx, engine)
			if err != nil {
				return nil, err
			}
			options.Translator = translator
			return translator.Close, nil
		},
	})
	if err != nil {
		return review.Report{}, err
	}
	return reports[0], nil
}

// Parser finds intents and slots. It is safe for concurrent use.
type Parser struct {
	*model.Model
	withValues model.Parser
}

// Train learns a parser from a file of examples, as calque train does. Save keeps it.
func Train(data, lang string) (*Parser, error) {
	if err := checkTags(&lang); err != nil {
		return nil, err
	}
	doc, err := format.Load(data, format.Options{})
	if err != nil {
		return nil, err
	}
	examples, err := doc.Dataset(lang)
	if err != nil {
		return nil, err
	}
	return newParser(model.Train(examples, ""))
}

// LoadParser reads a saved parser, or an SRGS grammar.
func LoadParser(path string) (*Parser, error) { return newParser(model.Load(path)) }

func newParser(m *model.Model, err error) (*Parser, error) {
	if err != nil {
		return nil, err
	}
	withValues, err := m.InContext(model.Context{})
	return &Parser{m, withValues}, err
}

// Parse returns the best parse, with the values of numbers and dates. Its offsets count bytes.
func (p *Parser) Parse(utterance string) (nlu.Utterance, error) {
	parses, err := p.withValues.Parse(utterance, 1)
	if err != nil {
		return nlu.Utterance{}, err
	}
	return parses[0], nil
}

// MineLexicon finds translations in comparable documents, as calque lexicon mine does. Given no
// terms, it finds the domain's own.
func MineLexicon(paths corpus.Paths, terms ...string) ([]lexicon.Pair, error) {
	if err := checkTags(&paths.From, &paths.To); err != nil {
		return nil, err
	}
	c, err := corpus.Load(paths)
	if err != nil {
		return nil, err
	}
	if len(terms) == 0 {
		return lexicon.Mine(c, lexicon.Terms(c, lexicon.DefaultTerms), lexicon.GlossaryOptions())
	}
	return lexicon.Mine(c, terms, lexicon.Options{})
}

// UpdateIndex makes an index of files and folders of documents, or brings it up to date, as calque
// search index does.
func UpdateIndex(dir, lang string, documents ...string) (index.Changes, error) {
	if err := checkTags(&lang); err != nil {
		return index.Changes{}, err
	}
	changes, _, err := index.Update(dir, index.UpdateOptions{Sources: documents, Language: lang})
	return changes, err
}

// OpenIndex returns a searcher for queries in the language from, which its dictionaries have first.
// Close it after use.
func OpenIndex(dir, from string, dictionaries ...string) (*search.Searcher, error) {
	if err := checkTags(&from); err != nil {
		return nil, err
	}
	x, err := index.Open(dir)
	if err != nil {
		return nil, err
	}
	resources, err := search.ReadResources(dictionaries, from, x.Language())
	if err != nil {
		return nil, errors.Join(err, x.Close())
	}
	return search.New(x, search.Options{From: from, Dictionaries: resources})
}

// checkTags gives each language that is set its usual spelling.
func checkTags(tags ...*string) (err error) {
	for _, tag := range tags {
		if *tag != "" && err == nil {
			*tag, err = text.ParseTag(*tag)
		}
	}
	return err
}
