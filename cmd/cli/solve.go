package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/reports/pages"
	"example.com/triadlab.git/triad/result"
)

func solveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "solve ENV",
		Short: "Print the exact V*, Q* and greedy policy of an environment",
		Long: `Solve the Bellman optimality equation exactly, with no features and no sampling:

  Q*(s, a) = E[r + γ V*(s′)]        V*(s) = max Q*(s, ·)

The values of the environment's target policy stand beside V*.`,
		Example: `  triad solve two-state-loop --trace 8
  triad solve gridworld --set gamma=0.5
  triad solve lake.json --set gamma=0.99 --format json`,
		Args:              arguments(1, 1),
		ValidArgsFunction: completeEnv,
	}
	var sets []string
	var options pages.SolveOptions
	addSet(cmd, &sets)
	output := addFormat(cmd)
	addCount(cmd, &options.Trace, "trace", maxTrace, "also print N steps of Q-iteration from zero, with the error and its bound")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		m, err := openEnv(args[0], sets)
		if err != nil {
			return err
		}
		noteEach(cmd, reports.Words(slices.DeleteFunc(slices.Clone(m.Notes), func(n result.Note) bool {
			return n.Kind == mdp.DefaultFeatures || n.Kind == mdp.AbsorbingStays // these are about learning
		})))
		page, err := pages.Solve(m, options, output.style())
		if err != nil {
			return err
		}
		noteEach(cmd, page.Notes)
		return output.show(page)
	}
	return cmd
}
