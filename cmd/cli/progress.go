package cli

import (
	"fmt"
	"io"
	"math"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
)

// A progress shows on a terminal that work goes on, once it has lasted long enough to need that.
// It is a spinner with the time spent, and becomes a bar when told how much is done.
type progress struct {
	share atomic.Int64 // of progressSteps; −1 while unknown
	// clear takes it off the screen for good. Call it before printing anything else.
	clear func()
}

const (
	progressDelay = time.Second
	progressSteps = 10_000
)

func newProgress(cmd *cobra.Command, label string) *progress {
	p := &progress{clear: func() {}}
	p.share.Store(-1)
	draw, asLines := p.draw, os.Getenv("TRIAD_PROGRESS") == "lines"
	if asLines {
		draw = p.printLines
	}
	if asLines || isTerminal(cmd.ErrOrStderr()) {
		var drawing sync.WaitGroup
		done := make(chan struct{})
		drawing.Go(func() { draw(cmd.ErrOrStderr(), label, done) })
		p.clear = sync.OnceFunc(func() {
			close(done)
			drawing.Wait()
		})
	}
	return p
}

// update may be called from several goroutines.
func (p *progress) update(done, total float64) {
	if total > 0 {
		p.share.Store(int64(math.Min(done/total, 1) * (progressSteps - 1)))
	}
}

// printLines is draw for a program that reads standard error: it writes a line each second.
func (p *progress) printLines(w io.Writer, label string, done <-chan struct{}) {
	for seconds := 1; ; seconds++ {
		select {
		case <-done:
			return
		case <-time.After(time.Second):
		}
		percent := ""
		if share := p.share.Load(); share >= 0 {
			percent = fmt.Sprintf(" %d%%", share*100/progressSteps)
		}
		fmt.Fprintf(w, "progress: %s%s, %d s\n", label, percent, seconds)
	}
}

func (p *progress) draw(terminal io.Writer, label string, done <-chan struct{}) {
	bar := progressbar.NewOptions(-1,
		progressbar.OptionSetWriter(terminal), progressbar.OptionSetDescription(label),
		progressbar.OptionSetWidth(30), progressbar.OptionSetSpinnerChangeInterval(0),
		// Cells that blow up end early, so the time left cannot be told from the rate so far.
		progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(true))
	for wait := progressDelay; ; wait = 100 * time.Millisecond {
		select {
		case <-done:
			if wait != progressDelay {
				_ = bar.Clear()
			}
			return
		case <-time.After(wait):
		}
		share := p.share.Load()
		if share < 0 {
			_ = bar.Add(1) // turns the spinner
			continue
		}
		if bar.GetMax() != progressSteps {
			bar.Reset()
			bar.ChangeMax(progressSteps)
		}
		_ = bar.Set64(share)
	}
}
