package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"calque/corpus"
)

// corpusFlags names a comparable corpus and its dictionaries.
type corpusFlags struct {
	source, target, dictionaries []string
	from, to                     languageFlag
}

func (f *corpusFlags) register(cmd *cobra.Command) {
	f.from = "en"
	flags := cmd.Flags()
	flags.StringArrayVar(&f.source, "source", nil, "documents in the --from language: a `path` to a folder of text, Markdown or HTML, or to JSON Lines (repeats)")
	flags.StringArrayVar(&f.target, "target", nil, "a `path` to documents in the --to language (repeats)")
	flags.StringArrayVar(&f.dictionaries, "dict", nil, "a dictionary `file` with the --from language first (repeats)")
	flags.Var(&f.from, "from", "the source language")
	flags.Var(&f.to, "to", "the target language")
	for _, name := range []string{"source", "target", "dict", "to"} {
		_ = cmd.MarkFlagRequired(name) // fails only for a flag that does not exist
	}
}

// inputs lists every path, for refuseOverwrite.
func (f *corpusFlags) inputs() []string { return slices.Concat(f.source, f.target, f.dictionaries) }

// load reads, analyses and checks the corpus.
func (f *corpusFlags) load() (*corpus.Corpus, error) {
	if f.from == f.to {
		return nil, usagef("--from and --to are both %s; name two languages", f.from)
	}
	return corpus.Load(corpus.Paths{
		From: string(f.from), To: string(f.to), Source: f.source, Target: f.target, Dictionaries: f.dictionaries,
	})
}
