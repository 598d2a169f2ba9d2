package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/reports/pages"
)

// An output is a command's standard output, and the flag --format that shapes it.
type output struct {
	cmd    *cobra.Command
	format reports.Format
	short  bool // the terminal gets the short form, where there is one
}

// addFormat adds --format.
func addFormat(cmd *cobra.Command) *output {
	o := &output{cmd: cmd, format: reports.Terminal}
	cmd.Flags().Var(o, "format", "print as "+strings.Join(formatNames(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formatNames(), cobra.ShellCompDirectiveNoFileComp))
	return o
}

func formatNames() []string {
	var names []string
	for _, f := range reports.Formats() {
		names = append(names, string(f))
	}
	return names
}

func (o *output) Type() string   { return "F" }
func (o *output) String() string { return string(o.format) }

func (o *output) Set(text string) error {
	name, ok := input.Match(text, formatNames())
	if !ok {
		return fmt.Errorf("must be one of %s", strings.Join(formatNames(), ", "))
	}
	o.format = reports.Format(name)
	return nil
}

func (o *output) style() reports.Style {
	color := isTerminal(o.cmd.OutOrStdout()) && os.Getenv("NO_COLOR") == ""
	return reports.Style{Format: o.format, Color: color, Short: o.short && o.format == reports.Terminal, Program: programName()}
}

func (o *output) show(page pages.Page) error { return page.Write(o.cmd.OutOrStdout(), o.style()) }

func (o *output) printReport(report *reports.Report) error {
	return report.Write(o.cmd.OutOrStdout(), o.style())
}

// isTerminal reports whether w is a terminal that understands escape sequences.
func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}
