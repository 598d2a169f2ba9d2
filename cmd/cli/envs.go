package cli

import (
	"github.com/spf13/cobra"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/reports/pages"
)

func envsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "envs [ENV]",
		Short: "List the environments, or print one as an environment file",
		Example: `  triad envs
  triad envs baird --set params.states=5 > small-baird.toml
  triad envs lake.json --set gamma=0.99 > lake.toml`,
		Args:              arguments(0, 1),
		ValidArgsFunction: completeEnv,
	}
	var sets []string
	addSet(cmd, &sets)
	output := addFormat(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) == 0 && len(sets) > 0:
			return input.Errorf("--set needs an environment to apply to, as in: envs baird --set gamma=0.9")
		case len(args) == 0:
			return output.show(pages.Environments(output.style()))
		case output.format != reports.Terminal:
			return input.Errorf("--format applies to the list: one environment is always printed as an environment file")
		}
		m, err := openEnv(args[0], sets)
		if err != nil {
			return err
		}
		noteEach(cmd, reports.Words(m.Notes))
		_, err = cmd.OutOrStdout().Write(m.TOML())
		return err
	}
	return cmd
}

func builtInNames() []string {
	var names []string
	for _, b := range envs.Catalog() {
		names = append(names, b.Name)
	}
	return names
}

// completeEnv offers the built-in names to a shell, which falls back on files.
func completeEnv(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return builtInNames(), cobra.ShellCompDirectiveDefault
}
