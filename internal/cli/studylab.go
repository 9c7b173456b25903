package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"calque/internal/files"
	"calque/model"
	"calque/nlu"
	"calque/nlu/format"
	"calque/port"
	"calque/study"
)

// labCall holds what the studies that port and score have in common.
type labCall struct {
	portFlags
	out              studyOutput
	lab              study.Lab
	to               languageFlag
	test, real, tune string // paths
	progress         *meter
}

// command returns a study of a source dataset. run is called once the shared inputs are read.
func (c *labCall) command(name, short string, run func(cmd *cobra.Command) (study.Table, error)) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name + " DATA --to LANG",
		Short: short,
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			c.progress = newMeter(cmd.ErrOrStderr())
			defer c.progress.finish()
			if err := c.load(cmd, args[0]); err != nil {
				return err
			}
			c.lab.Options.Progress = c.progress.follow(string(c.to))
			table, err := run(cmd)
			if err != nil {
				return err
			}
			c.progress.finish()
			return c.out.show(cmd, table)
		},
	}
	flags, vote := cmd.Flags(), &c.lab.Options.Vote
	c.lab.Draws, *vote = 1, port.DefaultVote
	c.out.register(cmd)
	flags.Var(&c.to, "to", "the target language")
	flags.StringVar(&c.glossary, "glossary", "", "terms to obey, as for port")
	flags.StringVar(&c.ontology, "ontology", "", "an edited ontology file, as for port")
	flags.StringVar((*string)(&c.lab.Options.Transfer), "transfer", string(port.VerbatimSearch), "how the thesis's methods place spans: verbatim, cascade or search")
	cmd.MarkFlagRequired("to")
	return cmd
}

// porting is command for a study that takes the user's translator.
func (c *labCall) porting(name, short string, run func(cmd *cobra.Command) (study.Table, error)) *cobra.Command {
	cmd := c.command(name, short, run)
	c.translatorFlags.register(cmd)
	c.registerLexicon(cmd)
	return cmd
}

// scoring is porting for a study that trains parsers, and scores them on a test set.
func (c *labCall) scoring(name, short string, run func(cmd *cobra.Command) (study.Table, error)) *cobra.Command {
	cmd := c.porting(name, short, run)
	cmd.Use += " --test TEST"
	c.registerTest(cmd)
	cmd.MarkFlagRequired("test")
	return cmd
}

func (c *labCall) registerTest(cmd *cobra.Command) {
	flags, vote := cmd.Flags(), &c.lab.Options.Vote
	flags.StringVar(&c.test, "test", "", "annotated examples in the target language, on which parsers are scored")
	flags.StringVar(&c.lab.Engine, "engine", "grammar", "the parser to train: "+strings.Join(model.Engines, " or "))
	flags.IntVar(&vote.Candidates, "candidates", vote.Candidates, "how many translations of each example vote")
	flags.IntVar(&vote.Keep, "keep", vote.Keep, "how many templates of a group are valid at most")
	flags.Float64Var(&vote.Ratio, "ratio", vote.Ratio, "the least share of the best score that a valid template has")
}

func (c *labCall) registerBitext(cmd *cobra.Command, meaning string) {
	cmd.Flags().StringArrayVar(&c.bitexts, "bitext", nil, meaning+"; twice for two parallel files")
}

func (c *labCall) registerSeed(cmd *cobra.Command) {
	cmd.Flags().Uint64Var(&c.lab.Seed, "seed", 1, "the seed of the random draws")
}

func (c *labCall) registerDraws(cmd *cobra.Command) {
	cmd.Flags().IntVar(&c.lab.Draws, "draws", 5, "how many times each random set is drawn")
}

// registerGroups adds the flags of a study on groups, which has a size of its own.
func (c *labCall) registerGroups(cmd *cobra.Command, size *int, usual int, meaning string) {
	cmd.Flags().IntVar(size, "size", usual, meaning)
	c.registerTemplates(cmd)
}

func (c *labCall) registerTemplates(cmd *cobra.Command) {
	c.registerSeed(cmd)
	cmd.Flags().IntVar(&c.lab.Templates, "templates", 0, "use only this many source templates, the commonest that have a slot (default: all)")
}

// studyLimits are the ranges of the flags that count something, far above real use.
var studyLimits = []struct {
	flag        string
	least, most int
}{{"draws", 1, 100}, {"size", 2, 100}, {"templates", 0, 1 << 30}, {"step", 0, 1 << 30}}

func (c *labCall) load(cmd *cobra.Command, path string) (err error) {
	for _, limit := range studyLimits {
		if value, err := cmd.Flags().GetInt(limit.flag); err == nil && (value < limit.least || value > limit.most) {
			return usagef("--%s goes from %d to %d", limit.flag, limit.least, limit.most)
		}
	}
	if len(c.bitexts) > 2 || slices.Contains(c.bitexts, "-") {
		return usagef("--bitext is one file, or two parallel files, and not standard input")
	}
	if err := c.lab.Options.Check(); err != nil {
		return usageError{err}
	}
	if err := model.CheckEngine(c.lab.Engine); err != nil && c.test != "" {
		return usageError{err}
	}
	if err := c.out.check(slices.Concat(c.bitexts, c.lexicons, []string{path, c.test, c.real, c.tune, c.glossary, c.ontology})...); err != nil {
		return err
	}
	if _, c.lab.Source, err = c.source(cmd, path); err != nil {
		return err
	}
	if c.lab.Options, err = c.options(cmd, c.lab.Options, c.lab.Source, string(c.to), anySpans); err != nil || c.test == "" {
		return err
	}
	test, err := c.readTarget(cmd, c.test)
	if err == nil {
		c.lab.Test = test.Utterances
	}
	return err
}

// anySpans stands for the output of a study's ports, which are never written.
var anySpans = &format.Output{Format: &format.Format{Holds: format.Holds{InWord: true}}}

// readTarget reads real examples, and checks that they are the source's application in another language.
func (c *labCall) readTarget(cmd *cobra.Command, path string) (*nlu.Dataset, error) {
	data, err := readDataset(cmd, path, string(c.to))
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(data.Utterances, func(u nlu.Utterance) bool {
		return slices.ContainsFunc(u.Spans, func(span nlu.Span) bool { return c.lab.Options.Ontology.Concepts[span.Label] != nil })
	}) {
		return nil, files.Place{Path: path}.Errorf("annotate it with the source's slots", "no example has a span with a label of the source")
	}
	err = port.CheckTrusted(c.lab.Source, data.Utterances)
	if fault := new(files.Error); errors.As(err, &fault) {
		fault.Problem = strings.Replace(fault.Problem, "trusted examples", "of its examples", 1)
	}
	return data, err
}

// translating runs an experiment with the translator open.
func (c *labCall) translating(cmd *cobra.Command, experiment func(context.Context) (study.Table, error)) (study.Table, error) {
	release, err := c.useTranslator(cmd, &c.lab.Options, c.progress)
	if err != nil {
		return study.Table{}, err
	}
	defer release()
	return experiment(cmd.Context())
}
