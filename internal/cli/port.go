package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"calque/internal/files"
	"calque/port"
	"calque/review"
	"calque/text/morph"
	"calque/translate/engines"
)

func init() { commands = append(commands, newPortCommand) }

type portCall struct {
	portFlags
	base               port.Options
	targets            languagesFlag
	trusted, formality string
	without            []string
	config             string
	onlyCheck          bool
	fromFile           settings // those that no flag overruled
}

func newPortCommand() *cobra.Command {
	var call portCall
	cmd := &cobra.Command{
		Use:   "port [DATA] --to LANG -o OUT",
		Short: "Translate an assistant's examples, with every span in place",
		Long: `Translate an assistant's examples, lists and prompts, and place every span on the translations.
Intents, slots, roles and canonical values stay as they are. The output has the input's format,
unless its extension or --format names another. In paths, {lang} stands for each target.

Run it again to bring the port up to date: only what changed is translated, and what people
corrected is kept. With a calque.yaml, it needs no arguments.`,
		Example: "  calque port nlu.yml --to fr -o nlu.fr.yml\n  calque port data/ --to fr,de -o 'data-{lang}/' --glossary terms.csv\n  calque port --check",
		Args:    cobra.MaximumNArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return call.run(cmd, args) },
	}
	call.register(cmd)
	flags, options := cmd.Flags(), &call.base
	flags.SortFlags = false
	flags.Var(&call.targets, "to", "the target language, or several: fr,de,es")
	flags.BoolVar(&options.Fast, "fast", false, "search less, for about half the time")
	flags.StringVar(&call.formality, "formality", "", "formal (vous) or informal (tu) (default: examples get both)")
	flags.StringVar(&call.trusted, "trusted", "", "real examples in the target language, which guide the port and join it")
	flags.StringSliceVar(&call.without, "without", nil, "for consensus, parts to switch off: dressing, copying, aligner, repair, variants")
	call.registerMethods(cmd, options)
	flags.BoolVar(&call.onlyCheck, "check", false, "translate and write nothing; say what is out of date, and fail if anything is")
	flags.StringVar(&call.config, "config", "", "the project's settings (default: "+settingsName+", if there is one)")
	flags.Lookup("fresh").Usage = "translate everything again, without the cache; decisions and edits move to a backup folder"
	cmd.MarkFlagsMutuallyExclusive("check", "fresh")
	return cmd
}

func (c *portCall) run(cmd *cobra.Command, args []string) error {
	source, err := c.settle(cmd, args)
	if err != nil {
		return err
	}
	if err := c.check(cmd); err != nil {
		return err
	}
	progress := newMeter(cmd.ErrOrStderr())
	defer progress.finish()
	job := review.Job{
		Source: source, Output: c.output, Format: c.format, To: c.targets, Options: c.base, Fresh: c.fresh,
		Glossary: c.glossary, Ontology: c.ontology, Trusted: c.trusted, Inputs: slices.Concat(c.lexicons, c.bitexts, engines.Inputs(c.names)),
		Engine: c.describeEngine, Stdin: cmd.InOrStdin(), Stdout: cmd.OutOrStdout(), Note: progress.note,
		Progress: func(lang, stage string, done, total int) { progress.follow(lang)(stage, done, total) },
		Open: func(_ context.Context, options *port.Options) (func() error, error) {
			if err := c.fromFile.refuseServers(); err != nil {
				return nil, err
			}
			c.from = languageFlag(options.From)
			if err := c.useBitext(cmd, options); err != nil {
				return nil, err
			}
			return c.useTranslator(cmd, options, progress)
		},
	}
	if cmd.Flags().Changed("from") {
		job.From = string(c.from)
	}
	if c.onlyCheck {
		return c.printCheck(cmd, job)
	}
	ctx, stop := untilSignal(cmd)
	defer stop()
	cmd.SetContext(ctx)
	reports, err := review.Update(ctx, job)
	progress.finish()
	for _, report := range reports {
		err = errors.Join(err, summarizePort(report).print(cmd, c.asJSON))
	}
	switch {
	case err != nil && ctx.Err() != nil && c.fresh:
		return errors.New("interrupted; --fresh keeps no translations, so the same command starts again")
	case err != nil && ctx.Err() != nil:
		return errors.New("interrupted; the translations so far are cached, so the same command resumes from here")
	}
	return asUsage(err)
}

func asUsage(err error) error {
	if errors.As(err, new(review.UsageError)) {
		return usageError{err}
	}
	return err
}

// settle takes from the project's settings what the call lacks, and returns the data's path. The
// settings of a project do not apply to other data.
func (c *portCall) settle(cmd *cobra.Command, args []string) (string, error) {
	project, err := readSettings(c.config, cmd.Flags())
	if err != nil {
		return "", err
	}
	source := project.first("data")
	if len(args) > 0 {
		if source != "" && c.config == "" && !(files.Contains(source, args[0]) && files.Contains(args[0], source)) {
			project = nil
		}
		source = args[0]
	}
	if source == "" {
		return "", usagef("name the data to port, or set data in %s", settingsName)
	}
	if c.fromFile, err = project.apply(cmd); err != nil {
		return "", err
	}
	return source, c.fromFile.confineOutput(c.targets...)
}

func (c *portCall) check(cmd *cobra.Command) error {
	if !c.onlyCheck {
		if err := c.checkJSON(); err != nil {
			return err
		}
	}
	var known bool
	if c.base.Formality, known = morph.ParseFormality(c.formality); !known {
		return usagef("--formality is formal or informal, not %q", c.formality)
	}
	for _, part := range c.without {
		c.base.Without = append(c.base.Without, port.Part(part))
	}
	return c.checkMethod(cmd, &c.base)
}

func (c *portCall) describeEngine(lang string) (map[string]string, error) {
	engine, err := c.engineOptions(lang).Describe()
	if err != nil {
		return nil, err
	}
	for _, path := range c.bitexts {
		engine["bitext"] = strings.TrimSpace(engine["bitext"] + " " + filepath.Base(forLanguage(path, lang)))
	}
	return engine, nil
}

func (c *portCall) printCheck(cmd *cobra.Command, job review.Job) error {
	all, err := review.Check(job)
	if err != nil {
		return asUsage(err)
	}
	var stale []string
	for _, changes := range all {
		if !changes.UpToDate() {
			stale = append(stale, changes.Lang)
		}
		if !c.asJSON {
			printChanges(cmd.OutOrStdout(), changes)
		} else if err := printJSON(cmd.OutOrStdout(), struct {
			review.Changes
			UpToDate bool `json:"up_to_date"`
		}{changes, changes.UpToDate()}); err != nil {
			return err
		}
	}
	if len(stale) > 0 {
		return fmt.Errorf("out of date: %s; run the same command without --check", strings.Join(stale, ", "))
	}
	return nil
}
