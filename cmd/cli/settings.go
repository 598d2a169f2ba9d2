package cli

import (
	"github.com/spf13/cobra"

	"example.com/triadlab.git/reports/pages"
)

func settingsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "settings",
		Short:   "List the settings that experiment files and --set take",
		Example: `  triad settings --format markdown`,
		Args:    arguments(0, 0),
	}
	output := addFormat(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		return output.show(pages.Settings(output.style()))
	}
	return cmd
}
