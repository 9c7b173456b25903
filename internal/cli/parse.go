package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"calque/internal/files"
	"calque/internal/parallel"
	"calque/internal/web"
	"calque/model"
	"calque/nlu"
)

// parseBatchBytes is the most input that is parsed at once.
const parseBatchBytes = 128 << 10

func init() { commands = append(commands, newParseCommand) }

func newParseCommand() *cobra.Command {
	var job parseJob
	var dialogue dialogueFlags
	cmd := &cobra.Command{
		Use:   "parse MODEL [TEXT]",
		Short: "Find the intent and slots of utterances",
		Long: "Find the intent and slots of TEXT, or else of each line of standard input.\n" +
			"Each parse is printed as a row of JSON, whose offsets count code points.",
		Example: "  calque parse fr.model \"un vol pour Boston\"\n  calque parse fr.model --jsonl < rows.jsonl",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			switch {
			case job.nbest < 1 || job.nbest > model.MaxParses:
				return usagef("--nbest is %d; use 1 to %d", job.nbest, model.MaxParses)
			case job.asRasa && (job.nbest > 1 || dialogue != dialogueFlags{}):
				return usagef("Rasa's shape has one parse and plain values; drop --nbest, --now and --expect")
			case len(args) == 2 && job.jsonl:
				return usagef("--jsonl reads standard input; drop it or the text")
			case len(args) == 2 && !utf8.ValidString(args[1]):
				return usagef("the text is not valid UTF-8; set the terminal to UTF-8")
			}
			if job.asRasa {
				job.parser, err = model.Load(args[0])
			} else {
				job.parser, err = dialogue.load(args[0])
			}
			if err != nil {
				return err
			}
			job.input, job.output = cmd.InOrStdin(), cmd.OutOrStdout()
			if len(args) == 2 {
				job.pending = []inputLine{{text: args[1]}}
				return job.answerPending()
			}
			return job.answerLines()
		},
	}
	cmd.Flags().BoolVar(&job.jsonl, "jsonl", false, `read rows {"id", "text"}, and keep each id`)
	cmd.Flags().IntVar(&job.nbest, "nbest", 1, "print up to this many parses of each utterance, with their rank")
	cmd.Flags().BoolVar(&job.asRasa, "rasa", false, "print each parse as Rasa's /model/parse answers")
	dialogue.addTo(cmd)
	return cmd
}

type inputLine struct {
	place files.Place
	text  string
}

// parseJob answers the lines that it holds whenever it is about to wait for more. A person or a
// program in dialogue thus gets each answer at once, and a file is parsed in batches on all cores.
type parseJob struct {
	parser  model.Parser
	nbest   int
	jsonl   bool
	asRasa  bool
	input   io.Reader
	output  io.Writer
	pending []inputLine
	failure error
}

func (j *parseJob) Read(buffer []byte) (int, error) {
	if err := j.answerPending(); err != nil {
		return 0, err
	}
	return j.input.Read(buffer)
}

func (j *parseJob) answerLines() error {
	err := files.ScanLines("-", files.Decode(bufio.NewReaderSize(j, parseBatchBytes)), func(place files.Place, line string) error {
		if !j.jsonl || strings.TrimSpace(line) != "" {
			j.pending = append(j.pending, inputLine{place, line})
		}
		return nil
	})
	return cmp.Or(j.answerPending(), err)
}

// answerPending prints the answers in order, up to the first line that fails.
func (j *parseJob) answerPending() error {
	if j.failure != nil || len(j.pending) == 0 {
		return j.failure
	}
	answers, errs := make([][]byte, len(j.pending)), make([]error, len(j.pending))
	parallel.For(len(j.pending), func(_, i int) { answers[i], errs[i] = j.answer(j.pending[i]) })
	for i, err := range errs {
		if err != nil {
			answers, j.failure = answers[:i], j.pending[i].place.Errorf("", "%v", err)
			break
		}
	}
	_, err := j.output.Write(bytes.Join(answers, nil))
	j.pending, j.failure = j.pending[:0], cmp.Or(j.failure, err)
	return j.failure
}

func (j *parseJob) answer(line inputLine) (rows []byte, err error) {
	asked := nlu.Utterance{Text: line.text}
	if j.jsonl {
		if err := asked.UnmarshalJSON([]byte(line.text)); err != nil {
			return nil, err
		}
	}
	if j.asRasa {
		parse, err := web.RasaParse(j.parser, asked.Text)
		if err == nil {
			rows, err = json.Marshal(parse)
		}
		return append(rows, '\n'), err
	}
	parses, err := j.parser.Parse(asked.Text, j.nbest)
	if err != nil {
		return nil, err
	}
	for i, parse := range parses {
		parse.ID = asked.ID
		parse.Extra = map[string]json.RawMessage{"id": asked.Extra["id"]} // a numeric id stays a number
		if j.nbest > 1 {
			parse.Extra["rank"] = strconv.AppendInt(nil, int64(i+1), 10)
		}
		row, err := parse.MarshalJSON()
		if err != nil {
			return nil, err
		}
		rows = append(append(rows, row...), '\n')
	}
	return rows, nil
}
