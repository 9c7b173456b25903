// Cobra writes the completion scripts, and completes commands, flags and paths. This file adds the
// values of flags: languages, and the choices that a flag's help lists.

package cli

import (
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var (
	suggestedLanguages = strings.Fields("ar da de en es fi fr fr-CA hi it ja ko nl pl pt pt-BR ro ru sv tr zh")
	// choiceList matches "a, b or c" or "a, b, c" where it opens a flag's help, or follows its colon or "one of".
	choiceList = regexp.MustCompile(`(?:^|: |one of )([a-z][a-z-]*(?:(?:, | or )[a-z][a-z-]*)+)(?:$|;)`)
	remark     = regexp.MustCompile(` \([^)]*\)`)
)

func addCompletions(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if values := flagValues(flag); values != nil {
			cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
		}
	})
	for _, child := range cmd.Commands() {
		addCompletions(child)
	}
}

func flagValues(flag *pflag.Flag) []string {
	if strings.HasPrefix(flag.Value.Type(), "language") {
		return suggestedLanguages
	}
	if list := choiceList.FindStringSubmatch(remark.ReplaceAllString(flag.Usage, "")); list != nil {
		return strings.Split(strings.Replace(list[1], " or ", ", ", 1), ", ")
	}
	return nil
}
