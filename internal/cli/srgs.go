package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"calque/grammar/srgs"
	"calque/nlu"
)

// engineFor returns the engine to train, which is the grammar when the output is an SRGS file.
func engineFor(cmd *cobra.Command, engine, output string) (string, error) {
	if _, isSRGS := srgs.FormOf(output); !isSRGS {
		return engine, nil
	}
	if engine != "grammar" && cmd.Flags().Changed("engine") {
		return "", usagef("a %s cannot be written as SRGS; use --engine grammar, or give -o another extension", engine)
	}
	return "grammar", nil
}

// readValueLists reads each LABEL=FILE of --values.
func readValueLists(flags []string, output string) (lists []nlu.List, err error) {
	for _, flag := range flags {
		label, path, _ := strings.Cut(flag, "=")
		if label == "" || path == "" {
			return nil, usagef("--values is %q; write it as LABEL=FILE, as in city=cities.grxml", flag)
		}
		if err := refuseOverwrite(output, path); err != nil {
			return nil, err
		}
		parser, err := srgs.Open(path)
		if err != nil {
			return nil, err
		}
		list, err := parser.Values(label)
		if err != nil {
			return nil, err
		}
		lists = append(lists, list)
	}
	return lists, nil
}
