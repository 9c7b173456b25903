package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"calque/corpus"
)

func init() { commands = append(commands, newCorpusCommand) }

func newCorpusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "corpus",
		Short: "Measure and improve documents in two languages that are not translations of each other",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return usagef("name a command: score, improve or rank") },
	}
	cmd.AddCommand(newCorpusScoreCommand(), newCorpusImproveCommand(), newCorpusRankCommand())
	return cmd
}

// corpusScore is what corpus score prints.
type corpusScore struct {
	corpus.Score
	SourceToTarget float64 `json:"m_source_to_target"`
	TargetToSource float64 `json:"m_target_to_source"`
	RandomM        float64 `json:"random_m"`
	RandomFrom     string  `json:"random_from"`
}

func newCorpusScoreCommand() *cobra.Command {
	var (
		input   corpusFlags
		outside poolFlags
		listed  int
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "score",
		Short: "Measure how comparable two sets of documents are",
		Long: `Measure how comparable two sets of documents are.

M is the share of the content words known to the dictionary that have a translation on the other
side. It grows with size, so it comes with a baseline of the same size: documents drawn at random
from the corpus and a pool, or without a pool, words drawn at random from the dictionary.`,
		Example: "  calque corpus score --source docs/en --target docs/fr --to fr --dict en-fr.tsv",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if listed < 0 {
				return usagef("--top must be 0 or more")
			}
			c, err := input.load(cmd)
			if err != nil {
				return err
			}
			score := c.Score(c.All(), listed)
			result := corpusScore{Score: score, SourceToTarget: score.Source.M, TargetToSource: score.Target.M}
			if len(outside.inputs()) == 0 {
				result.RandomM, result.RandomFrom = c.Dictionary.RandomWordsM(score), "dictionary"
			} else {
				pool, _, err := c.ReadPool(corpus.Pool{Paths: outside.paths, Method: corpus.Random})
				if err != nil {
					return err
				}
				result.RandomM, result.RandomFrom = c.WithPool(pool).RandomDocumentsM(score), "pool"
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), result)
			}
			return result.print(cmd.OutOrStdout())
		},
	}
	input.register(cmd)
	outside.register(cmd)
	cmd.Flags().IntVar(&listed, "top", 15, "list this `number` of words with no counterpart")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

func (s corpusScore) print(out io.Writer) error {
	drawn := map[string]string{"dictionary": "as many random words of the dictionary", "pool": "as much random text of the corpus and pool"}
	fmt.Fprintf(out, "M %.3f, against %.3f for %s\n\n", s.M, s.RandomM, drawn[s.RandomFrom])
	w, e, f := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0), s.Source, s.Target
	fmt.Fprintf(w, "\t%s\t%s\n", e.Language, f.Language)
	fmt.Fprintf(w, "M towards the other side\t%.3f\t%.3f\n", e.M, f.M)
	fmt.Fprintf(w, "documents\t%d\t%d\n", e.Documents, f.Documents)
	fmt.Fprintf(w, "words\t%d\t%d\n", e.Words, f.Words)
	fmt.Fprintf(w, "distinct content words\t%d\t%d\n", e.Vocabulary, f.Vocabulary)
	fmt.Fprintf(w, "dictionary coverage\t%.1f%%\t%.1f%%\n", 100*e.Coverage, 100*f.Coverage)
	fmt.Fprintf(w, "  of running text\t%.1f%%\t%.1f%%\n", 100*e.TextCoverage, 100*f.TextCoverage)
	list := func(title string, words []corpus.WordCount) {
		counted := make([]string, len(words))
		for n, word := range words {
			counted[n] = fmt.Sprintf("%s (%d)", word.Word, word.Count)
		}
		if len(words) > 0 {
			fmt.Fprintf(w, "\n%s:\n  %s\n", title, strings.Join(counted, ", "))
		}
	}
	list(e.Language+" words with no translation in the "+f.Language+" documents", e.Unmatched)
	list(f.Language+" words with no translation in the "+e.Language+" documents", f.Unmatched)
	list(e.Language+" words that the dictionary lacks", e.Unknown)
	list(f.Language+" words that the dictionary lacks", f.Unknown)
	return w.Flush()
}
