package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"calque/dict"
	"calque/internal/files"
	"calque/lexicon"
)

func init() { commands = append(commands, newLexiconCommand) }

func newLexiconCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lexicon",
		Short: "Mine a glossary from documents that are not translations of each other",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newLexiconMineCommand(), newLexiconEvalCommand(), newLexiconCountCommand())
	return cmd
}

// mineFlags is the flags of lexicon mine.
type mineFlags struct {
	corpusFlags
	output, format, words, method, weighting string
	counts                                   []string
	asJSON                                   bool
	minScore                                 float64
	top, terms                               int
}

func newLexiconMineCommand() *cobra.Command {
	var f mineFlags
	cmd := &cobra.Command{
		Use:   "mine",
		Short: "Find translations in comparable documents",
		Long: `Find translations in documents of two languages that treat the same subjects, with the help of a
general dictionary. It translates the terms of --words, or else the domain's own terms.

Each row has a term, a translation, a score, and an example of each. The score estimates the
probability that the translation is right; with --method standard it is a cosine.`,
		Example: "  calque lexicon mine --source docs/en --target docs/fr --to fr --dict en-fr.tsv -o glossary.csv\n" +
			"  calque lexicon mine --source docs/en --target docs/fr --to fr --dict en-fr.tsv --words terms.txt --top 5",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.mine(cmd) },
	}
	f.register(cmd)
	flags, glossary := cmd.Flags(), lexicon.GlossaryOptions()
	flags.StringVar(&f.words, "words", "", "a `file` of terms to translate, one a line, in the first column, or - for standard input (default: the domain's own terms)")
	flags.IntVar(&f.terms, "terms", lexicon.DefaultTerms, "without --words, the most terms to find")
	flags.IntVar(&f.top, "top", 0, fmt.Sprintf("the most candidates for a term (default %d with --words, else %d)", lexicon.DefaultTop, glossary.Top))
	flags.Float64Var(&f.minScore, "min-score", 0, fmt.Sprintf("the least `score` of a candidate (default 0 with --words, else %g)", glossary.MinScore))
	flags.StringVar(&f.method, "method", string(lexicon.Methods[0]), "one of "+listOf(lexicon.Methods))
	flags.StringVar(&f.weighting, "weighting", string(lexicon.Weightings[0]), "for --method standard, one of "+listOf(lexicon.Weightings))
	flags.StringArrayVar(&f.counts, "counts", nil, "a `file` of co-occurrence counts made earlier from one side's documents, or from a shard of them (repeats)")
	flags.StringVar(&f.format, "format", "", "one of "+listOf(lexicon.Formats)+" (default: by the name of -o, else tsv)")
	flags.StringVarP(&f.output, "output", "o", "", "the `file` to write (default: standard output)")
	flags.BoolVar(&f.asJSON, "json", false, "print one JSON object a row")
	cmd.MarkFlagsMutuallyExclusive("words", "terms")
	cmd.MarkFlagsMutuallyExclusive("json", "format")
	return cmd
}

func listOf[Name ~string](names []Name) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(names), "[]"), " ", ", ")
}

func (f *mineFlags) check(cmd *cobra.Command) error {
	if f.asJSON {
		f.format = string(lexicon.JSONLines)
	}
	if f.format == "" {
		f.format = string(lexicon.FormatOf(f.output))
	}
	defaults := lexicon.Options{Top: lexicon.DefaultTop}
	if f.words == "" {
		defaults = lexicon.GlossaryOptions()
	}
	if !cmd.Flags().Changed("top") {
		f.top = defaults.Top
	}
	if !cmd.Flags().Changed("min-score") {
		f.minScore = defaults.MinScore
	}
	switch {
	case !slices.Contains(lexicon.Methods, lexicon.Method(f.method)):
		return usagef("there is no --method %q; choose among %s", f.method, listOf(lexicon.Methods))
	case !slices.Contains(lexicon.Weightings, lexicon.Weighting(f.weighting)):
		return usagef("there is no --weighting %q; choose among %s", f.weighting, listOf(lexicon.Weightings))
	case !slices.Contains(lexicon.Formats, lexicon.Format(f.format)):
		return usagef("there is no --format %q; choose among %s", f.format, listOf(lexicon.Formats))
	case cmd.Flags().Changed("weighting") && f.method != string(lexicon.Standard):
		return usagef("--weighting is a setting of the standard approach; add --method standard")
	case slices.Contains([]string{".xlsx", ".xls", ".ods"}, strings.ToLower(filepath.Ext(f.output))):
		return usagef("%s would not be a workbook; name it .csv, which spreadsheets open", f.output)
	case f.top < 1 || f.terms < 1:
		return usagef("--top and --terms must be at least 1")
	case !(f.minScore >= 0 && f.minScore <= 1):
		return usagef("--min-score must be from 0 to 1, as scores are")
	}
	inputs := slices.Concat(f.inputs(), f.counts)
	if f.words != "" {
		inputs = append(inputs, f.words)
	}
	return refuseAmongDocuments(f.output, inputs...)
}

func (f *mineFlags) mine(cmd *cobra.Command) error {
	err := f.check(cmd)
	if err != nil {
		return err
	}
	// The heap is a few large arrays without pointers, so collecting often costs little.
	defer debug.SetGCPercent(debug.SetGCPercent(25))
	note := newMeter(cmd.ErrOrStderr()).note
	options := lexicon.Options{Method: lexicon.Method(f.method), Weighting: lexicon.Weighting(f.weighting), Top: f.top, MinScore: f.minScore, Note: note}
	var terms []string
	if f.words != "" {
		if terms, err = f.readTerms(cmd); err != nil {
			return err
		}
	}
	if options.SourceCounts, options.TargetCounts, err = f.loadCounts(); err != nil {
		return err
	}
	c, err := f.load(cmd)
	if err != nil {
		return err
	}
	if f.words == "" {
		if terms = lexicon.Terms(c, f.terms); len(terms) == 0 {
			return files.Place{Path: f.source[0]}.Errorf("add documents, or list the terms in --words", "no term comes back often enough to be found")
		}
	}
	pairs, err := lexicon.Mine(c, terms, options)
	if err != nil {
		return err
	}
	return writeResult(cmd, f.output, func(w io.Writer) error {
		return lexicon.Write(w, pairs, lexicon.Format(f.format), string(f.from), string(f.to))
	})
}

// loadCounts merges the counts files of each language. A language that has none gets nil.
func (f *mineFlags) loadCounts() (source, target *lexicon.Counts, err error) {
	shards := map[languageFlag][]*lexicon.Counts{}
	for _, path := range f.counts {
		counts, err := lexicon.LoadCounts(path)
		if err != nil {
			return nil, nil, err
		}
		language := languageFlag(counts.Language)
		if language != f.from && language != f.to {
			return nil, nil, files.Place{Path: path}.Errorf("check --from and --to", "these are counts of %s, not of %s or %s", language, f.from, f.to)
		}
		shards[language] = append(shards[language], counts)
	}
	if shards[f.from] != nil {
		source, err = lexicon.Merge(shards[f.from]...)
	}
	if shards[f.to] != nil && err == nil {
		target, err = lexicon.Merge(shards[f.to]...)
	}
	return source, target, err
}

// readTerms returns the distinct terms in the first column of --words.
func (f *mineFlags) readTerms(cmd *cobra.Command) ([]string, error) {
	path := f.words
	var terms []string
	seen := map[string]bool{"": true}
	add := func(term string) {
		if term = strings.Join(strings.Fields(term), " "); !seen[term] {
			seen[term], terms = true, append(terms, term)
		}
	}
	var err error
	if format := lexicon.FormatOf(path); format == lexicon.CSV || format == lexicon.TBX {
		var entries []dict.Entry
		entries, err = dict.ReadGlossary(path, string(f.from), string(f.to))
		for _, entry := range entries {
			add(entry.Source)
		}
	} else {
		err = eachLine(cmd, path, func(_ files.Place, line string) error {
			for row := range strings.SplitSeq(line, "\r") { // as Excel for Mac ends them
				term, _, _ := strings.Cut(row, "\t")
				add(term)
			}
			return nil
		})
	}
	if err == nil && len(terms) == 0 {
		err = files.Place{Path: path}.Errorf("write one term a line, or leave --words out to find the domain's own terms", "no terms")
	}
	return terms, err
}
