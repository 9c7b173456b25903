package format

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"calque/internal/files"
	"calque/nlu"
	"calque/nlu/format/adapter"
)

// Output is a destination that has been checked, so that a long job does not fail at its end.
type Output struct {
	Path   string
	Format *Format
	Stdout io.Writer // takes the output when Path is "" or "-"

	input *Document
	zip   bool
	// keeps is whether the output is the input's export with everything kept, and not a new one.
	keeps bool
}

// NewOutput checks a destination. Its format is the one named, or else the one that the path's
// extension means, or else that of input, which may be nil. A path that ends in .zip is a zip.
func NewOutput(path, name string, input *Document) (*Output, error) {
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
	o := &Output{Path: path, Stdout: os.Stdout, input: input, zip: extension == ".zip"}
	var err error
	if o.Format, err = outputFormat(extension, name, input); err != nil {
		return nil, err
	}
	several := o.Format.Layout == adapter.Folder
	if input != nil && (input.Format == o.Format || input.Format.Twin == o.Format.Name) {
		_, lone := input.tree.Lone()
		namesFile := o.isStdout() || extension == ".json" || slices.Contains(o.Format.Extensions, extension)
		o.keeps = lone || several || !namesFile
		several = o.keeps && !lone
	}
	switch {
	case !o.keeps && o.Format.Create == nil:
		return nil, notCreated(o.Format)
	case several && o.isStdout():
		return nil, fmt.Errorf("a %s export has several files; give -o a folder or a .zip", o.Format.Name)
	case o.zip && o.Format.Layout == adapter.OneFile:
		return nil, fmt.Errorf("the %s format is one file; give -o a name without .zip, or name another format with --format", o.Format.Name)
	case o.isStdout():
		return o, nil
	case input != nil && files.Contains(input.tree.Path, path):
		return nil, fmt.Errorf("the output %s would overwrite the input %s, or become part of it; give -o another path", path, input.tree.Path)
	}
	if o.keeps {
		err = input.tree.CheckCopy()
	}
	return o, cmp.Or(err, checkDestination(path, several && !o.zip))
}

// checkDestination fails if a file or a folder could not be written at path.
func checkDestination(path string, folder bool) error {
	info, err := os.Stat(path)
	isFolder := err == nil && info.IsDir()
	switch {
	case folder:
		if err := adapter.CheckFolder(path); err != nil {
			return err
		}
	case isFolder || strings.HasSuffix(path, "/"):
		return files.Place{Path: path}.Errorf("name a file", "is a folder, but the output is one file")
	case err == nil && !info.Mode().IsRegular():
		return nil // a device or a pipe is written in place
	}
	for dir := path; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(dir); dir == path && !isFolder || errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir) {
			continue
		}
		probe := files.TemporaryName(filepath.Join(dir, "probe"))
		return files.Explain(path, cmp.Or(os.Mkdir(probe, 0o700), os.Remove(probe)))
	}
}

func outputFormat(extension, name string, input *Document) (*Format, error) {
	if name != "" {
		return Named(name)
	}
	if input != nil && (slices.Contains(input.Format.Extensions, extension) || input.hasFile(extension)) {
		return input.Format, nil
	}
	for _, f := range formats {
		if slices.Contains(f.Extensions, extension) {
			return f, nil
		}
	}
	if slices.Contains([]string{".json", ".tsv", ".xml", ".xlsx"}, extension) {
		return nil, fmt.Errorf("%s does not say which format to write; give --format one of %s", extension, strings.Join(Names(), ", "))
	}
	if input == nil {
		return Named("jsonl")
	}
	return input.Format, nil
}

// hasFile reports whether the export is a file with this extension, or could be cut down to one.
func (d *Document) hasFile(extension string) bool {
	if d.Format.Layout == adapter.FileOrFolder && len(d.Format.Extensions) == 0 {
		return extension == ".json"
	}
	return extension != "" && d.tree.HasExtension(extension)
}

func notCreated(f *Format) error {
	return fmt.Errorf("the %s format is only written for input in that format; choose another with --format", f.Name)
}

func (o *Output) isStdout() bool { return o.Path == "" || o.Path == "-" }

// KeepsInput reports whether the output is the input's own export, with all that it holds.
func (o *Output) KeepsInput() bool { return o.keeps }

// SeveralLanguages reports whether one output can take several target languages.
func (o *Output) SeveralLanguages() bool {
	if !o.keeps || !o.Format.Holds.Languages {
		return false
	}
	_, lone := o.input.tree.Lone()
	return !lone || o.Format.Layout == adapter.OneFile
}

// WritePort writes ports of the input's language from, as Document.Port makes them, or as Write
// does if the output has another format. More than one needs SeveralLanguages. It returns the
// losses of each port.
func (o *Output) WritePort(from string, ports ...*nlu.Dataset) ([][]Loss, error) {
	doc, losses, err := o.RenderPort(from, ports...)
	if err != nil {
		return nil, err
	}
	return losses, o.WriteDocument(doc)
}

// RenderPort returns what WritePort would write.
func (o *Output) RenderPort(from string, ports ...*nlu.Dataset) (*Document, [][]Loss, error) {
	if len(ports) != 1 && !o.SeveralLanguages() {
		return nil, nil, errors.New("this output holds one language; put {lang} in the name given to -o")
	}
	if !o.keeps {
		doc, losses, err := Create(o.Format, ports[0])
		return doc, [][]Loss{losses}, err
	}
	doc, losses := o.input, make([][]Loss, len(ports))
	if tag, found := doc.Language(from); found {
		from = tag // so that it cannot come to mean a language that is added here
	}
	for i, ported := range ports {
		var err error
		if doc, losses[i], err = doc.Port(from, ported); err != nil {
			return nil, nil, err
		}
	}
	doc, err := doc.inForm(o.Format)
	return doc, losses, err
}

// Write writes a new export that holds data, and returns what the format could not hold.
func (o *Output) Write(data *nlu.Dataset) ([]Loss, error) {
	doc, losses, err := Create(o.Format, data)
	if err != nil {
		return nil, err
	}
	return losses, o.WriteDocument(doc)
}

// WriteDocument writes a document's files as they are, whole or not at all.
func (o *Output) WriteDocument(doc *Document) error {
	doc, err := doc.inForm(o.Format)
	if err != nil {
		return err
	}
	name, lone := doc.tree.Lone()
	switch {
	case o.zip:
		return files.Write(o.Path, doc.tree.WriteZip)
	case !lone:
		return doc.tree.WriteFolder(o.Path)
	}
	content, err := doc.tree.Bytes(name)
	if err != nil {
		return err
	}
	if o.isStdout() {
		_, err := o.Stdout.Write(content)
		return err
	}
	return files.WriteBytes(o.Path, content)
}
