package review

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"calque/internal/files"
	"calque/nlu"
	"calque/nlu/format"
	"calque/text"
)

// Review is one language of a port, or a mined glossary. It is safe for concurrent use, and sees
// what other processes decide and port. It holds nothing open, so there is nothing to close.
type Review struct {
	mu sync.Mutex
	*ledger
	*queue
	output string
	reload func() (*ledger, error)
	words  *wordList // for a glossary
}

// errStale is why the output cannot be written from a review.
var errStale = errors.New("the decisions are saved; run calque port, which will write them")

// Languages returns the languages for which an output has a record.
func Languages(output string) (languages []string, err error) {
	for _, stem := range stemsOf(output) {
		_, lang, isShared := strings.Cut(strings.TrimPrefix(stem, filepath.Clean(output)), "@")
		if !isShared {
			l, err := load(output, stem)
			if err != nil || l == nil {
				return nil, err
			}
			lang = l.To
		}
		languages = append(languages, lang)
	}
	return languages, nil
}

// Open starts the review of a port's output. lang may be empty if the output holds one language.
// What was edited by hand in the output becomes decisions.
func Open(output, lang string) (*Review, error) {
	place, stems := files.Place{Path: output}, stemsOf(output)
	if wanted := stemOf(output, lang, true); slices.Contains(stems, wanted) {
		stems = []string{wanted}
	}
	if len(stems) > 1 {
		languages, _ := Languages(output)
		return nil, place.Errorf("pick one of "+strings.Join(languages, ", "), "holds several languages")
	}
	r := &Review{output: output, reload: func() (l *ledger, err error) {
		if len(stems) > 0 {
			l, err = load(output, stems[0])
		}
		if l == nil && err == nil {
			err = place.Errorf("name the output of calque port, which writes one", "has no %s beside it", filepath.Base(output)+recordSuffix)
		}
		return l, err
	}}
	if err := r.refresh(); err != nil {
		return nil, err
	}
	if lang != "" && r.To != lang && text.BaseLanguage(r.To) != lang {
		return nil, place.Errorf("name that language, or another output", "is a port to %s, not to %s", r.To, lang)
	}
	if disk, _ := readOutput(output); disk != nil && !disk.has(r.lines) {
		if _, err := r.writePort(true); err != nil && !errors.Is(err, errStale) {
			return nil, err
		}
	}
	return r, nil
}

// refresh reads the files again if another process changed them.
func (r *Review) refresh() error {
	if r.ledger != nil && r.seen == glance(r.stem) {
		return nil
	}
	l, err := r.reload()
	if err == nil {
		r.ledger, r.queue = l, newQueue(l.items)
	}
	return err
}

// view runs a function that only reads.
func view[T any](r *Review, read func() (T, error)) (result T, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.refresh(); err != nil {
		return result, err
	}
	return read()
}

// alter runs a function that writes, with other processes kept out.
func alter[T any](r *Review, write func() (T, error)) (result T, err error) {
	unlock, err := lock(r.output)
	if err != nil {
		return result, err
	}
	defer unlock()
	return view(r, write)
}

// Info describes the review.
func (r *Review) Info() Info {
	r.mu.Lock()
	defer r.mu.Unlock()
	return Info{
		From: r.From, To: r.To, Output: r.output, Decisions: r.log.path, IsGlossary: r.words != nil,
		Intents: append([]string{}, slices.Sorted(maps.Keys(r.intents))...), Slots: append([]string{}, slices.Sorted(maps.Keys(r.slots))...),
	}
}

// Progress says how much is done.
func (r *Review) Progress() (Progress, error) {
	return view(r, func() (Progress, error) { return r.progress(), nil })
}

// Dataset returns the port with the decisions applied.
func (r *Review) Dataset() (*nlu.Dataset, error) {
	before, err := view(r, func() (*ledger, error) { return r.ledger, nil })
	if err != nil {
		return nil, err
	}
	// A large source takes seconds to read, for which decisions should not wait. If it has moved on,
	// the record is enough.
	_, source, _ := before.readSource()
	return view(r, func() (*nlu.Dataset, error) {
		if r.ledger != before {
			source = nil
		}
		data, _ := r.dataset(source)
		return data, nil
	})
}

// readSource returns what the record was made from, and fails if that has changed. It uses
// nothing that a decision alters.
func (l *ledger) readSource() (*format.Document, *nlu.Dataset, error) {
	if l.Source == "" {
		return nil, nil, fmt.Errorf("the port's source was not a file: %w", errStale)
	}
	path := filepath.Join(filepath.Dir(l.stem), filepath.FromSlash(l.Source))
	doc, err := format.Load(path, format.Options{})
	if err != nil {
		return nil, nil, fmt.Errorf("%v: %w", err, errStale)
	}
	data, err := doc.Dataset(l.From)
	if err != nil || !l.describes(data) {
		return nil, nil, fmt.Errorf("%s has changed since it was ported: %w", path, errStale)
	}
	return doc, data, nil
}

// WriteOutput writes the reviewed port in the user's format, and returns what they should be told.
func (r *Review) WriteOutput() (notes []string, err error) {
	if r.words != nil {
		return alter(r, func() ([]string, error) { return r.words.write(r.ledger, r.output) })
	}
	return r.writePort(false)
}

// writePort writes the output, or if onlyIfEdited, does so only when that brings new decisions.
func (r *Review) writePort(onlyIfEdited bool) ([]string, error) {
	return alter(r, func() ([]string, error) {
		doc, source, err := r.readSource()
		if err != nil {
			return nil, err
		}
		output, err := format.NewOutput(r.output, r.Format, doc)
		if err != nil {
			return nil, err
		}
		p, err := newPublication(output, source)
		if err != nil {
			return nil, unreadable(err)
		}
		handEdits := 0
		for _, stem := range stemsOf(r.output) {
			l := r.ledger
			if stem != r.stem {
				if l, err = load(r.output, stem); err != nil {
					return nil, err
				}
				if l == nil || !l.describes(source) {
					return nil, fmt.Errorf("%s is out of date: %w", stem+recordSuffix, errStale)
				}
			}
			edits, err := p.harvest(l)
			if err != nil {
				return nil, err
			}
			p.ledgers, handEdits = append(p.ledgers, l), handEdits+edits
		}
		slices.SortStableFunc(p.ledgers, func(a, b *ledger) int { return a.Position - b.Position })
		if onlyIfEdited && handEdits == 0 {
			return nil, nil
		}
		if err := p.publish(); err != nil {
			r.seen = "" // the marks in memory describe an output that was not written
			return nil, err
		}
		for _, loss := range p.losses[slices.Index(p.ledgers, r.ledger)] {
			if it := r.byID[loss.ID]; loss.LeftOut && it != nil && it.isOwn && len(it.Written) == 0 {
				p.notes = append(p.notes, fmt.Sprintf("The correction of %q is not in the output, because %s.", it.source.Text, loss.Reason))
			}
		}
		return p.notes, nil
	})
}
