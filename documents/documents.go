// Package documents reads collections of documents: folders of text, Markdown or HTML files, JSON
// Lines, and TREC files. A file's kind is told by its name, and any of them may be gzipped.
package documents

import (
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"calque/internal/files"
)

// Document is one text. A file in a folder has its path within that folder as its ID.
type Document struct {
	ID    string `json:"id"`
	Title string `json:"title,omitempty"`
	// Text has no markup, and a blank line or a line break between its paragraphs.
	Text string `json:"text"`
	// Place is where the document was read.
	Place files.Place `json:"-"`
}

// Stream visits some documents, until visit fails.
type Stream func(visit func(Document) error) error

// In returns the documents of some files and folders, in order, as a stream.
func In(paths ...string) Stream {
	return func(visit func(Document) error) error {
		for _, path := range paths {
			if err := Each(path, visit); err != nil {
				return err
			}
		}
		return nil
	}
}

// Read returns all the documents that In would visit.
func Read(paths ...string) ([]Document, error) {
	var all []Document
	err := In(paths...)(func(d Document) error {
		all = append(all, d)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// Each calls visit with each document of a file or folder, until visit fails. In a folder it passes
// over hidden names and files of other kinds, but a folder that has only those is an error.
func Each(path string, visit func(Document) error) error {
	info, err := os.Stat(path)
	switch {
	case path == "-":
		return readJSONLines(path, path, visit)
	case err != nil:
		return files.Explain(path, err)
	case info.IsDir():
		return Files(path, func(path, name string) error { return readerFor(name)(path, name, visit) })
	}
	read := readerFor(path)
	if read == nil {
		return files.Place{Path: path}.Errorf(nameTheKinds, "not a kind of document that Calque reads")
	}
	return read(path, filepath.Base(path), visit)
}

const nameTheKinds = "use files that end in .txt, .md, .html, .jsonl or .trec"

// Reads reports whether a file has the name of a kind of document.
func Reads(name string) bool { return readerFor(name) != nil }

// Files visits the files of a folder that Each would read, with their names within it.
func Files(folder string, visit func(path, name string) error) error {
	var passedOver string
	found := false
	err := walk(folder, func(path, name string) error {
		if Reads(name) {
			found = true
			return visit(path, name)
		}
		passedOver = name
		return nil
	})
	if err == nil && !found && passedOver != "" {
		return files.Place{Path: folder}.Errorf(nameTheKinds, "the folder holds no documents, only files such as %s", passedOver)
	}
	return err
}

// walk visits the files of a folder and its subfolders, less hidden names.
func walk(folder string, visit func(path, name string) error) error {
	return fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, name)
		switch hidden := name != "." && strings.HasPrefix(filepath.Base(name), "."); {
		case err != nil:
			return files.Explain(path, err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
			return nil
		}
		return visit(path, name)
	})
}

// A reader visits the documents of one file, whose name within its collection is given.
type reader func(path, name string, visit func(Document) error) error

func readerFor(name string) reader {
	switch filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz")) {
	case ".jsonl", ".ndjson":
		return readJSONLines
	case ".trec", ".sgml", ".sgm":
		return readTREC
	case ".txt", ".text":
		return readText
	case ".md", ".markdown", ".mdx":
		return wholeFile(parseMarkdown)
	case ".html", ".htm", ".xhtml":
		return wholeFile(parseHTML)
	}
	return nil
}

func wholeFile(parse func(content []byte) (title, text string, err error)) reader {
	return func(path, name string, visit func(Document) error) error {
		content, err := files.Read(path)
		if err != nil {
			return err
		}
		d := Document{ID: name, Place: files.Place{Path: path}}
		if d.Title, d.Text, err = parse(content); err != nil {
			return d.Place.Errorf("mend the file, or move it away", "%v", err)
		}
		return visit(d)
	}
}

var readText = wholeFile(func(content []byte) (string, string, error) {
	return "", strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content))), nil
})

// Write writes documents as JSON Lines.
func Write(w io.Writer, docs []Document) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, d := range docs {
		if err := encoder.Encode(d); err != nil {
			return err
		}
	}
	return nil
}
