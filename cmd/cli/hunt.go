package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/reports/pages"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/hunt"
)

// A hunter is the command hunt.
type hunter struct {
	options hunt.Options
	subject subject
	out     string
	output  *output
}

func huntCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hunt [ENV|FILE]",
		Short: "Search random MDPs, or an environment's behaviors, for a counterexample",
		Long: `Count how many random MDPs are unstable in each of the eight cells. Then search for an unstable MDP of
each kind, simplify it, compare it with the built-in environments, train on it, and write it as a file.
With ENV, search instead for the behavior that makes that environment unstable.

The search is in the full triad, unless --set turns a switch off. No file is ever overwritten.`,
		Example: `  triad hunt
  triad hunt --states 8 --features 3 --count 100000
  triad hunt --kind spiral --seed 2
  triad hunt --set method=tdc --set eta=0.1
  triad hunt kolter --set params.p=0.5 --out unstable.toml`,
		Args:              arguments(0, 1),
		ValidArgsFunction: completeEnv,
	}
	h := &hunter{options: hunt.Defaults()}
	addCount(cmd, &h.options.States, "states", hunt.MaxStates, "states of each random MDP")
	addCount(cmd, &h.options.Actions, "actions", hunt.MaxActions, "actions of each state")
	addCount(cmd, &h.options.Features, "features", hunt.MaxFeatures, "features of each state")
	addCount(cmd, &h.options.Count, "count", hunt.MaxCount, "random MDPs in the census")
	cmd.Flags().Int64Var(&h.options.Seed, "seed", 1, "`N` selects the random MDPs and the course of the search")
	cmd.Flags().Var(word{(*string)(&h.options.Kind)}, "kind", "seek only this `KIND` of find: any, two-features, spiral or binary")
	cmd.Flags().Var(word{&h.out}, "out", "write the finds to `PATH`: a folder (default: the current one), or a .toml file for one find")
	h.subject.addFlags(cmd)
	addWorkers(cmd, &h.options.Workers)
	h.output = addFormat(cmd)
	cmd.RunE = h.run
	return cmd
}

func (h *hunter) run(cmd *cobra.Command, args []string) (err error) {
	if err := checkFree(h.out); err != nil {
		return err
	}
	e, err := h.subject.experiment(args)
	if err != nil {
		return err
	}
	defer collectSeldom()()
	var report *hunt.Report
	if len(args) == 0 || e.Settings["env"] == nil {
		report, err = h.random(cmd, e)
	} else {
		report, err = h.behavior(cmd, e)
	}
	if err != nil {
		return err
	}
	// A find that cannot be written is still printed, whole.
	var paths []string
	var unwritten error
	for _, find := range report.Finds() {
		path, err := writeFind(h.out, find.MDP.Name, string(find.MDP.TOML()))
		paths, unwritten = append(paths, path), cmp.Or(unwritten, err)
	}
	methods := h.subject.methods
	if methods == "" && len(args) > 0 && e.Methods != nil && e.Settings["env"] != args[0] { // an experiment file
		methods = args[0]
	}
	page := pages.Hunt(report, h.options, paths, methods, h.output.style())
	noteEach(cmd, page.Notes)
	if err := h.output.show(page); err != nil {
		return err
	}
	return unwritten
}

func (h *hunter) random(cmd *cobra.Command, e triad.Experiment) (*hunt.Report, error) {
	e.Name = "hunt"
	if namesFile(h.out) {
		h.options.Kind = cmp.Or(h.options.Kind, hunt.Any)
	}
	progress := newProgress(cmd, "classifying")
	defer progress.clear()
	h.options.Progress = progress.update
	return hunt.Random(cmd.Context(), e, h.options)
}

func (h *hunter) behavior(cmd *cobra.Command, e triad.Experiment) (*hunt.Report, error) {
	for _, name := range []string{"states", "actions", "features", "count", "kind"} {
		if cmd.Flags().Changed(name) {
			return nil, input.Errorf("--%s is for random MDPs, so it cannot go with the environment %v: leave one out", name, e.Settings["env"])
		}
	}
	return hunt.Behavior(cmd.Context(), e, h.options)
}
