package cli

import (
	"fmt"
	"math"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"calque/internal/files"
	"calque/internal/spill"
	"calque/ngram"
	"calque/translate/phrase"
)

func init() { smtCommands = append(smtCommands, newSMTLMCommand, newSMTPerplexityCommand) }

// binaryModelSuffix ends the name of a language model that is not in the ARPA format.
const binaryModelSuffix = ".ngram"

func newSMTLMCommand() *cobra.Command {
	var (
		output string
		order  int
		memory = memoryFlag(phrase.DefaultMemory)
	)
	cmd := &cobra.Command{
		Use:   "lm TEXT -o MODEL",
		Short: "Estimate a Kneser-Ney language model, for this or another toolkit",
		Long: `Estimate a modified Kneser-Ney language model from one sentence a line, with its words parted by spaces.
The model is in the ARPA format, or in Calque's memory-mapped one if its name ends in .ngram.`,
		Example: "  calque smt lm corpus.fr --order 4 -o fr.arpa.gz",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if order < 1 || order > ngram.MaxOrder {
				return usagef("--order must be from 1 to %d", ngram.MaxOrder)
			}
			if err := refuseOverwrite(output, args[0]); err != nil {
				return err
			}
			defer debug.SetMemoryLimit(debug.SetMemoryLimit(int64(memory)))
			vocabulary, counter := ngram.NewVocabulary(), ngram.NewCounter(order, "", int64(memory)*3/4)
			defer counter.Close()
			var words []ngram.Word
			err := eachSentence(cmd, args[0], func(tokens []string) {
				words = words[:0]
				for _, token := range tokens {
					words = append(words, vocabulary.Add(token))
				}
				counter.Add(words)
			})
			if err != nil {
				return err
			}
			buffer := spill.Space{Memory: int64(memory)}.NewBuffer()
			defer buffer.Close()
			if err := counter.Estimate(cmd.Context(), vocabulary, buffer); err != nil {
				return err
			}
			stored, err := buffer.Bytes()
			if err != nil {
				return err
			}
			model, err := ngram.FromBytes(stored)
			if err != nil {
				return err
			}
			if strings.HasSuffix(output, binaryModelSuffix) {
				return model.Save(output)
			}
			return writeResult(cmd, output, model.WriteARPA)
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the file to write (default: standard output)")
	cmd.Flags().IntVar(&order, "order", 5, "the length of the longest n-grams")
	cmd.Flags().Var(&memory, "memory", "about how much memory counting may use, as 500M or 8G; the rest goes to the temporary folder")
	return cmd
}

func newSMTPerplexityCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "perplexity MODEL TEXT",
		Short:   "Measure how well a language model predicts a text",
		Long:    "Measure how well a language model, ARPA or .ngram, predicts one sentence a line, with its words parted by spaces.",
		Example: "  calque smt perplexity fr.arpa.gz test.fr",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			open := ngram.ReadARPA
			if strings.HasSuffix(args[0], binaryModelSuffix) {
				open = ngram.Open
			}
			model, err := open(args[0])
			if err != nil {
				return err
			}
			defer model.Close()
			var result struct {
				Perplexity float64 `json:"perplexity"`
				Sentences  int     `json:"sentences"`
				Words      int     `json:"words"`
				Unknown    int     `json:"unknown"`
			}
			total := 0.0
			err = eachSentence(cmd, args[1], func(tokens []string) {
				total, result.Sentences, result.Words = total+model.Score(tokens), result.Sentences+1, result.Words+len(tokens)
				for _, token := range tokens {
					if model.ID(token) == ngram.Unknown {
						result.Unknown++
					}
				}
			})
			if err != nil {
				return err
			}
			if result.Perplexity = math.Pow(10, -total/float64(result.Words+result.Sentences)); asJSON {
				return printJSON(cmd.OutOrStdout(), result)
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "perplexity %.2f on %d sentences; %d of %d words are unknown\n", result.Perplexity, result.Sentences, result.Unknown, result.Words)
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the figures as JSON")
	return cmd
}

// eachSentence visits the words of each line of a tokenised text, and refuses a text with none.
func eachSentence(cmd *cobra.Command, path string, visit func(tokens []string)) (err error) {
	words := 0
	visitLine := func(place files.Place, line string) error {
		if strings.ContainsAny(line, "\x00\r") {
			return place.Errorf("save the file as UTF-8 text, with LF or CRLF line ends", "the line holds a zero byte or a carriage return")
		}
		tokens := splitAtSpaces(line)
		words += len(tokens)
		visit(tokens)
		return nil
	}
	err = eachLine(cmd, path, visitLine)
	if err == nil && words == 0 {
		return files.Place{Path: path}.Errorf("give one sentence a line", "there are no words")
	}
	return err
}
