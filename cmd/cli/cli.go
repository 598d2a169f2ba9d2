// Package cli is the triad command line. A main that registers its own methods, environments or
// approximators and then calls [Main] has every command, with those added.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/interrupt"
	"example.com/triadlab.git/internal/kernel"
)

// commands makes the subcommands, in the order that help lists them.
var commands = []func() *cobra.Command{
	runCommand,
	labCommand,
	explainCommand,
	solveCommand,
	claimsCommand,
	huntCommand,
	reportCommand,
	envsCommand,
	methodsCommand,
	settingsCommand,
	initCommand,
}

// The exit statuses.
const (
	statusDone     = 0
	statusFailure  = 1
	statusBadInput = 2
)

// grace is how long a command has to close its files after Ctrl-C, or a scheduler's SIGTERM.
const grace = 600 * time.Millisecond

var errInterrupted = errors.New("interrupted")

// Main runs the command that os.Args names, and exits.
func Main() {
	delayFirstCollection()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(Run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// Run runs a command line, given without the program's name, and returns its exit status: 0 when
// done, 1 after a failure and 2 for bad input. If ctx ends it returns within a second, whatever the
// command is doing.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := interrupted(ctx, interrupt.Do(ctx, grace, func() error { return root.ExecuteContext(ctx) }))
	if err == nil {
		return statusDone
	}
	printLines(stderr, err.Error())
	if input.IsError(err) {
		return statusBadInput
	}
	return statusFailure
}

func rootCommand() *cobra.Command {
	root := runCommand()
	root.Use = programName() + " [FILE]"
	root.Long = `A laboratory for the deadly triad. It trains a value function with function approximation,
bootstrapping and off-policy data each on or off, measures which combinations blow up the weights,
and predicts the same from the exact mean update.

Without a command it does "run". ENV is a built-in environment's name or a file's path.
Exit status: 0 done, 1 failure or a claim that does not hold, 2 bad input.`
	root.Example = `  triad                                  the standard experiments
  triad --env baird --set gamma=0.8      the eight cells on one environment
  triad lab                              the live page, in your browser
  triad explain baird                    why it diverges, and where the edge is
  triad init && triad                    start from files of your own
  triad help run                         more on running, sweeping and storing`
	root.Version = version()
	root.SetVersionTemplate(fmt.Sprintf("{{.Name}} {{.Version}} (%s, %s/%s, %v kernels)\n",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, kernel.Level))
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(flagError)
	cobra.EnableCommandSorting = false
	for _, command := range commands {
		root.AddCommand(command())
	}
	return root
}

// interrupted replaces an error that comes of the end of ctx by errInterrupted.
func interrupted(ctx context.Context, err error) error {
	if ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.Is(err, context.Cause(ctx))) {
		return errInterrupted
	}
	return err
}

// note tells the user something that is not a result.
func note(cmd *cobra.Command, format string, args ...any) {
	printLines(cmd.ErrOrStderr(), "note: "+fmt.Sprintf(format, args...))
}

func noteEach(cmd *cobra.Command, texts []string) {
	for _, text := range texts {
		note(cmd, "%s", text)
	}
}

// noter returns note in the form that other packages call.
func noter(cmd *cobra.Command) func(string) {
	return func(text string) { note(cmd, "%s", text) }
}

// printLines writes text that may quote the user, without letting it control the terminal.
func printLines(w io.Writer, text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintln(w, input.Printable(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")))
	}
}

func programName() string { return strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") }

// release is the version of a release build, which sets it through the linker.
var release string

// version returns the laboratory's version, also when it is part of a user's program.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == "example.com/triadlab.git" && module.Replace == nil && module.Version != "" {
				return strings.Trim(module.Version, "()")
			}
		}
	}
	return "devel"
}
