// Package train runs cells and measures them. It knows nothing of what theory predicts.
//
// Cells that differ only in how they learn from one stream form a Group, which samples once for all.
// A run's results depend on its own cell and seed only, never on what is trained beside it.
package train

import (
	"context"
	"fmt"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/lanes"
	"example.com/triadlab.git/triad/internal/stream"
)

// sharedRules is how many rules outside lanes learn from one stream.
const sharedRules = 8

// Company returns a key that is equal for cells of one Task and Holder that can share a Group,
// and how many of them one Group holds.
func Company(c *cell.Cell) (key string, size int) {
	switch {
	case c.Settings.Control() || c.Settings.Expected():
		return "", 1
	case InLanes(c):
		return "lanes " + c.Settings.Key("alpha"), lanes.MaxLanes
	}
	return c.Settings.Key("alpha", "lambda", "eta"), sharedRules
}

// InLanes reports whether the cell is a plain linear rule on a fixed policy, which the vector kernels run.
func InLanes(c *cell.Cell) bool {
	v := c.Settings
	plain := v.Method().Plain
	return !v.Control() && !v.Expected() && plain != nil && plain(cell.Config(v)) && v.Number("alpha_decay") == 0 &&
		v.Text("engine") == string(approx.Compiled) && !c.Holder.Drawn && c.Holder.Gradients() != nil && lanes.Suits(c.Holder.Model)
}

// A Group is cells that train together. Its cells are its lanes.
type Group struct {
	// Outcomes is by lane, and complete once Train has covered every run.
	Outcomes []*Outcome

	cells  []*cell.Cell
	lead   *cell.Cell
	source *stream.Source
	gauge  *gauge
	plan   *schedule
	rough  *schedule // for the runs without a curve

	everySeries bool
}

// NewGroup prepares cells of one Company. It follows the value error over training, and with
// everySeries the other curves too.
func NewGroup(cells []*cell.Cell, everySeries bool) *Group {
	lead := cells[0]
	g := &Group{cells: cells, lead: lead, source: stream.NewSource(lead), gauge: newGauge(lead), plan: newSchedule(lead, false), everySeries: everySeries}
	if lead.Runs() > CurveRuns {
		g.rough = newSchedule(lead, true)
	}
	for range cells {
		g.Outcomes = append(g.Outcomes, g.newOutcome())
	}
	return g
}

// A batch trains a few of a Group's runs at once, in every lane. Its seeds count from 0.
type batch interface {
	// size returns how many runs it takes, and how many steps between two looks at the context.
	size() (seeds, stride int)
	start(firstRun, seeds int) error
	advance(steps int) error
	// measure gives each lane's value error, and stops those that are past the limit.
	measure(seed int, errors []float64)
	// stoppedAt returns the step at which a lane crossed the limit, or 0.
	stoppedAt(seed, lane int) int
	// state returns a lane's weights and values, which are valid until the next call.
	state(seed, lane int) (w, v []float64)
	cut(seed int) bool
	// fate returns a network's largest value error between checkpoints, and whether it has died.
	fate(seed, lane int) (spike float64, died bool)
}

// Unable is the error of a cell that proves, once started, to be beyond its method.
type Unable struct{ Reason error }

func (u Unable) Error() string { return fmt.Sprint(u.Reason) }

func (g *Group) newBatch() batch {
	switch {
	case g.lead.Settings.Expected():
		return &sweepBatch{learners: newLearners(g)}
	case InLanes(g.lead):
		return newLaneBatch(g)
	}
	return newRuleBatch(g)
}

// Train makes the runs numbered from first up to last, and tells progress of the updates made.
// Goroutines may train different runs at once.
func (g *Group) Train(ctx context.Context, first, last int, progress func(updates int)) error {
	b := g.newBatch()
	width, stride := b.size()
	watch := newWatch(g, width)
	for seeds := 0; first < last; first += seeds {
		plan, step := g.rough, 0
		seeds = min(width, last-first)
		if first < CurveRuns {
			plan, seeds = g.plan, min(seeds, CurveRuns-first)
		}
		if err := b.start(first, seeds); err != nil {
			return err
		}
		for checkpoint, until := range plan.steps {
			for step < until {
				steps := until - step
				if g.running(b, seeds) {
					steps = min(steps, stride)
					if err := b.advance(steps); err != nil {
						return err
					}
				}
				step += steps
				if progress(steps * seeds * len(g.cells)); ctx.Err() != nil {
					return ctx.Err()
				}
			}
			for seed := range seeds {
				watch.observe(b, plan, seed, first+seed, checkpoint)
			}
		}
	}
	return nil
}

func (g *Group) running(b batch, seeds int) bool {
	for seed := range seeds {
		for lane := range g.cells {
			if b.stoppedAt(seed, lane) == 0 {
				return true
			}
		}
	}
	return false
}
