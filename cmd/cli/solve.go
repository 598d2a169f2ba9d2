package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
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
  triad solve gridworld --set gamma=0.5 --out figures
  triad solve gridworld --evaluate 3 --policy uniform
  triad solve lake.json --set gamma=0.99 --format json`,
		Args:              arguments(1, 1),
		ValidArgsFunction: completeEnv,
	}
	var sets []string
	var options pages.SolveOptions
	addSet(cmd, &sets)
	output := addFormat(cmd)
	addCount(cmd, &options.Trace, "trace", maxTrace, "also print N steps of Q-iteration from zero, with the error and its bound")
	addCount(cmd, &options.Evaluate, "evaluate", maxTrace, "also print N sweeps of policy evaluation from zero")
	cmd.Flags().Var(word{&options.Policy}, "policy", "--evaluate the policy `P`: "+strings.Join(pages.Policies(), ", ")+" (default: the first)")
	var folder string
	addFigureFolder(cmd, &folder)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if options.Policy != "" && options.Evaluate == 0 {
			return input.Errorf("--policy says which policy to evaluate: add --evaluate N for N sweeps")
		}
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
		return errors.Join(writeFigures(cmd, folder, m.Name, page), output.show(page))
	}
	return cmd
}
