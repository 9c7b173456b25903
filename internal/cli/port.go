package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"calque/dict"
	"calque/nlu"
	"calque/nlu/format"
	"calque/port"
	"calque/text"
	"calque/text/morph"
)

func init() { commands = append(commands, newPortCommand) }

type portCall struct {
	portFlags
	base               port.Options
	targets            languagesFlag
	trusted, formality string
	without            []string
}

func newPortCommand() *cobra.Command {
	var call portCall
	cmd := &cobra.Command{
		Use:   "port DATA --to LANG -o OUT",
		Short: "Translate an assistant's examples, with every span in place",
		Long: `Translate an assistant's examples, lists and prompts, and place every span on the translations.
Intents, slots, roles and canonical values stay as they are. The output has the input's format,
unless its extension or --format names another. In paths, {lang} stands for each target.`,
		Example: "  calque port nlu.yml --to fr -o nlu.fr.yml\n  calque port data/ --to fr,de -o 'data-{lang}/' --glossary terms.csv",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return call.run(cmd, args[0]) },
	}
	call.register(cmd)
	flags, options := cmd.Flags(), &call.base
	flags.SortFlags = false
	flags.Var(&call.targets, "to", "the target language, or several: fr,de,es")
	flags.BoolVar(&options.Fast, "fast", false, "search less, for about half the time")
	flags.StringVar(&call.formality, "formality", "", "formal (vous) or informal (tu) (default: examples get both)")
	flags.StringVar(&call.trusted, "trusted", "", "real examples in the target language, which guide the port and join it")
	flags.StringSliceVar(&call.without, "without", nil, "for consensus, parts to switch off: dressing, copying, aligner, repair, rescoring, variants")
	call.registerMethods(cmd, options)
	cmd.MarkFlagRequired("to")
	return cmd
}

// target is one language of a port.
type target struct {
	options port.Options
	output  *format.Output
	extra   []nlu.Utterance // trusted examples that the export does not hold yet
	result  *port.Result
}

func (c *portCall) run(cmd *cobra.Command, path string) error {
	if err := c.check(cmd); err != nil {
		return err
	}
	doc, data, err := c.source(cmd, path)
	if err != nil {
		return err
	}
	// Everything that can be wrong with the call is found before the long part starts.
	progress := newMeter(cmd.ErrOrStderr())
	defer progress.finish()
	targets := make([]*target, len(c.targets))
	for i, to := range c.targets {
		if targets[i], err = c.prepare(cmd, doc, data, to, path); err != nil {
			return err
		}
		if i > 0 && text.BaseLanguage(to) != text.BaseLanguage(c.targets[0]) && sameTranslations(targets[0].options.Glossary, targets[i].options.Glossary) {
			return usagef("%s has one column of translations for %s and %s; name each column's language in a header, or put {lang} in the path", c.glossary, c.targets[0], to)
		}
	}
	for _, t := range targets {
		release, err := c.useTranslator(cmd, &t.options, progress)
		if err != nil {
			return err
		}
		defer release()
		if t.options.Progress = progress.follow(t.options.To); c.formality != "" && !morph.For(t.options.To).HasFormality() {
			progress.note("Calque has no rules of address for " + t.options.To + ", so --formality does not apply to it.")
		}
	}
	for _, t := range targets {
		if t.result, err = port.Port(cmd.Context(), data, t.options); err != nil {
			return err
		}
		t.result.Include(t.extra)
	}
	progress.finish()
	return c.write(cmd, data, targets)
}

func (c *portCall) check(cmd *cobra.Command) error {
	var known bool
	if c.base.Formality, known = map[string]morph.Formality{"": morph.Neutral, "formal": morph.Formal, "informal": morph.Informal}[c.formality]; !known {
		return usagef("--formality is formal or informal, not %q", c.formality)
	}
	for _, part := range c.without {
		c.base.Without = append(c.base.Without, port.Part(part))
	}
	return c.checkMethod(cmd, &c.base)
}

func (c *portCall) prepare(cmd *cobra.Command, doc *format.Document, data *nlu.Dataset, to, path string) (t *target, err error) {
	t = &target{}
	if t.output, err = c.destination(cmd, doc, to, path, c.trusted); err != nil {
		return nil, err
	}
	if len(c.targets) > 1 && !strings.Contains(c.output, "{lang}") && !t.output.SeveralLanguages() {
		return nil, usagef("one %s output holds one language; put {lang} in its name, as in -o 'out.{lang}.jsonl'", t.output.Format.Name)
	}
	if t.options, err = c.options(cmd, c.base, data, to, t.output); err != nil {
		return nil, err
	}
	if tag, held := doc.Language(to); held && tag != data.Lang {
		existing, err := doc.Dataset(tag)
		if err != nil {
			return nil, err
		}
		if t.options.Trusted = existing.Utterances; !t.output.KeepsInput() {
			t.extra = existing.Utterances
		}
	}
	if c.trusted != "" {
		given, err := readDataset(cmd, forLanguage(c.trusted, to), to)
		if err != nil {
			return nil, err
		}
		if err := port.CheckTrusted(data, given.Utterances); err != nil {
			return nil, err
		}
		t.options.Trusted, t.extra = slices.Concat(t.options.Trusted, given.Utterances), slices.Concat(t.extra, given.Utterances)
	}
	return t, nil
}

// sameTranslations reports whether two glossaries are one column that translates something.
func sameTranslations(a, b []dict.Entry) bool {
	return slices.Equal(a, b) && slices.ContainsFunc(a, func(e dict.Entry) bool { return text.Key(e.Source) != text.Key(e.Target) })
}

// write writes the targets that share a path together, and prints each one's summary.
func (c *portCall) write(cmd *cobra.Command, data *nlu.Dataset, targets []*target) error {
	together := len(targets)
	if strings.Contains(c.output, "{lang}") {
		together = 1
	}
	for group := range slices.Chunk(targets, together) {
		var ports []*nlu.Dataset
		for _, t := range group {
			ports = append(ports, t.result.Dataset)
		}
		losses, err := group[0].output.WritePort(string(c.from), ports...)
		if err != nil {
			return err
		}
		rememberOutput(group[0].output.Path)
		for i, t := range group {
			s := summarize(data, t.result.Dataset, t.result.LeftOut, losses[i], t.output.Path)
			s.Collisions, s.DoubtfulForms = append(s.Collisions, t.result.Collisions...), t.result.DoubtfulForms
			s.Closed = closedSlots(t.options.Ontology)
			if err := s.print(cmd, c.asJSON); err != nil {
				return err
			}
		}
	}
	return nil
}
