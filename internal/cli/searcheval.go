package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"calque/internal/files"
	"calque/search/trec"
)

// runScores is the report on one run. The maps are by the name of a measure.
type runScores struct {
	Run    string             `json:"run"`
	Topics int                `json:"topics"`
	Means  map[string]float64 `json:"measures"`
	// P is the paired t-test against the first run, over the topics that the two share.
	P       map[string]float64            `json:"p,omitempty"`
	ByTopic map[string]map[string]float64 `json:"by_topic,omitempty"`
}

func newSearchEvalCommand() *cobra.Command {
	var complete, perTopic, asJSON bool
	cmd := &cobra.Command{
		Use:   "eval QRELS RUN...",
		Short: "Score TREC runs as trec_eval does, and test their differences",
		Long: `Score TREC runs by MAP, nDCG and recall, as trec_eval does: over the judged topics that a run has.

Each later run is compared with the first by Student's paired t-test, two-sided, over the topics that both have.`,
		Example: "  calque search eval qrels.txt english.run french.run --complete",
		Args:    cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			judgements, err := trec.ReadJudgements(args[0])
			if err != nil {
				return err
			}
			var reports []runScores
			for _, path := range args[1:] {
				run, err := trec.ReadRun(path)
				if err != nil {
					return err
				}
				topics := judgements.Topics(run)
				switch {
				case len(topics) == 0:
					return files.Place{Path: path}.Errorf("check that the two files use the same topic ids", "none of the run's topics is judged in %s", args[0])
				case complete:
					topics = slices.Sorted(maps.Keys(judgements))
				case len(topics) < len(judgements):
					fmt.Fprintf(cmd.ErrOrStderr(), "%s has %d of the %d judged topics; --complete would score the others 0.\n", path, len(topics), len(judgements))
				}
				reports = append(reports, scoreRun(path, run, judgements, topics))
			}
			for n := range reports[1:] {
				reports[n+1].compareWith(reports[0])
			}
			for n := range reports {
				if !perTopic {
					reports[n].ByTopic = nil
				}
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), map[string]any{"runs": reports})
			}
			return printRunScores(cmd.OutOrStdout(), reports)
		},
	}
	cmd.Flags().BoolVar(&complete, "complete", false, "score 0 for each judged topic that a run lacks, as trec_eval -c does")
	cmd.Flags().BoolVar(&perTopic, "per-topic", false, "also print each topic's scores")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the scores as JSON")
	return cmd
}

func scoreRun(name string, run trec.Run, judgements trec.Judgements, topics []string) runScores {
	report := runScores{Run: name, Topics: len(topics), Means: map[string]float64{}, ByTopic: map[string]map[string]float64{}}
	for _, topic := range topics {
		report.ByTopic[topic] = map[string]float64{}
	}
	for _, measure := range trec.Measures {
		scores := judgements.Score(run, topics, measure)
		report.Means[measure.Name] = trec.Mean(scores)
		for n, topic := range topics {
			report.ByTopic[topic][measure.Name] = scores[n]
		}
	}
	return report
}

func (r *runScores) compareWith(first runScores) {
	r.P = map[string]float64{}
	topics := slices.Sorted(maps.Keys(r.ByTopic))
	for name := range r.Means {
		var own, other []float64
		for _, topic := range topics {
			if scores, shared := first.ByTopic[topic]; shared {
				own, other = append(own, r.ByTopic[topic][name]), append(other, scores[name])
			}
		}
		r.P[name] = trec.PairedT(own, other)
	}
}

func printRunScores(w io.Writer, reports []runScores) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(label string, values map[string]float64) {
		for _, measure := range trec.Measures {
			label += fmt.Sprintf("\t%.4f", values[measure.Name])
		}
		fmt.Fprintln(table, label)
	}
	header := []string{"run", "topics"}
	for _, measure := range trec.Measures {
		header = append(header, measure.Name)
	}
	fmt.Fprintln(table, strings.Join(header, "\t"))
	for _, report := range reports {
		if row(fmt.Sprintf("%s\t%d", report.Run, report.Topics), report.Means); report.P != nil {
			row("  p against the first\t", report.P)
		}
		for _, topic := range slices.Sorted(maps.Keys(report.ByTopic)) {
			row("  "+printable(topic)+"\t", report.ByTopic[topic])
		}
	}
	return table.Flush()
}
