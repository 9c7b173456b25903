package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"calque/dict"
	"calque/internal/files"
	"calque/nlu"
	"calque/nlu/format"
	"calque/port"
	"calque/text"
	"calque/translate"
)

// languagesFlag is a flag that holds checked BCP 47 tags, parted by commas.
type languagesFlag []string

func (f *languagesFlag) String() string { return strings.Join(*f, ",") }
func (f *languagesFlag) Type() string   { return "languages" }
func (f *languagesFlag) Set(value string) error {
	for name := range strings.SplitSeq(value, ",") {
		var tag languageFlag
		if err := tag.Set(name); err != nil {
			return err
		}
		if !slices.Contains(*f, string(tag)) {
			*f = append(*f, string(tag))
		}
	}
	return nil
}

// portFlags are the flags that port and project share.
type portFlags struct {
	translatorFlags
	output, format     string
	glossary, ontology string
	fresh, asJSON      bool
}

func (f *portFlags) register(cmd *cobra.Command) {
	f.translatorFlags.register(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&f.output, "output", "o", "", "the file, folder or zip to write (default: standard output)")
	flags.StringVar(&f.format, "format", "", "the output's format (default: by its extension, or else the input's)")
	flags.StringVar(&f.glossary, "glossary", "", "terms to obey: term TAB translation, or a term alone to leave it as it is")
	flags.StringVar(&f.ontology, "ontology", "", "an edited ontology file, which says what slots are closed or never translated")
	flags.BoolVar(&f.fresh, "fresh", false, "translate everything again, without the cache, and replace an output even if it was edited")
	flags.BoolVar(&f.asJSON, "json", false, "print the summary as JSON on standard output (needs -o)")
}

// forLanguage returns a path with a target language in place of {lang}.
func forLanguage(path, lang string) string { return strings.ReplaceAll(path, "{lang}", lang) }

// source reads the data to port, and settles the source language: --from, or else the export's own.
func (f *portFlags) source(cmd *cobra.Command, path string) (*format.Document, *nlu.Dataset, error) {
	if f.asJSON && (f.output == "" || f.output == "-") {
		return nil, nil, usagef("--json takes standard output, so give the data a file with -o")
	}
	doc, err := loadDocument(cmd, path)
	if err != nil {
		return nil, nil, err
	}
	if _, found := doc.Language(string(f.from)); !found && !cmd.Flags().Changed("from") && len(doc.Languages()) > 0 {
		f.from = languageFlag(doc.Languages()[0])
	}
	data, err := doc.Dataset(string(f.from))
	if err == nil && len(data.Utterances)+len(data.Lists)+len(data.Prompts) == 0 {
		err = fmt.Errorf("%s holds no examples, lists or prompts; check that it is the assistant's training data", path)
	}
	return doc, data, err
}

// options reads the files that the flags name, for one target.
func (f *portFlags) options(cmd *cobra.Command, base port.Options, data *nlu.Dataset, to string, output *format.Output) (options port.Options, err error) {
	options = base
	options.From, options.To, options.WholeWords = string(f.from), to, !output.Format.Holds.InWord
	if options.Ontology, err = describeDataset(cmd, data, f.ontology); err != nil {
		return options, err
	}
	if f.glossary == "" {
		return options, nil
	}
	if options.Glossary, err = dict.ReadGlossary(forLanguage(f.glossary, to), options.From, to); err != nil {
		return options, err
	}
	words := map[string]bool{}
	for _, u := range data.Utterances {
		for _, word := range text.Words(u.Text) {
			words[word.Norm] = true
		}
	}
	return options, dict.CheckDirection(options.Glossary, func(word string) bool { return words[word] }, nil)
}

// useTranslator gives options the translator for its pair, and returns how to close it.
func (f *portFlags) useTranslator(cmd *cobra.Command, options *port.Options, progress *meter) (release func() error, err error) {
	translator, err := f.open(cmd, options.To, progress)
	if err != nil {
		return nil, err
	}
	if options.Translator = translator; !f.fresh {
		options.Translator, err = translate.Cached(translator)
	}
	return translator.Close, err
}

// destination checks the output for one target.
func (f *portFlags) destination(cmd *cobra.Command, doc *format.Document, to string, inputs ...string) (*format.Output, error) {
	path := forLanguage(f.output, to)
	for _, input := range append(inputs, f.glossary, f.ontology) {
		if err := refuseOverwrite(path, forLanguage(input, to)); input != "" && err != nil {
			return nil, err
		}
	}
	if !f.fresh && wasEdited(path) {
		return nil, files.Place{Path: path}.Errorf("move it, or pass --fresh to replace it", "it has been edited since Calque wrote it")
	}
	return newDatasetOutput(cmd, path, f.format, doc)
}

func (m *meter) follow(lang string) func(stage string, done, total int) {
	return func(stage string, done, total int) { m.update(lang+": "+stage, int64(done), int64(total)) }
}
