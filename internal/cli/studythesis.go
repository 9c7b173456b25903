package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"calque/bitext"
	"calque/internal/files"
	"calque/nlu"
	"calque/port"
	"calque/study"
)

func init() {
	studyCommands = append(studyCommands, newDataStudy, newCurvesStudy, newScoringStudy, newOvergenerationStudy,
		newDisparityStudy, newHapaxStudy, newCorrelationStudy, newCardinalityStudy, newTranslationStudy)
}

const (
	disparitySize        = 15
	disparitySizeMeaning = "how many examples each template is cut or over-generated to"
)

func newDataStudy() *cobra.Command {
	var out studyOutput
	var lang languageFlag
	cmd := &cobra.Command{
		Use:   "data TRAIN TEST",
		Short: "Count examples, spans and templates, and how often templates repeat",
		Args:  cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := out.check(args...); err != nil {
				return err
			}
			var sets [2][]nlu.Utterance
			for i, path := range args {
				data, err := readDataset(cmd, path, string(lang))
				if err != nil {
					return err
				}
				if sets[i] = data.Utterances; len(sets[i]) == 0 {
					return files.Place{Path: path}.Errorf("add some", "there is no example to count")
				}
			}
			return out.show(cmd, study.Data(sets[0], sets[1]))
		},
	}
	out.register(cmd)
	cmd.Flags().Var(&lang, "lang", "the language to take from exports that hold several")
	return cmd
}

// usualSizes are the points of a learning curve, as far as there are examples.
var usualSizes = []int{0, 50, 100, 200, 500, 1000}

func newCurvesStudy() *cobra.Command {
	var c labCall
	var names []string
	var sizes []int
	var step int
	cmd := c.scoring("curves", "Score each method as real target examples are added", func(cmd *cobra.Command) (table study.Table, err error) {
		var methods []port.Method
		for _, name := range names {
			options := c.lab.Options
			if options.Method = port.Method(name); options.Method != study.Baseline && options.Method != study.Lists {
				if err := options.Check(); err != nil {
					return table, usagef("%w; a curve may also be %s or %s", err, study.Baseline, study.Lists)
				}
			}
			methods = append(methods, options.Method)
		}
		real := &nlu.Dataset{}
		if c.real != "" {
			if files.Contains(c.real, c.test) {
				return table, usagef("--real and --test are the same data; a parser must not learn from its test")
			}
			if real, err = c.readTarget(cmd, c.real); err != nil {
				return table, err
			}
		}
		if sizes, err = curveSizes(sizes, step, len(real.Utterances)); err != nil {
			return table, err
		}
		curves := func(ctx context.Context) (study.Table, error) { return c.lab.Curves(ctx, real, methods, sizes) }
		if !slices.ContainsFunc(methods, func(method port.Method) bool { return method != study.Baseline }) {
			return curves(cmd.Context())
		}
		return c.translating(cmd, curves)
	})
	cmd.Example = "  calque study curves en.jsonl --to fr --test fr.test.jsonl --real fr.train.jsonl -o results"
	flags := cmd.Flags()
	flags.StringVar(&c.real, "real", "", "the real examples in the target language to draw from (default: none, which compares the methods alone)")
	flags.StringSliceVar(&names, "methods", []string{"baseline", "translate", "vote", "consensus"}, "methods of port, baseline (real examples alone) or lists (with the ported values)")
	c.registerBitext(cmd, "a parallel text, for the methods that learn from one")
	flags.IntSliceVar(&sizes, "sizes", nil, "the numbers of real examples (default: 0,50,100,200,500,1000)")
	flags.IntVar(&step, "step", 0, "take every multiple of this as a size, as the thesis does with 50")
	cmd.MarkFlagsMutuallyExclusive("sizes", "step")
	c.registerDraws(cmd)
	c.registerSeed(cmd)
	return cmd
}

// curveSizes returns the sizes in order: those given, or else the multiples of a step, or else the usual ones.
func curveSizes(given []int, step, available int) (sizes []int, err error) {
	for _, size := range given {
		if size < 0 || size > available {
			return nil, usagef("--sizes asks for %d examples, and --real gives %d", size, available)
		}
	}
	for size := 0; step > 0 && size <= available; size += step {
		given = append(given, size)
	}
	if len(given) == 0 {
		for _, size := range usualSizes {
			given = append(given, min(size, available))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(given))), nil
}

func newScoringStudy() *cobra.Command {
	var c labCall
	return c.scoring("scoring", "Compare the scoring functions of the vote", func(cmd *cobra.Command) (study.Table, error) {
		return c.translating(cmd, c.lab.Scoring)
	})
}

// sized runs an experiment that takes the study's size.
func (c *labCall) sized(size *int, experiment func(context.Context, int) (study.Table, error)) func(*cobra.Command) (study.Table, error) {
	return func(cmd *cobra.Command) (study.Table, error) {
		return c.translating(cmd, func(ctx context.Context) (study.Table, error) { return experiment(ctx, *size) })
	}
}

func newOvergenerationStudy() *cobra.Command {
	var c labCall
	var size int
	cmd := c.scoring("overgeneration", "Compare real groups of examples with over-generated ones", c.sized(&size, c.lab.Overgeneration))
	c.registerGroups(cmd, &size, 6, "the examples for each template in the fixed set")
	c.registerDraws(cmd)
	return cmd
}

func newCardinalityStudy() *cobra.Command {
	var c labCall
	var size int
	cmd := c.scoring("cardinality", "Score the vote with 1, 2, 3... examples for each template", c.sized(&size, c.lab.Cardinality))
	c.registerGroups(cmd, &size, 4, "the most examples for each template; smaller groups are left out")
	c.registerDraws(cmd)
	return cmd
}

func newDisparityStudy() *cobra.Command {
	var c labCall
	var size int
	cmd := c.porting("disparity", "Measure how far examples' translations are from their group's vote", c.sized(&size, c.lab.Disparity))
	c.registerGroups(cmd, &size, disparitySize, disparitySizeMeaning)
	return cmd
}

// familiar runs an experiment that takes the study's size, and the familiarity under --bitext if it is given.
func (c *labCall) familiar(size *int, experiment func(context.Context, int, study.Familiarity) (study.Table, error)) func(*cobra.Command) (study.Table, error) {
	return func(cmd *cobra.Command) (study.Table, error) {
		var familiarity study.Familiarity
		if c.bitexts != nil {
			var sources []string
			err := c.lab.Options.Bitext(func(pair bitext.Pair) error {
				sources = append(sources, pair.Source)
				return nil
			})
			if err != nil {
				return study.Table{}, err
			}
			familiarity = study.FamiliarityOf(sources)
		}
		return c.translating(cmd, func(ctx context.Context) (study.Table, error) { return experiment(ctx, *size, familiarity) })
	}
}

func newHapaxStudy() *cobra.Command {
	var c labCall
	var size int
	cmd := c.scoring("hapax", "Compare ways to keep one example of each template", c.familiar(&size, c.lab.Hapax))
	c.registerBitext(cmd, "the translator's training text, to add the set of the examples most like it")
	c.registerGroups(cmd, &size, disparitySize, disparitySizeMeaning)
	c.registerDraws(cmd)
	return cmd
}

func newCorrelationStudy() *cobra.Command {
	var c labCall
	var size int
	cmd := c.porting("correlation", "Correlate disparity with likeness to the translator's training text", c.familiar(&size, c.lab.Correlation))
	cmd.Use += " --bitext BITEXT"
	c.registerBitext(cmd, "the translator's training text")
	cmd.MarkFlagRequired("bitext")
	c.registerGroups(cmd, &size, disparitySize, disparitySizeMeaning)
	return cmd
}

func newTranslationStudy() *cobra.Command {
	var out studyOutput
	var referencePath string
	var lowerCase bool
	cmd := &cobra.Command{
		Use:     "translation [FILE...] --reference FILE",
		Short:   "Score translations by BLEU and chrF",
		Long:    "Score translations by BLEU and chrF, as sacreBLEU does by default. Each file, or else standard input, has\na line for each line of the reference.",
		Example: "  calque translate --to fr < test.en | calque study translation --reference test.fr",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				paths = []string{"-"}
			}
			if err := out.check(append(paths, referencePath)...); err != nil {
				return err
			}
			reference, err := allLines(cmd, referencePath)
			if err != nil || len(reference) == 0 {
				return cmp.Or(err, files.Place{Path: referencePath}.Errorf("give one translation a line", "the reference is empty"))
			}
			outputs := make([]study.Output, len(paths))
			for i, path := range paths {
				if outputs[i].Lines, err = allLines(cmd, path); err != nil {
					return err
				}
				if outputs[i].Name = path; len(outputs[i].Lines) != len(reference) {
					return files.Place{Path: path}.Errorf("give a line for each, an empty one where there is no translation",
						"it has %d lines, and the reference has %d", len(outputs[i].Lines), len(reference))
				}
			}
			return out.show(cmd, study.Translation(reference, outputs, lowerCase))
		},
	}
	out.register(cmd)
	cmd.Flags().StringVar(&referencePath, "reference", "", "a person's translation, one segment a line")
	cmd.Flags().BoolVar(&lowerCase, "lowercase", false, "ignore case")
	cmd.MarkFlagRequired("reference")
	return cmd
}

// allLines reads a file, or the command's standard input for "-".
func allLines(cmd *cobra.Command, path string) (lines []string, err error) {
	err = eachLine(cmd, path, func(_ files.Place, line string) error {
		lines = append(lines, line)
		return nil
	})
	return lines, err
}
