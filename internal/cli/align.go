package cli

import (
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"calque/align"
	"calque/bitext"
	"calque/internal/files"
	"calque/internal/parallel"
	"calque/text"
)

func init() { commands = append(commands, newAlignCommand) }

var symmetrisations = map[string]func(align.Alignment) align.Links{
	"posterior":           align.Alignment.Links,
	"intersection":        align.Alignment.Intersection,
	"union":               align.Alignment.Union,
	"grow-diag-final-and": align.Alignment.GrowDiagFinalAnd,
	"forward":             align.Alignment.ForwardLinks,
	"reverse":             align.Alignment.ReverseLinks,
}

func newAlignCommand() *cobra.Command {
	var (
		from, to              languageFlag = "en", ""
		output, method        string
		tokenized, showTokens bool
	)
	methods := strings.Join(slices.Sorted(maps.Keys(symmetrisations)), ", ")
	cmd := &cobra.Command{
		Use:   "align BITEXT [TARGET]",
		Short: "Link the words of texts to the words of their translations",
		Long: `Link the words of texts to the words of their translations, learning from the input alone.

BITEXT is a TMX file, or has a text and its translation on each line, parted by a tab or |||.
With TARGET, the two files are parallel, line by line. Each pair gives one line of links:
0-1 joins source token 0 to target token 1. --show-tokens prints the tokens that are counted.`,
		Example: "  calque align corpus.tsv --show-tokens\n  calque align corpus.en corpus.fr --tokenized -o corpus.links\n  calque align memory.tmx --from en --to fr-CA",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			symmetrise := symmetrisations[method]
			if symmetrise == nil {
				return usagef("there is no --method %q; choose among %s", method, methods)
			}
			if from == to {
				return usagef("--from and --to are both %s; name two languages", from)
			}
			if err := refuseOverwrite(output, args...); err != nil {
				return err
			}
			corpus, err := readBitextArguments(cmd, args, string(from), string(to))
			if err != nil {
				return err
			}
			for _, note := range corpus.Notes {
				fmt.Fprintln(cmd.ErrOrStderr(), note)
			}
			split := splitAsTyped
			if tokenized {
				split = splitAtSpaces
			}
			pairs, err := normalisedPairs(corpus.Pairs, split)
			if err != nil {
				return err
			}
			lines := make([]string, len(pairs))
			model := align.Train(pairs)
			runtime.GC() // so that decoding reuses the memory of training
			parallel.For(len(pairs), func(_, n int) {
				lines[n] = symmetrise(model.Align(pairs[n])).String() + "\n"
				if typed := corpus.Pairs[n]; showTokens {
					lines[n] = strings.Join(split(typed.Source), " ") + "\t" + strings.Join(split(typed.Target), " ") + "\t" + lines[n]
				}
			})
			return writeResult(cmd, output, func(w io.Writer) error {
				_, err := io.WriteString(w, strings.Join(lines, ""))
				return err
			})
		},
	}
	flags := cmd.Flags()
	flags.Var(&from, "from", "the source language of a TMX file")
	flags.Var(&to, "to", "the target language of a TMX file (default: its only other language)")
	flags.BoolVar(&tokenized, "tokenized", false, "take the tokens as they are, parted by spaces")
	flags.BoolVar(&showTokens, "show-tokens", false, "print source tokens, target tokens and links, parted by tabs")
	flags.StringVar(&method, "method", "posterior", "how the two directions are combined: "+methods)
	flags.StringVarP(&output, "output", "o", "", "the file to write (default: standard output)")
	return cmd
}

func readBitextArguments(cmd *cobra.Command, paths []string, from, to string) (bitext.Bitext, error) {
	switch {
	case len(paths) == 2:
		return bitext.ReadParallel(paths[0], paths[1])
	case paths[0] == "-":
		return bitext.Parse("standard input", files.Decode(cmd.InOrStdin()), from, to)
	}
	return bitext.Read(paths[0], from, to)
}

func splitAsTyped(s string) []string {
	tokens := text.Tokenize(s)
	typed := make([]string, len(tokens))
	for n, token := range tokens {
		typed[n] = s[token.Start:token.End]
	}
	return typed
}

// splitAtSpaces keeps a no-break space within its token, as other aligners do.
func splitAtSpaces(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r == ' ' || r == '\t' })
}

// normalisedPairs tokenises a bitext, and refuses a pair that is too long to align.
func normalisedPairs(typed []bitext.Pair, split func(string) []string) ([]align.Pair, error) {
	normalise := func(s string) []string {
		tokens := split(s)
		for n, token := range tokens {
			tokens[n] = text.Normalize(token)
		}
		return tokens
	}
	pairs := make([]align.Pair, len(typed))
	parallel.For(len(typed), func(_, n int) {
		pairs[n] = align.Pair{Source: normalise(typed[n].Source), Target: normalise(typed[n].Target)}
	})
	for n, pair := range pairs {
		if length := max(len(pair.Source), len(pair.Target)); length > align.MaxTokens {
			return nil, typed[n].Place.Errorf("split it into sentences or paragraphs",
				"a side of the pair has %d tokens, and the limit is %d", length, align.MaxTokens)
		}
	}
	return pairs, nil
}
