package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"calque/examples"
	"calque/internal/files"
	"calque/model"
	"calque/nlu"
	"calque/port"
)

func init() { commands = append(commands, newDemoCommand) }

// demoSentences are not among the translated examples.
var demoSentences = []string{
	"je voudrais un vol de Toronto à Londres vendredi",
	"Réserve deux billets pour Madrid en classe affaires, s'il te plaît",
	"est-ce que je peux avoir un siège côté fenêtre ?",
	"annulez ma réservation",
	"ma valise n'est pas arrivée",
}

const demoPortsShown = 5

func newDemoCommand() *cobra.Command {
	var call portFlags
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Port a small airline assistant to French, train on it, and parse a few sentences",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			data, err := demoData(cmd)
			if err != nil {
				return err
			}
			out, progress := cmd.OutOrStdout(), newMeter(cmd.ErrOrStderr())
			fmt.Fprintf(out, "1. Porting the %d English examples of examples/airline.yml to French\n", len(data.Utterances))
			options := port.Options{From: "en", To: "fr", Progress: progress.follow("fr")}
			release, err := call.useTranslator(cmd, &options, progress)
			if err != nil {
				return err
			}
			defer release()
			result, err := port.Port(cmd.Context(), data, options)
			if progress.finish(); err != nil {
				return err
			}
			showPorts(cmd, data, result.Dataset)
			fmt.Fprintf(out, "2. Training a parser on the %d French examples\n", len(result.Dataset.Utterances))
			parser, err := model.Train(result.Dataset, "")
			if err != nil {
				return err
			}
			fmt.Fprintln(out, "3. Parsing new French sentences")
			for _, sentence := range demoSentences {
				parses, err := parser.Parse(sentence, 1)
				if err != nil {
					return err
				}
				fmt.Fprintf(out, "   %-16s %s\n", parses[0].Intent, parses[0])
			}
			fmt.Fprintln(out, "For your own assistant: calque port nlu.yml --to fr -o nlu.fr.yml")
			return nil
		},
	}
	call.from = "en"
	cmd.Flags().StringArrayVar(&call.names, "translator", nil, "an English to French model: its name on the Hugging Face hub, or its folder")
	return cmd
}

// demoData reads the example as any user's file is read.
func demoData(cmd *cobra.Command) (*nlu.Dataset, error) {
	dir, err := os.MkdirTemp("", "calque-demo")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "airline.yml")
	if err := files.WriteBytes(path, examples.Airline); err != nil {
		return nil, err
	}
	return readDataset(cmd, path, "en")
}

// showPorts prints the first annotated example of a few intents, and its port.
func showPorts(cmd *cobra.Command, source, ported *nlu.Dataset) {
	sources, shown := map[string]nlu.Utterance{}, map[string]bool{}
	for _, u := range source.Utterances {
		sources[u.ID] = u
	}
	for _, u := range ported.Utterances {
		if len(u.Spans) > 0 && !shown[u.Intent] && len(shown) < demoPortsShown {
			shown[u.Intent] = true
			fmt.Fprintf(cmd.OutOrStdout(), "   %s\n → %s\n", withoutValues(sources[u.Source]), u)
		}
	}
}
