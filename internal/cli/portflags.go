package cli

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"calque/bitext"
	"calque/internal/files"
	"calque/nlu"
	"calque/nlu/format"
	"calque/port"
	"calque/review"
	"calque/translate/engines"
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
	bitexts            []string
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
func forLanguage(path, lang string) string { return review.ForLanguage(path, lang) }

// source reads the data to port, and settles the source language: --from, or else the export's own.
func (f *portFlags) source(cmd *cobra.Command, path string) (*format.Document, *nlu.Dataset, error) {
	if err := f.checkJSON(); err != nil {
		return nil, nil, err
	}
	doc, err := loadDocument(cmd, path)
	if err != nil {
		return nil, nil, err
	}
	from := ""
	if cmd.Flags().Changed("from") {
		from = string(f.from)
	}
	data, from, err := review.ReadSource(doc, path, from)
	f.from = languageFlag(from)
	return doc, data, err
}

func (f *portFlags) checkJSON() error {
	if f.asJSON && (f.output == "" || f.output == "-") {
		return usagef("--json takes standard output, so give the data a file with -o")
	}
	return nil
}

// options reads the files that the flags name, for one target.
func (f *portFlags) options(cmd *cobra.Command, base port.Options, data *nlu.Dataset, to string, output *format.Output) (options port.Options, err error) {
	options = base
	options.From, options.To, options.WholeWords = string(f.from), to, !output.Format.Holds.InWord
	if options.Ontology, err = describeDataset(cmd, data, f.ontology); err != nil {
		return options, err
	}
	if err := f.useBitext(cmd, &options); err != nil {
		return options, err
	}
	options.Glossary, err = review.ReadGlossary(f.glossary, data, options.From, to)
	return options, err
}

// useBitext gives options the bitext for its pair. A file that cannot be read is found now, and not
// after the translating.
func (f *portFlags) useBitext(cmd *cobra.Command, options *port.Options) error {
	if f.bitexts == nil {
		return nil
	}
	options.Bitext = f.bitextFor(cmd, options.To)
	if err := options.Bitext(func(bitext.Pair) error { return io.EOF }); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// useTranslator gives options the translator for its pair, and returns how to close it.
func (f *portFlags) useTranslator(cmd *cobra.Command, options *port.Options, progress *meter) (release func() error, err error) {
	if f.caching = engines.CacheAll; f.fresh {
		f.caching = engines.CacheNothing
	}
	engine, err := f.open(cmd, options.To, progress)
	if err != nil {
		return nil, err
	}
	options.Translator = engine
	return engine.Close, nil
}

// destination checks the output for one target.
func (f *portFlags) destination(cmd *cobra.Command, doc *format.Document, to string, inputs ...string) (*format.Output, error) {
	path := forLanguage(f.output, to)
	for _, input := range slices.Concat(inputs, f.lexicons, f.bitexts, engines.Inputs(f.names), []string{f.glossary, f.ontology}) {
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

// registerMethods adds the flags of port that choose a method and tune it.
func (f *portFlags) registerMethods(cmd *cobra.Command, options *port.Options) {
	f.registerLexicon(cmd)
	flags := cmd.Flags()
	flags.IntVar(&options.Overgenerate, "overgenerate", 0, "refill each template with other values, until it has this many examples")
	flags.StringVar((*string)(&options.OvergenerateFrom), "overgenerate-from", string(port.FromData), "data (the commonest verbatims), ontology (every listed value) or bitext (the commonest in --bitext)")
	flags.StringVar((*string)(&options.Method), "method", string(port.Consensus), "consensus, or the thesis's translate, vote, deductive, restrictive or predictive")
	flags.StringArrayVar(&f.bitexts, "bitext", nil, "for deductive, restrictive, predictive and over-generation: a parallel text; twice for two parallel files")
	flags.StringVar((*string)(&options.Transfer), "transfer", string(port.VerbatimSearch), "for translate, vote and restrictive, how spans are placed: verbatim, cascade or search")
	defaults := port.DefaultVote
	flags.StringVar((*string)(&options.Vote.Scoring), "scoring", string(defaults.Scoring), "for vote: linear, inverse, staircase, constant or hinge")
	flags.IntVar(&options.Vote.Candidates, "candidates", defaults.Candidates, "for vote, deductive and restrictive: how many translations of each example count")
	flags.IntVar(&options.Vote.Keep, "keep", defaults.Keep, "for vote: how many templates of a group are valid at most")
	flags.Float64Var(&options.Vote.Ratio, "ratio", defaults.Ratio, "for vote: the least share of the best score that a valid template has")
	flags.Float64Var(&options.Vote.Alpha, "alpha", 0, "for inverse scoring, what is added to the rank (default 1.75); for staircase, a step's height (default 0.2)")
	flags.IntVar(&options.Vote.Step, "step", defaults.Step, "for staircase scoring, the ranks on a step; for hinge, the last rank with full points")
}

// checkMethod fills in the method's defaults, and refuses flags that it would ignore.
func (f *portFlags) checkMethod(cmd *cobra.Command, options *port.Options) error {
	if len(f.bitexts) > 2 || slices.Contains(f.bitexts, "-") {
		return usagef("--bitext is one file, or two parallel files, and not standard input")
	} else if f.bitexts != nil {
		options.Bitext = f.bitextFor(cmd, "")
	}
	if err := options.Check(); err != nil {
		return usageError{err}
	}
	if f.bitexts != nil && !options.Method.NeedsBitext() && options.OvergenerateFrom != port.FromBitext {
		return usagef("nothing would read --bitext; add --overgenerate-from bitext or a --method that learns from it, or make a translator of it with calque smt train")
	}
	if cmd.Flags().Changed("overgenerate-from") && options.Overgenerate == 0 {
		return usagef("--overgenerate-from needs --overgenerate, to say how many examples a template should have")
	}
	others := map[string][]port.Method{"candidates": {port.Deductive, port.Restrictive}, "transfer": {port.TranslateAndTag, port.Restrictive}}
	for _, name := range []string{"scoring", "candidates", "keep", "ratio", "alpha", "step", "transfer"} {
		if method := options.Method; cmd.Flags().Changed(name) && method != port.ClassifyAndVote && !slices.Contains(others[name], method) {
			return usagef("--%s does not apply to the method %s; add --method vote", name, method)
		}
	}
	return nil
}

// bitextFor returns a reader of --bitext for one target, which prints the file's notes once.
func (f *portFlags) bitextFor(cmd *cobra.Command, to string) func(visit func(bitext.Pair) error) error {
	var paths []string
	for _, path := range f.bitexts {
		paths = append(paths, forLanguage(path, to))
	}
	return bitextScanner(cmd, paths, string(f.from), to)
}
