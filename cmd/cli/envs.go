package cli

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/escape"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/reports/pages"
)

func envsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "envs [ENV]",
		Short: "List the environments, or write one as an environment file, CSV or arrays",
		Example: `  triad envs
  triad envs baird --set params.states=5 > small-baird.toml
  triad envs lake.json --set gamma=0.99 --format csv
  triad envs gridworld --out gridworld.npz`,
		Args:              arguments(0, 1),
		ValidArgsFunction: completeEnv,
	}
	var sets []string
	addSet(cmd, &sets)
	format := cmd.Flags().String("format", "", "print an environment as toml, csv, json or npz, or the list as "+strings.Join(formatNames(), ", "))
	out := cmd.Flags().String("out", "", "write the environment to this new `FILE`, in the format of its extension")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			output := &output{cmd: cmd, format: reports.Terminal}
			if len(sets) > 0 || *out != "" {
				return input.Errorf("--set and --out need an environment to apply to, as in: envs baird --set gamma=0.9")
			}
			if err := output.Set(cmp.Or(*format, string(reports.Terminal))); err != nil {
				return input.Errorf("--format %s: %v", *format, err)
			}
			return output.show(pages.Environments(output.style()))
		}
		m, err := openEnv(args[0], sets)
		if err != nil {
			return err
		}
		if *format == string(reports.Terminal) {
			*format = ""
		}
		return export(cmd, m, strings.ToLower(cmp.Or(*format, strings.TrimPrefix(filepath.Ext(*out), "."), "toml")), *out)
	}
	return cmd
}

// export writes an environment to a new file, or prints it if there is no path.
func export(cmd *cobra.Command, m *envs.MDP, format, path string) error {
	if format == "npz" && path == "" && isTerminal(cmd.OutOrStdout()) {
		return input.Errorf("an archive is not for the terminal: name a file, as in --out %s.npz", escape.FileName(m.Name))
	}
	var file strings.Builder
	notes, err := envs.Write(&file, m, format)
	if err != nil {
		return err
	}
	noteEach(cmd, reports.Words(slices.Concat(m.Notes, notes)))
	if path == "" {
		_, err = io.WriteString(cmd.OutOrStdout(), file.String())
	} else if err = createFile(path, file.String()); err != nil {
		return input.Errorf("--out: %v: name a new file, in a folder that exists", err)
	}
	return err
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
