package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"calque/corpus"
	"calque/documents"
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
func (f *corpusFlags) load(cmd *cobra.Command) (*corpus.Corpus, error) {
	if f.from == f.to {
		return nil, usagef("--from and --to are both %s; name two languages", f.from)
	}
	for _, note := range documents.Unread(slices.Concat(f.source, f.target)...) {
		fmt.Fprintln(cmd.ErrOrStderr(), note)
	}
	return corpus.Load(corpus.Paths{
		From: string(f.from), To: string(f.to), Source: f.source, Target: f.target, Dictionaries: f.dictionaries,
	})
}

// poolFlags names outside documents.
type poolFlags struct {
	paths      [2][]string
	candidates int
}

func (f *poolFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.paths[corpus.SourceHalf], "pool-source", nil, "a `path` to outside documents in the --from language (repeats)")
	cmd.Flags().StringArrayVar(&f.paths[corpus.TargetHalf], "pool-target", nil, "a `path` to outside documents in the --to language (repeats)")
}

// registerPruning adds the flag of the commands that hold a pool's best documents.
func (f *poolFlags) registerPruning(cmd *cobra.Command) {
	cmd.Flags().IntVar(&f.candidates, "candidates", 0, fmt.Sprintf("prune the pool to this `number` of documents a side "+
		"(default: %d, or for cover and random as many as the corpus has, if that is more)", corpus.DefaultCandidates))
}

func (f *poolFlags) inputs() []string { return slices.Concat(f.paths[:]...) }

func (f *poolFlags) pool(method corpus.Method) (corpus.Pool, error) {
	if !slices.Contains(corpus.Methods, method) {
		return corpus.Pool{}, usagef("there is no --method %q; choose among %s", method, listOf(corpus.Methods))
	}
	if f.candidates < 0 {
		return corpus.Pool{}, usagef("--candidates must be 1 or more")
	}
	return corpus.Pool{Paths: f.paths, Method: method, Candidates: f.candidates}, nil
}
