package cli

import (
	"github.com/spf13/cobra"

	"calque/translate/neural"
)

// translatorFlags are the flags of every command that translates.
type translatorFlags struct {
	from  languageFlag
	model string
	float bool
}

func (f *translatorFlags) register(cmd *cobra.Command) {
	f.from = "en"
	cmd.Flags().Var(&f.from, "from", "the source language")
	cmd.Flags().StringVar(&f.model, "translator", "", "an OPUS-MT or T5 model: its name on the Hugging Face hub, or its folder (default: the pair's OPUS-MT model)")
	cmd.Flags().BoolVar(&f.float, "float", false, "compute in float32 instead of int8: slow, for checking")
}

func (f *translatorFlags) open(cmd *cobra.Command, to string, progress *meter) (*neural.Translator, error) {
	if to == string(f.from) {
		return nil, usagef("--from and --to are both %s; name the language to translate into with --to", to)
	}
	defer progress.finish()
	return neural.Open(cmd.Context(), neural.Options{
		From: string(f.from), To: to, Model: f.model, Float: f.float, Note: progress.note,
		Progress: func(file string, done, total int64) { progress.update("Downloading "+file, done, total) },
	})
}
