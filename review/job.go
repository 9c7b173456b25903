package review

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"calque/dict"
	"calque/internal/files"
	"calque/model"
	"calque/nlu"
	"calque/nlu/format"
	"calque/port"
	"calque/text"
	"calque/text/morph"
)

// Job is a port of a file, a folder or a zip. In paths, {lang} stands for each target.
type Job struct {
	Source string // "-" is Stdin
	// Output "" or "-" is Stdout. That, or a device, gets a plain port with no record.
	Output string
	Format string   // the output's; by default that of its extension, or else the source's
	From   string   // by default en, or the export's own language if it has no English
	To     []string // BCP 47 tags

	Glossary, Ontology, Trusted string // paths
	// Options has the method and its settings. The job fills in the languages, and what the paths hold.
	Options port.Options
	// Open gives options a Translator for its pair, if there is anything to translate and it has none.
	Open func(ctx context.Context, options *port.Options) (release func() error, err error)
	// Engine describes what Open would open, as in translator: t5-small. If that changes, all is
	// translated again. It goes into the record, so it should hold no path and no secret. It may be nil.
	Engine func(lang string) (map[string]string, error)
	// Inputs are other files that the output must not replace.
	Inputs []string
	// Fresh starts again. Decisions, and an output that was edited, move to a backup folder.
	Fresh bool

	Stdin    io.Reader
	Stdout   io.Writer
	Progress func(lang, stage string, done, total int)
	Note     func(message string) // gets warnings, before the work starts
}

// UsageError is a Job that is wrong in itself, whatever its files hold.
type UsageError struct{ error }

func usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// ForLanguage returns a path with a target language in place of {lang}.
func ForLanguage(path, lang string) string { return strings.ReplaceAll(path, "{lang}", lang) }

// ReadSource returns the data to port. If from is "", it is en, or else the export's first language.
func ReadSource(doc *format.Document, path, from string) (data *nlu.Dataset, lang string, err error) {
	if lang = from; from == "" {
		if _, found := doc.Language("en"); found || len(doc.Languages()) == 0 {
			lang = "en"
		} else {
			lang = doc.Languages()[0]
		}
	}
	if data, err = doc.Dataset(lang); err == nil && len(data.Utterances)+len(data.Lists)+len(data.Prompts) == 0 {
		err = fmt.Errorf("%s holds no examples, lists or prompts; check that it is the assistant's training data", path)
	}
	return data, lang, err
}

// ReadGlossary reads the terms for a port of data, and fails if its columns are the wrong way round.
func ReadGlossary(path string, data *nlu.Dataset, from, to string) ([]dict.Entry, error) {
	if path == "" {
		return nil, nil
	}
	entries, err := dict.ReadGlossary(ForLanguage(path, to), from, to)
	if err != nil {
		return nil, err
	}
	words := map[string]bool{}
	for _, u := range data.Utterances {
		for _, word := range text.Words(u.Text) {
			words[word.Norm] = true
		}
	}
	return entries, dict.CheckDirection(entries, func(word string) bool { return words[word] }, nil)
}

// target is one language of a job.
type target struct {
	*plan
	options  port.Options
	output   *format.Output
	stem     string          // "" if no record is kept
	old      *ledger         // nil if there is no earlier port to build on
	extra    []nlu.Utterance // trusted examples that the export does not hold yet
	doubtful []port.DoubtfulForm
}

// run is a job whose files have been read.
type run struct {
	Job
	doc     *format.Document
	data    *nlu.Dataset
	targets []*target
}

// prepare finds all that can be wrong with a job before the long part starts. It writes nothing.
func (j Job) prepare() (r *run, err error) {
	if len(j.To) == 0 {
		return nil, usagef("name the language to port to with --to")
	}
	if err := j.Options.Check(); err != nil {
		return nil, UsageError{err}
	}
	if j.Note == nil {
		j.Note = func(string) {}
	}
	r = &run{Job: j}
	if r.doc, err = format.Load(j.Source, format.Options{Stdin: j.Stdin}); err != nil {
		return nil, err
	}
	if r.data, r.From, err = ReadSource(r.doc, j.Source, j.From); err != nil {
		return nil, err
	}
	for _, to := range j.To {
		t := &target{options: j.Options}
		t.options.From, t.options.To = r.From, to
		for _, step := range []func(*target) error{r.chooseOutput, r.readGuides} {
			if err := step(t); err != nil {
				return nil, err
			}
		}
		if r.targets = append(r.targets, t); text.BaseLanguage(to) != text.BaseLanguage(j.To[0]) && sameTranslations(r.targets[0].options.Glossary, t.options.Glossary) {
			return nil, usagef("%s has one column of translations for %s and %s; name each column's language in a header, or put {lang} in the path", j.Glossary, j.To[0], to)
		}
	}
	for _, t := range r.targets {
		if err := r.makePlan(t); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// sameTranslations reports whether two glossaries are one column that translates something.
func sameTranslations(a, b []dict.Entry) bool {
	return slices.Equal(a, b) && slices.ContainsFunc(a, func(e dict.Entry) bool { return text.Key(e.Source) != text.Key(e.Target) })
}

func (r *run) chooseOutput(t *target) (err error) {
	to := t.options.To
	if to == r.From {
		return usagef("--from and --to are both %s; name the language to translate into with --to", to)
	}
	path := ForLanguage(r.Output, to)
	info, _ := os.Stat(path)
	isStream := path == "" || path == "-" || strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/") || info != nil && !info.IsDir() && !info.Mode().IsRegular()
	for _, input := range append([]string{r.Source, r.Glossary, r.Ontology, r.Trusted}, r.Inputs...) {
		if input = ForLanguage(input, to); !isStream && input != "" && files.Contains(path, input) {
			return usagef("the output %s would overwrite the input %s; give -o another path", path, input)
		}
	}
	if t.output, err = format.NewOutput(path, r.Format, r.doc); err != nil {
		return UsageError{err}
	}
	if r.Stdout != nil {
		t.output.Stdout = r.Stdout
	}
	if len(r.To) > 1 && !strings.Contains(r.Output, "{lang}") && !t.output.SeveralLanguages() {
		return usagef("one %s output holds one language; put {lang} in its name, as in -o 'out.{lang}.jsonl'", t.output.Format.Name)
	}
	if t.options.WholeWords = !t.output.Format.Holds.InWord; !isStream {
		t.stem = stemOf(path, to, t.output.SeveralLanguages())
	}
	return nil
}

// readGuides reads the ontology, the glossary and the trusted examples.
func (r *run) readGuides(t *target) (err error) {
	to := t.options.To
	var file *nlu.OntologyFile
	if r.Ontology != "" {
		if file, err = nlu.ReadOntology(ForLanguage(r.Ontology, to)); err != nil {
			return err
		}
	}
	if t.options.Ontology == nil {
		var warnings []error
		t.options.Ontology, warnings = model.Describe(r.data, file)
		for _, warning := range warnings {
			r.Note("Warning: " + warning.Error())
		}
	}
	glossary, err := ReadGlossary(r.Glossary, r.data, r.From, to)
	if err != nil {
		return err
	}
	t.options.Glossary, t.extra = slices.Concat(t.options.Glossary, glossary), t.options.Trusted
	if t.options.Formality != morph.Neutral && !morph.For(to).HasFormality() {
		r.Note("Calque has no rules of address for " + to + ", so --formality does not apply to it.")
	}
	if tag, held := r.doc.Language(to); held && tag != r.data.Lang {
		existing, err := r.doc.Dataset(tag)
		if err != nil {
			return err
		}
		if t.options.Trusted = slices.Concat(existing.Utterances, t.options.Trusted); !t.output.KeepsInput() {
			t.extra = t.options.Trusted
		}
	}
	if r.Trusted == "" {
		return nil
	}
	doc, err := format.Load(ForLanguage(r.Trusted, to), format.Options{Stdin: r.Stdin})
	if err != nil {
		return err
	}
	given, err := doc.Dataset(to)
	if err != nil {
		return err
	}
	t.options.Trusted, t.extra = slices.Concat(t.options.Trusted, given.Utterances), slices.Concat(t.extra, given.Utterances)
	return port.CheckTrusted(r.data, given.Utterances)
}

func (r *run) makePlan(t *target) (err error) {
	head := header{From: r.From, To: t.options.To, Format: t.output.Format.Name, Settings: settingsOf(t.options)}
	if !strings.Contains(r.Output, "{lang}") {
		head.Position = slices.Index(r.To, head.To)
	}
	if r.Engine != nil {
		if head.Engine, err = r.Engine(head.To); err != nil {
			return err
		}
	}
	if t.stem != "" && r.Source != "-" {
		head.Source = relativePath(filepath.Dir(t.stem), r.Source)
	}
	var old *record
	if t.stem != "" && !r.Fresh {
		if t.old, err = load(t.output.Path, t.stem); err != nil {
			return err
		}
	}
	if t.old != nil && t.old.To == head.To {
		if old = t.old.record; r.Ontology == "" && r.Options.Ontology == nil {
			pinSlots(t.options.Ontology, old)
		}
	}
	for label, concept := range t.options.Ontology.Concepts {
		if concept.Closed {
			head.Closed = append(head.Closed, label)
		}
	}
	slices.Sort(head.Closed)
	t.plan = newPlan(head, old, r.data, t.options)
	t.Output = t.output.Path
	return nil
}

// relativePath returns the way from a folder to a path, or "" if there is none.
func relativePath(folder, path string) string {
	folder, _ = filepath.Abs(folder)
	path, _ = filepath.Abs(path)
	relative, _ := filepath.Rel(folder, path)
	return filepath.ToSlash(relative)
}

// outputs returns the targets, grouped by the path that they are written to.
func (r *run) outputs() [][]*target {
	if strings.Contains(r.Output, "{lang}") {
		return slices.Collect(slices.Chunk(r.targets, 1))
	}
	return [][]*target{r.targets}
}
