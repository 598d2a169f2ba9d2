package cli

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"github.com/spf13/cobra"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/lab"
)

// A laboratory is the command lab.
type laboratory struct {
	subject        subject
	port           int
	static         string
	noOpen, worker bool
}

func labCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lab [ENV|FILE]",
		Short: "Open the live page: flip a switch, drag a slider, watch the weights",
		Long: `Serve the live page on this computer, and open it in a browser. It starts on Baird's example, or
on an environment or an experiment file. The first line printed is its address. Ctrl-C stops it.

With --static it writes the same page as files for any web host, where it runs in the visitor's
browser. That needs Go, and a checkout of triad as the current folder.`,
		Example: `  triad lab
  triad lab my-env.toml --set method=tdc
  triad lab --static site`,
		Args:              arguments(0, 1),
		ValidArgsFunction: completeEnv,
	}
	l, flags := &laboratory{}, cmd.Flags()
	l.subject.addFlags(cmd)
	flags.IntVar(&l.port, "port", usualPort, "listen on port `N` of 127.0.0.1; 0 for any free one")
	flags.BoolVar(&l.noOpen, "no-open", false, "do not open a browser")
	flags.Var(word{&l.static}, "static", "do not serve: write the page as static files in the folder `DIR`")
	flags.BoolVar(&l.worker, "worker", false, "answer the server's requests")
	_ = flags.MarkHidden("worker")
	cmd.RunE = l.run
	return cmd
}

const usualPort = 8723

func (l *laboratory) run(cmd *cobra.Command, args []string) error {
	if l.worker {
		return lab.Work(cmd.InOrStdin(), cmd.OutOrStdout())
	}
	if l.port < 0 || l.port > 65535 {
		return input.Errorf("--port %d: must be from 0 to 65535", l.port)
	}
	options, err := l.options(cmd, args)
	if err != nil {
		return err
	}
	if l.static != "" {
		progress := newProgress(cmd, "compiling")
		size, err := lab.Build(cmd.Context(), l.static, options)
		progress.clear()
		if err == nil {
			printLines(cmd.OutOrStdout(), fmt.Sprintf("Wrote %.1f MB to %s. Any web server can host that folder.", float64(size)/1e6, l.static))
		}
		return err
	}
	server, err := lab.Listen(l.port, options)
	if err != nil && !cmd.Flags().Changed("port") {
		server, err = lab.Listen(0, options)
	}
	if err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), server.URL())
	fmt.Fprintln(cmd.OutOrStdout(), "The laboratory is at that address until you press Ctrl-C.")
	if !l.noOpen {
		go func() {
			if openBrowser(server.URL()) != nil {
				note(cmd, "no browser could be opened: go to the address yourself")
			}
		}()
	}
	return server.Serve(cmd.Context())
}

func (l *laboratory) options(cmd *cobra.Command, args []string) (lab.Options, error) {
	self, err := os.Executable()
	if err != nil {
		return lab.Options{}, err
	}
	e, err := l.subject.experiment(args)
	if err != nil {
		return lab.Options{}, err
	}
	link, lists, err := lab.LinkTo(e)
	if lists != nil {
		note(cmd, "the page takes one value for each setting, so it starts with the first of %s", notation.List(lists))
	}
	return lab.Options{Worker: []string{self, "lab", "--worker"}, Link: link}, err
}

func openBrowser(url string) error {
	switch runtime.GOOS {
	case "darwin":
		return exec.Command("open", url).Run()
	case "windows":
		return exec.Command("rundll32", "url.dll,FileProtocolHandler", url).Run()
	}
	return exec.Command("xdg-open", url).Run()
}
