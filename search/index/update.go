package index

import (
	"fmt"

	"calque/documents"
	"calque/internal/files"
	"calque/text/stem"
)

// languageSample is how many bytes of text are enough to notice a wrong language.
const languageSample = 100_000

// UpdateOptions say what Update does.
type UpdateOptions struct {
	Sources  []string // files and folders of documents; "-" is JSON Lines on standard input
	Delete   []string // ids
	Language string   // "" is the index's own, or else English
	Keep     bool     // keep the documents that are no longer in their source
	Fresh    bool     // drop all that the index holds, even if it cannot be read
}

// Update makes the index in dir, or brings it up to date with some sources, wholly or not at all.
// The notes are sentences that the user should read.
func Update(dir string, options UpdateOptions) (changes Changes, notes []string, err error) {
	w, err := NewWriter(dir, options.Language, options.Fresh)
	if err != nil {
		return Changes{}, nil, err
	}
	defer w.Close()
	for _, id := range options.Delete {
		if !w.Delete(id) {
			return Changes{}, nil, files.Place{Path: dir}.Errorf("a search shows the ids; nothing was changed", "no document has the id %q", id)
		}
	}
	sample, err := w.addSources(options.Sources)
	if err != nil {
		return Changes{}, nil, err
	}
	for _, source := range options.Sources {
		if !options.Keep && source != "-" {
			w.DeleteMissing(source)
		}
	}
	if changes, err = w.Commit(); err != nil {
		return Changes{}, nil, err
	}
	notes = documents.Unread(options.Sources...)
	if guess := stem.Guess(w.Language(), stem.Count(sample...)); guess != "" {
		notes = append(notes, fmt.Sprintf("The documents seem to be in %s, not %s. If so, index them again with --lang %[1]s --fresh.", guess, w.Language()))
	}
	if changes.Displaced > 0 {
		notes = append(notes, fmt.Sprintf("%d of the updated documents had come from another file or folder. "+
			"To keep both, give them different ids, or index a folder that holds both.", changes.Displaced))
	}
	return changes, notes, nil
}

// addSources returns a sample of the text that it added.
func (w *Writer) addSources(sources []string) (sample []string, err error) {
	sampled := 0
	for _, source := range sources {
		name, shown, count := source, source, 0
		if source == "-" {
			name, shown = "", "standard input"
		}
		err := documents.Each(source, func(d documents.Document) error {
			if count++; sampled < languageSample {
				opening := d.Text[:min(len(d.Text), languageSample/20)]
				sample, sampled = append(sample, opening), sampled+len(opening)+1
			}
			return w.Add(name, d)
		})
		if err != nil {
			return nil, err
		}
		// An export that failed must not empty the index.
		if count == 0 {
			return nil, files.Place{Path: shown}.Errorf("check the path; nothing was changed", "no documents")
		}
	}
	return sample, nil
}
