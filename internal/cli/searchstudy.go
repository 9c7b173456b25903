package cli

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"calque/search"
	"calque/search/index"
	"calque/search/trec"
	"calque/study"
)

func init() { studyCommands = append(studyCommands, newRetrievalStudyCommand) }

func newRetrievalStudyCommand() *cobra.Command {
	var (
		out                        studyOutput
		searching                  searchFlags
		topics, monolingual, qrels string
	)
	cmd := &cobra.Command{
		Use:   "retrieval INDEX",
		Short: "Measure what mined lexicons add to cross-language search (Li et al., table 3)",
		Long: `Measure what mined lexicons add to cross-language search (Li et al., table 3).

It gives the MAP of the monolingual topics, of each --dict alone, and of each --dict with each --lexicon.
The paper's lexicons come from "calque lexicon mine --method standard" on the original corpus, and on
the outputs of "calque corpus improve" with --method greedy and --method cluster.`,
		Example: `  calque study retrieval news.index --from fr --topics fr.tsv --monolingual en.tsv --qrels qrels.txt \
    --dict small.tsv --dict large.tsv --lexicon original.tsv --lexicon greedy.tsv --lexicon improved.tsv`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := cmp.Or(searching.check(), out.check(slices.Concat(searching.inputs(), args, []string{topics, monolingual, qrels})...)); err != nil {
				return err
			}
			x, err := index.Open(args[0])
			if err != nil {
				return err
			}
			defer x.Close()
			options, _, err := searching.options(cmd, x.Language())
			if err != nil {
				return err
			}
			task := study.RetrievalTask{Index: args[0], From: options.From, Dictionaries: options.Dictionaries, Lexicons: options.Lexicons, Model: options.Model}
			if task.Topics, err = trec.ReadTopics(topics); err != nil {
				return err
			}
			if task.Monolingual, err = trec.ReadTopics(monolingual); err != nil {
				return err
			}
			if task.Judgements, err = trec.ReadJudgements(qrels); err != nil {
				return err
			}
			table, err := study.Retrieval(cmd.Context(), task)
			if err != nil {
				return err
			}
			return out.show(cmd, table)
		},
	}
	out.register(cmd)
	searching.registerResources(cmd, search.Indri)
	cmd.Flags().StringVar(&topics, "topics", "", "the `file` of topics in the --from language")
	cmd.Flags().StringVar(&monolingual, "monolingual", "", "the `file` of the same topics in the documents' language")
	cmd.Flags().StringVar(&qrels, "qrels", "", "the `file` of relevance judgements")
	for _, name := range []string{"from", "topics", "monolingual", "qrels", "dict"} {
		cmd.MarkFlagRequired(name)
	}
	return cmd
}
