package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"example.com/triadlab.git/reports/pages"
	"example.com/triadlab.git/triad/explain"
)

func explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain ENV|FILE",
		Short: "Say why an environment diverges or not, and where the edge is",
		Long: `Explain one cell without training: one update worked through, the exact mean update, and what
would change the verdict. The cell is the full triad, unless --set turns a switch off.
In place of an environment it takes an experiment file, with the methods that the file defines.`,
		Example: `  triad explain theta-2theta --out figures
  triad explain baird --details
  triad explain baird --set method=tdc
  triad explain baird --methods my-rules.toml --set method=my-td
  triad explain kolter --set params.p=0.71
  triad explain my-env.toml --set off_policy=false --format json`,
		Args:              arguments(1, 1),
		ValidArgsFunction: completeEnv,
	}
	var subject subject
	subject.addFlags(cmd)
	output := addFormat(cmd)
	details := cmd.Flags().Bool("details", false, "print everything: policies, spectrum, fixed point, every edge and every method")
	var folder string
	addFigureFolder(cmd, &folder)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		e, err := subject.experiment(args)
		if err != nil {
			return err
		}
		x, err := explain.Explain(cmd.Context(), e)
		if err != nil {
			return err
		}
		output.short = !*details
		page := pages.Explain(x, output.style())
		noteEach(cmd, page.Notes)
		return errors.Join(writeFigures(cmd, folder, x.Env, page), output.show(page))
	}
	return cmd
}
