package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/reports/pages"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/learn"
)

func methodsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "methods [METHOD]",
		Short: "List the update rules, or print one's equations, ready to paste and change",
		Example: `  triad methods
  triad methods tdrc
  triad --env baird --set method=tdrc --set tdrc.beta=0.5`,
		Args:              arguments(0, 1),
		ValidArgsFunction: cobra.FixedCompletions(learn.Names(), cobra.ShellCompDirectiveNoFileComp),
	}
	output := addFormat(cmd)
	var file string
	addMethods(cmd, &file)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		own, err := ownMethods(file)
		if err != nil {
			return err
		}
		methods, err := triad.Methods(own...)
		if err != nil {
			return err
		}
		if len(args) == 0 {
			return output.show(pages.Methods(methods, output.style()))
		}
		names := make([]string, len(methods))
		for i, m := range methods {
			names[i] = m.Name
		}
		name, ok := input.Match(args[0], names)
		if !ok {
			return input.Place{}.Unknown("method", args[0], names)
		}
		return output.show(pages.Method(methods[slices.Index(names, name)], output.style()))
	}
	return cmd
}
