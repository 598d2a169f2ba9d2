package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/pages"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/claims"
)

func claimsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "claims [NAME...]",
		Short: "Rerun the published results, and say which hold",
		Long: `Rerun the published results, and say which hold. A claim is an experiment, run as yours would be,
and a check of its rows. With names, only those run, and each prints its experiment file.

The exit status is 1 if a claim does not hold.`,
		Example: `  triad claims
  triad claims kolter-pole spiral
  triad claims --format json`,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return claimNames(claims.All()), cobra.ShellCompDirectiveNoFileComp
		},
	}
	var options triad.Options
	addWorkers(cmd, &options.Workers)
	output := addFormat(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		chosen, err := chooseClaims(args)
		if err != nil {
			return err
		}
		progress := newProgress(cmd, "testing claims")
		options.Progress = progress.update
		outcomes, err := claims.Run(cmd.Context(), chosen, options)
		progress.clear()
		if err != nil {
			return err
		}
		return cmp.Or(output.show(pages.Claims(outcomes, len(args) > 0, output.style())), failedClaims(outcomes))
	}
	return cmd
}

func claimNames(all []claims.Claim) (names []string) {
	for _, c := range all {
		names = append(names, c.Name)
	}
	return names
}

func chooseClaims(args []string) ([]claims.Claim, error) {
	all := claims.All()
	names, wanted := claimNames(all), map[string]bool{}
	for _, arg := range args {
		name, ok := input.Match(arg, names)
		if !ok {
			return nil, input.Place{}.Unknown("claim", arg, names)
		}
		wanted[name] = true
	}
	return slices.DeleteFunc(all, func(c claims.Claim) bool { return len(args) > 0 && !wanted[c.Name] }), nil
}

// failedClaims returns an error that names the claims which do not hold, if there are any.
func failedClaims(outcomes []claims.Outcome) error {
	var failed []string
	for _, c := range outcomes {
		if !c.Holds {
			failed = append(failed, c.Name)
		}
	}
	if failed == nil {
		return nil
	}
	return fmt.Errorf("%s did not hold: %s", notation.Plural(len(failed), "claim"), strings.Join(failed, ", "))
}
