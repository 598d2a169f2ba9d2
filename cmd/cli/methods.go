package cli

import (
	"github.com/spf13/cobra"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/reports/pages"
	"example.com/triadlab.git/triad/learn"
)

func methodsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "methods [METHOD]",
		Short: "List the update rules, or show one's equations and settings",
		Example: `  triad methods
  triad methods tdrc
  triad --env baird --set method=tdrc --set tdrc.beta=0.5`,
		Args:              arguments(0, 1),
		ValidArgsFunction: cobra.FixedCompletions(learn.Names(), cobra.ShellCompDirectiveNoFileComp),
	}
	output := addFormat(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return output.show(pages.Methods(output.style()))
		}
		name, ok := input.Match(args[0], learn.Names())
		if !ok {
			return input.Place{}.Unknown("method", args[0], learn.Names())
		}
		return output.show(pages.Method(learn.Lookup(name)))
	}
	return cmd
}
