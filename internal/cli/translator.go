package cli

import (
	"github.com/spf13/cobra"

	"calque/translate/engines"
)

// translatorFlags are the flags of every command that translates.
type translatorFlags struct {
	from     languageFlag
	names    []string
	lexicons []string // paths, for the commands that call registerLexicon
	float    bool
	caching  engines.Caching
}

func (f *translatorFlags) register(cmd *cobra.Command) {
	f.from = "en"
	cmd.Flags().Var(&f.from, "from", "the source language")
	cmd.Flags().StringArrayVar(&f.names, "translator", nil, "a model's name on the Hugging Face hub, a model's folder, a server's URL, or moses:INPUT,NBEST; repeat it, and they vote (default: the pair's OPUS-MT model)")
	cmd.Flags().BoolVar(&f.float, "float", false, "compute in float32 instead of int8: slow, for checking")
}

func (f *translatorFlags) registerLexicon(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.lexicons, "lexicon", nil, "a dictionary or mined lexicon, for the words that the translator does not know; may be repeated")
}

func (f *translatorFlags) open(cmd *cobra.Command, to string, progress *meter) (*engines.Engine, error) {
	if to == string(f.from) {
		return nil, usagef("--from and --to are both %s; name the language to translate into with --to", to)
	}
	options := f.engineOptions(to)
	options.Note = progress.note
	options.Progress = func(file string, done, total int64) { progress.update("Downloading "+file, done, total) }
	defer progress.finish()
	return workersOf(cmd).OpenTranslator(cmd.Context(), options)
}

func (f *translatorFlags) engineOptions(to string) engines.Options {
	options := engines.Options{From: string(f.from), To: to, Float: f.float, Caching: f.caching}
	for _, name := range f.names {
		options.Names = append(options.Names, forLanguage(name, to))
	}
	for _, path := range f.lexicons {
		options.Lexicons = append(options.Lexicons, forLanguage(path, to))
	}
	return options
}
