package cli

import (
	"github.com/spf13/cobra"

	"calque/bitext"
	"calque/study"
)

func init() { studyCommands = append(studyCommands, newAdaptationStudy) }

func newAdaptationStudy() *cobra.Command {
	var c labCall
	var adaptation study.Adaptation
	cmd := c.command("adaptation", "Train translators on the part of a bitext that is near the data, and compare them", func(cmd *cobra.Command) (table study.Table, err error) {
		if !(adaptation.Share > 0 && adaptation.Share <= 1) {
			return table, usagef("--share is above 0 and up to 1, such as 0.25")
		}
		real, err := readDataset(cmd, c.real, string(c.to))
		if err != nil {
			return table, err
		}
		if c.tune != "" {
			err := bitextScanner(cmd, []string{c.tune}, string(c.from), string(c.to))(func(pair bitext.Pair) error {
				adaptation.Tune = append(adaptation.Tune, pair)
				return nil
			})
			if err != nil {
				return table, err
			}
		}
		adaptation.References, adaptation.Bitext = real.Utterances, c.lab.Options.Bitext
		return c.lab.Adaptation(cmd.Context(), adaptation)
	})
	cmd.Use += " --bitext BITEXT --real REAL"
	c.from = "en"
	flags := cmd.Flags()
	flags.Var(&c.from, "from", "the source language")
	c.registerBitext(cmd, "the parallel text to select from")
	flags.StringVar(&c.real, "real", "", "people's translations of the examples, under the same IDs, for BLEU")
	flags.StringVar(&c.tune, "tune", "", "parallel text on which to tune each translator (default: none is tuned)")
	flags.Float64Var(&adaptation.Share, "share", 0.5, "the size of each selection, as a share of the bitext's")
	c.registerTest(cmd)
	c.registerTemplates(cmd)
	cmd.MarkFlagRequired("bitext")
	cmd.MarkFlagRequired("real")
	return cmd
}
