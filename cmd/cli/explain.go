package cli

import (
	"github.com/spf13/cobra"

	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/reports/pages"
	"example.com/triadlab.git/triad/explain"
)

func explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain ENV",
		Short: "Say why an environment diverges or not, and where the edge is",
		Long: `Explain one cell from its exact mean update, without training: the policies and features, the
spectrum, the fixed point, the values of each setting at which stability changes, the largest stable
step, and which methods would be stable. The cell is the full triad, unless --set turns a switch off.`,
		Example: `  triad explain baird
  triad explain baird --set method=tdc
  triad explain kolter --set params.p=0.71
  triad explain my-env.toml --set off_policy=false --format json`,
		Args:              arguments(1, 1),
		ValidArgsFunction: completeEnv,
	}
	var sets []string
	addSet(cmd, &sets)
	output := addFormat(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		e, err := experimentWith(args[0], sets)
		if err != nil {
			return err
		}
		x, err := explain.Explain(cmd.Context(), e)
		if err != nil {
			return err
		}
		noteEach(cmd, reports.Words(x.Notes))
		x.Notes = reports.Worded(x.Notes)
		return output.show(pages.Explain(x, output.style()))
	}
	return cmd
}
