package cli

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/triadlab.git/internal/interrupt"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/store"
)

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Merge stored results and render them, without training",
		Long: `Merge the results that --out stored, and render them without training. The shards of a run merge
into the bytes that it gives unsharded; any that is missing or does not match is named.
A DIR may also be a results.json, from any version of the program.`,
		Example: `  triad report results --format latex
  triad report results --out results           merge the shards in one folder, and write the report
  triad report node1 node2 --out merged
  triad report results --figures paper.toml --out results      draw what the file now asks for
  triad report results --partial               look at a run that is still going`,
		Args: arguments(1, math.MaxInt),
	}
	var out, figures string
	output := addFormat(cmd)
	cmd.Flags().Var(word{&out}, "out", "also write results.json and the report in `DIR`")
	cmd.Flags().Var(word{&figures}, "figures", "draw the figures and tables that the experiment `FILE` asks for, in place of the stored requests")
	partial := cmd.Flags().Bool("partial", false, "render the cells that are stored, even if some are missing")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		results, err := store.Read(paths, *partial, noter(cmd))
		if err != nil {
			return err
		}
		if figures != "" {
			experiments, err := triad.ReadFile(figures)
			if err != nil {
				return err
			}
			if err := triad.SetViews(results.Set, experiments...); err != nil {
				return err
			}
		}
		defer spareMemory(len(results.Results))()
		report := reports.New(results.Set)
		if out != "" {
			err = publish(cmd, out, results, report)
		}
		return errors.Join(output.printReport(report), err)
	}
	return cmd
}

// publish writes results.json and the report. It writes the first even if the second cannot be drawn.
func publish(cmd *cobra.Command, dir string, results store.Stored, report *reports.Report) error {
	var files map[string][]byte
	failure := interrupt.Recover(func() (err error) {
		files, err = report.Files()
		return err
	})
	if failure != nil {
		files, failure = nil, fmt.Errorf("cannot draw the report: %w", failure)
	}
	if err := errors.Join(failure, store.Publish(cmd.Context(), dir, results, files, noter(cmd))); err != nil {
		return err
	}
	note(cmd, "the report is %s", filepath.Join(dir, "report.html"))
	return nil
}
