package corpus

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"calque/dict"
	"calque/documents"
	"calque/internal/files"
	"calque/internal/parallel"
	"calque/text/stem"
)

// Paths names the files and folders of a corpus. A dictionary has the language From in its first column.
type Paths struct {
	From, To                     string
	Source, Target, Dictionaries []string
}

// Load reads and analyses a corpus. It refuses an empty side, documents in another language, and a
// dictionary that is reversed or links nothing.
func Load(paths Paths) (*Corpus, error) {
	var source, target []documents.Document
	var sourceErr, targetErr error
	parallel.For(2, func(_, n int) {
		if n == 0 {
			source, sourceErr = readSide("source", paths.Source, paths.From, paths.To)
		} else {
			target, targetErr = readSide("target", paths.Target, paths.To, paths.From)
		}
	})
	if sourceErr != nil {
		return nil, sourceErr
	} else if targetErr != nil {
		return nil, targetErr
	}
	return Link(Analyze(source, paths.From), Analyze(target, paths.To), paths.Dictionaries)
}

// Link reads dictionaries and joins two sides with them.
func Link(source, target *Side, dictionaries []string) (*Corpus, error) {
	var all []dict.Entry
	for _, path := range dictionaries {
		entries, err := dict.ReadBetween(path, source.Language, target.Language)
		if err != nil {
			return nil, err
		}
		if err := dict.CheckDirection(entries, source.holds, target.holds); err != nil {
			return nil, err
		}
		all = append(all, entries...)
	}
	c := New(source, target, NewDictionary(all, source.Language, target.Language))
	if !slices.ContainsFunc(c.Forward.To, func(translations []int32) bool { return len(translations) > 0 }) {
		return nil, placeOf(dictionaries).Errorf(
			"give a general dictionary from "+languageName(source.Language)+" to "+languageName(target.Language),
			"no entry links a word of the source to a word of the target")
	}
	return c, nil
}

func (s *Side) holds(norm string) bool {
	_, found := s.formIDs[norm]
	return found
}

// readSide checks each path alone, so that one wrong file among several is named.
func readSide(side string, paths []string, language, otherLanguage string) ([]documents.Document, error) {
	var all []documents.Document
	for _, path := range paths {
		docs, err := documents.Read(path)
		if err != nil {
			return nil, err
		}
		if err := checkLanguage(side, path, docs, language, otherLanguage); err != nil {
			return nil, err
		}
		all = append(all, docs...)
	}
	if !slices.ContainsFunc(all, hasLetters) {
		return nil, emptySide(side, paths, len(all), language)
	}
	return all, nil
}

func hasLetters(d documents.Document) bool { return strings.ContainsFunc(d.Text, unicode.IsLetter) }

func emptySide(side string, paths []string, documents int, language string) error {
	cause := "it has no documents"
	if documents > 0 {
		cause = "its documents hold no words"
	}
	return placeOf(paths).Errorf("give it documents in "+languageName(language), "the %s side is empty: %s", side, cause)
}

// checkLanguage judges by a sample that is spread over the documents.
func checkLanguage(side, path string, docs []documents.Document, language, otherLanguage string) error {
	const sampledDocuments, sampledBytes = 100, 50_000
	sample := make([]string, min(len(docs), sampledDocuments))
	for n := range sample {
		typed := docs[n*len(docs)/len(sample)].Text
		length := min(len(typed), sampledBytes/len(sample))
		sample[n] = typed[(len(typed)-length)/2:][:length] // the middle, past any abstract or licence
	}
	found := stem.Guess(language, stem.Count(sample...))
	if found == "" {
		return nil
	}
	remedy := "give it documents in " + languageName(language) + ", or correct --from and --to"
	if stem.For(found) == stem.For(otherLanguage) {
		remedy = "check that the two sides, or --from and --to, are not swapped"
	}
	return files.Place{Path: path}.Errorf(remedy, "the %s side should be in %s, but these documents are in %s",
		side, languageName(language), languageName(found))
}

func languageName(tag string) string {
	if name := display.English.Languages().Name(language.Make(tag)); name != "" {
		return name
	}
	return tag
}

func placeOf(paths []string) files.Place { return files.Place{Path: strings.Join(paths, ", ")} }
