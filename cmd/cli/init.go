package cli

import (
	_ "embed" // for starterExperiments
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/escape"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/reports"
)

//go:embed starter.toml
var starterExperiments string

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a starter experiments.toml and environment file",
		Long: `Write experiments.toml and my-env.toml, commented and ready to run, in DIR or the current folder.
A file that exists is left as it is.`,
		Example: `  triad init && triad`,
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return writeStarters(cmd, filepath.Clean(append(args, ".")[0]))
		},
	}
}

func writeStarters(cmd *cobra.Command, dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return input.Errorf("cannot make the folder %s (%v): choose another", dir, errors.Unwrap(err))
	}
	experiments, env := filepath.Join(dir, defaultFile), filepath.Join(dir, "my-env.toml")
	next := programName()
	if dir != "." {
		next += " run " + escape.Shell(experiments)
	}
	var written reports.List
	for _, file := range []struct{ path, text, use string }{
		{experiments, starterExperiments, next},
		{env, string(envs.Starter()), programName() + " --env " + escape.Shell(env)},
	} {
		switch err := createFile(file.path, file.text); {
		case errors.Is(err, fs.ErrExist):
			note(cmd, "%s exists, and is left as it is", file.path)
		case err != nil:
			return err
		default:
			written = append(written, "wrote "+file.path+"; run it with: "+file.use)
		}
	}
	if written == nil {
		return input.Errorf("nothing was written: for fresh files, name another folder, as in: %s init new", programName())
	}
	return reports.Document{written}.Write(cmd.OutOrStdout(), reports.Style{})
}
