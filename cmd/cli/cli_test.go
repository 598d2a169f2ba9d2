package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/triadlab.git/cmd/cli"
	"example.com/triadlab.git/triad/learn"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"triad": cli.Main, "mylab": userMain})
}

// userMain is a user's own program. Its rule is TD(0), but at α = 0.003 it meets the accident
// that ACCIDENT names, so that a test can stop a run at a known cell.
func userMain() {
	accident := os.Getenv("ACCIDENT")
	learn.Register(learn.Method{Name: "mine", Summary: "a user's rule", New: func(s *learn.Setup) learn.Rule {
		if accident == "unfinished" {
			panic("my rule is unfinished")
		}
		return learn.RuleFunc(func(t *learn.Transition, alpha float64) {
			if s.Alpha == 0.003 && accident != "" {
				suffer(accident)
				accident = ""
			}
			s.Values.Add(alpha*t.Ratio*t.Delta(s.Values), s.Values.Gradient(t.From))
		})
	}})
	cli.Main()
}

func suffer(accident string) {
	self, _ := os.FindProcess(os.Getpid())
	switch accident {
	case "panic":
		panic("my rule is broken")
	case "kill":
		_ = self.Kill()
	case "interrupt":
		_ = self.Signal(os.Interrupt)
	case "interrupt-while-busy":
		_ = self.Signal(os.Interrupt)
		select {}
	}
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits is the script command "exits STATUS PROGRAM ARGS...".
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = failure.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}
