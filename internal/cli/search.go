package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"calque/search"
	"calque/search/index"
	"calque/text"
	"calque/translate/engines"
)

func init() { commands = append(commands, newSearchCommand) }

func newSearchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "search",
		Short: "Search documents with queries in another language",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newSearchIndexCommand(), newSearchQueryCommand(), newSearchEvalCommand())
	return cmd
}

// searchFlags are the flags of every command that answers queries.
type searchFlags struct {
	from                                languageFlag
	dictionaries, lexicons, translators []string
	model                               string
	caching                             engines.Caching
}

func (f *searchFlags) register(cmd *cobra.Command) {
	f.registerResources(cmd, search.Structured)
	cmd.Flags().StringArrayVar(&f.translators, "translator", nil, "a translator into the documents' language: a model's name or folder, or a server's URL (default: none)")
}

func (f *searchFlags) registerResources(cmd *cobra.Command, model search.Model) {
	flags := cmd.Flags()
	flags.Var(&f.from, "from", "the language of the queries (default: that of the index)")
	flags.StringArrayVar(&f.dictionaries, "dict", nil, "a dictionary with the --from language first; may be repeated")
	flags.StringArrayVar(&f.lexicons, "lexicon", nil, "a mined lexicon with the --from language first; may be repeated")
	flags.StringVar(&f.model, "model", string(model), "how translations are weighed and documents ranked: structured, indri, plain")
}

// inputs returns the files that the flags name.
func (f *searchFlags) inputs() []string {
	return slices.Concat(f.dictionaries, f.lexicons, engines.Inputs(f.translators))
}

func (f *searchFlags) check() error {
	model := search.Model(cmp.Or(f.model, string(search.Structured)))
	switch {
	case !slices.Contains(search.Models, model):
		return usagef("there is no --model %q; choose among structured, indri, plain", f.model)
	case f.translators != nil && model != search.Structured:
		return usagef("--model %s takes no --translator; leave out one of the two", model)
	case f.from == "" && len(f.dictionaries)+len(f.lexicons)+len(f.translators) > 0:
		return usagef("name the language of the queries with --from, such as --from fr")
	}
	return nil
}

// open returns a searcher on the index in dir, and a function that closes it and its translator.
func (f *searchFlags) open(cmd *cobra.Command, dir string) (*search.Searcher, func(), error) {
	if err := f.check(); err != nil {
		return nil, nil, err
	}
	x, err := index.Open(dir)
	if err != nil {
		return nil, nil, err
	}
	options, closeTranslator, err := f.options(cmd, x.Language())
	if err != nil {
		return nil, nil, errors.Join(err, x.Close())
	}
	searcher, err := search.New(x, options)
	if err != nil {
		return nil, nil, errors.Join(err, closeTranslator())
	}
	return searcher, func() { searcher.Close(); closeTranslator() }, nil
}

func (f *searchFlags) options(cmd *cobra.Command, to string) (options search.Options, closeTranslator func() error, err error) {
	options = search.Options{From: string(f.from), Model: search.Model(f.model)}
	resources, err := search.ReadResources(slices.Concat(f.dictionaries, f.lexicons), options.From, to)
	if err != nil {
		return options, nil, err
	}
	options.Dictionaries, options.Lexicons = resources[:len(f.dictionaries)], resources[len(f.dictionaries):]
	crosses := f.from != "" && text.BaseLanguage(options.From) != text.BaseLanguage(to)
	switch {
	case f.translators == nil:
		if crosses && len(resources) == 0 {
			fmt.Fprintf(cmd.ErrOrStderr(), "The index is in %s, and with no --dict, --lexicon or --translator only names and cognates can match.\n", to)
		}
		return options, func() error { return nil }, nil
	case !crosses:
		return options, nil, usagef("the index is in %s too, so there is nothing to translate; correct --from, or leave out --translator", to)
	}
	engine, err := (&translatorFlags{from: f.from, names: f.translators, caching: f.caching}).open(cmd, to, newMeter(cmd.ErrOrStderr()))
	if err != nil {
		return options, nil, err
	}
	options.Translator = engine
	return options, engine.Close, nil
}
