package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/triadlab.git/internal/escape"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/reports/pages"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/result"
	"example.com/triadlab.git/triad/store"
)

// maxTrace is the most steps that --trace prints.
const maxTrace = 10_000

// A runner is the run command with its flags.
type runner struct {
	selection
	cmd     *cobra.Command
	output  *output
	out     string
	workers int
	shard   shard
	trace   int
	dryRun  bool
	details bool
	records bool
}

func runCommand() *cobra.Command {
	r := new(runner)
	r.cmd = &cobra.Command{
		Use:   "run [FILE]",
		Short: "Run the experiments of a file, or the eight cells on one environment",
		Long: `Run the experiments of FILE: by default ./experiments.toml, or else the built-in copy of it.
A setting that is a list or a range is swept.`,
		Example: `  triad run --env baird --trace 10
  triad run --env my-env.toml --set task=control --set seeds=100
  triad run --env baird --set 'method=[td,tdc,etd]' --format markdown
  triad run --env baird --set 'alpha={from=1e-4,to=0.1,count=16,log=true}' --dry-run
  triad run sweep.toml --out results                 store and report; a rerun resumes
  triad run sweep.toml --out results --shard 2/8     then: triad report results`,
		Args: fileArgument,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				r.file = args[0]
			}
			return r.run()
		},
	}
	flags := r.cmd.Flags()
	flags.SortFlags = false
	r.addFlags(r.cmd)
	r.output = addFormat(r.cmd)
	flags.BoolVar(&r.details, "details", false, "print every table and note, in place of the short form of the standard experiments")
	flags.BoolVar(&r.records, "records", false, "print JSON with each row's runs and curves, as results.json has them")
	flags.Var(word{&r.out}, "out", "also store results and write the report in `DIR`; a rerun resumes")
	addWorkers(r.cmd, &r.workers)
	flags.Var(&r.shard, "shard", "run only part I of N, counting from 1")
	addCount(r.cmd, &r.trace, "trace", maxTrace, "print the first N updates of one run in full, and stop")
	flags.BoolVar(&r.dryRun, "dry-run", false, "check the input, count the cells and updates, and stop")
	return r.cmd
}

func (r *runner) run() error {
	if r.trace > 0 && (r.out != "" || r.shard.of > 0 || r.dryRun) {
		return input.Errorf("--trace only prints one run's first updates, so it cannot go with --out, --shard or --dry-run")
	}
	if r.records && (r.trace > 0 || r.dryRun || r.cmd.Flags().Changed("format") && r.output.format != reports.JSON) {
		return input.Errorf("--records prints results as JSON, so it cannot go with --trace, --dry-run or another --format")
	}
	experiments, optional, err := r.experiments()
	if err != nil {
		return err
	}
	planning := newProgress(r.cmd, "planning")
	r.output.short = !r.details && r.out == "" && r.standard()
	plan, err := triad.NewPlan(experiments...)
	planning.clear()
	if err != nil {
		return err
	}
	noteEach(r.cmd, reports.Words(plan.Notes()))
	cells, _ := plan.Size()
	defer spareMemory(cells)()
	switch {
	case r.trace > 0:
		trace, err := plan.Trace(r.trace)
		if err != nil {
			return err
		}
		return r.output.show(pages.Trace(trace, r.output.style()))
	case r.dryRun:
		err = r.output.show(pages.Size(plan, r.shard.of, r.output.style()))
	case r.out != "":
		err = r.runStored(plan)
	default:
		err = r.runPlain(plan)
	}
	if err == nil && len(optional) > 0 && r.shard.of == 0 {
		note(r.cmd, "--only NAME or --all runs the optional experiments: %s", strings.Join(optional, ", "))
	}
	return err
}

// train runs the plan until it is done or the user interrupts it.
func (r *runner) train(plan *triad.Plan, cells triad.Store) (*result.Set, error) {
	ctx := r.cmd.Context()
	bar := newProgress(r.cmd, "training")
	defer bar.clear()
	set, err := plan.Run(ctx, triad.Options{
		Workers: r.workers, Shard: r.shard.index, Shards: r.shard.of, Store: cells, Progress: bar.update, NoFigures: !r.records,
	})
	if err != nil {
		return nil, interrupted(ctx, err)
	}
	return r.signed(set), nil
}

// signed records in set how to reproduce it.
func (r *runner) signed(set *result.Set) *result.Set {
	set.Program, set.Command = version(), r.command()
	return set
}

func (r *runner) print(set *result.Set, report *reports.Report) error {
	if r.records {
		return store.Stored{Set: set}.Encode(r.cmd.OutOrStdout())
	}
	return r.output.printReport(report)
}

func (r *runner) runPlain(plan *triad.Plan) error {
	set, err := r.train(plan, nil)
	if errors.Is(err, errInterrupted) {
		return fmt.Errorf("%w: nothing was stored; with --out DIR, a rerun resumes", err)
	}
	if err != nil {
		return err
	}
	if r.shard.of > 1 {
		note(r.cmd, "shard %v was not stored: merging shards needs --out DIR", &r.shard)
	}
	return r.print(set, reports.New(set))
}

func (r *runner) runStored(plan *triad.Plan) error {
	journal, err := store.Open(r.cmd.Context(), r.out, store.Job{
		Outline: r.signed(plan.Outline()), IDs: plan.IDs(), Shard: r.shard.index, Shards: r.shard.of, Note: noter(r.cmd),
	})
	if err != nil {
		return err
	}
	set, err := r.train(plan, journal)
	if err != nil {
		return fmt.Errorf("%w\nthe finished cells are stored in %s, and the same command resumes", cmp.Or(err, journal.Close()), r.out)
	}
	failure := cmp.Or(journal.End(len(set.Results)), journal.Close())
	if reused := journal.Reused(); reused > 0 {
		note(r.cmd, "already stored in %s: %s, out of %s", r.out, notation.Plural(reused, "cell"), notation.Count(len(set.Results)))
	}
	report := reports.New(set)
	if r.shard.of <= 1 {
		failure = errors.Join(failure, publish(r.cmd, r.out, store.Stored{Run: journal.Run(), Set: set}, report))
	} else if failure == nil {
		note(r.cmd, "shard %v is stored; once all are, merge them: %s report %s --out %[3]s", &r.shard, programName(), escape.Shell(r.out))
	}
	// Printing comes last, because a closed pipe ends the process.
	return errors.Join(r.print(set, report), failure)
}
