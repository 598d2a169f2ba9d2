package train

import (
	"context"
	"slices"

	"example.com/triadlab.git/triad/learn"
)

// A Closeup keeps at most closeupNumbers numbers, and is not taken unless that allows fewestMoments.
const closeupNumbers, fewestMoments = 1 << 22, 8

// A Closeup is one run in detail.
type Closeup struct {
	Run     int
	Moments []Moment
	Repeat  bool // the run was made again for it

	every int // how many checkpoints of the curves there are to a Moment
}

// A Moment is the state of a run at one time.
type Moment struct {
	Time    int // in the unit of the Outcome's Steps
	Weights []float64
	// These are by point, and for a network. Targets holds the mean bootstrapped target.
	Values, Targets []float64
}

func (g *Group) newCloseup(run int) *Closeup {
	a := g.cells[0].Approximator
	moments := closeupNumbers / (a.Size() + 2*a.Points)
	if moments < fewestMoments {
		return nil
	}
	return &Closeup{Run: run, every: 1 + len(g.withCurve.curveSteps)/moments}
}

// add is called at each checkpoint of the curves, once the learner's values have been read.
func (c *Closeup) add(l *learner, place int, last bool) {
	time := *l.clock
	if l.stoppedAt > 0 && l.clock != &l.step {
		time++ // it stopped within the next episode
	}
	if n := len(c.Moments); n > 0 && c.Moments[n-1].Time == time || place%c.every != 0 && !last {
		return
	}
	m := Moment{Time: time, Weights: slices.Clone(l.Values.Weights())}
	if l.Nonlinear {
		m.Values = slices.Clone(l.values)
		if l.cell.Settings.Bootstrapping {
			m.Targets = l.targets()
		}
	}
	c.Moments = append(c.Moments, m)
}

// targets returns the mean of r + γ v(s′) at each point, where v(s′) is what the rule would use.
func (l *learner) targets() []float64 {
	seen := l.values
	if l.Bootstrap != nil {
		seen = make([]float64, len(l.values))
		for point := range seen {
			seen[point] = l.Bootstrap(&learn.Transition{To: point, Discount: 1})
		}
	}
	targets := make([]float64, len(seen))
	l.next.MulVec(targets, l.stateValues(make([]float64, len(l.MDP.States)), seen))
	for point := range targets {
		targets[point] += l.reward[point]
	}
	return targets
}

// TakeCloseup makes a cell's Closeup that of a run that failed, if any did. It makes that run again,
// with checkpoints that are spread over the time up to its failure. Call it after Train.
func (g *Group) TakeCloseup(ctx context.Context, member int) error {
	o := g.Outcomes[member]
	run := slices.IndexFunc(o.Runs, func(r Run) bool { return r.StoppedAt > 0 })
	if run < 0 {
		run = slices.IndexFunc(o.Runs, func(r Run) bool { return r.Collapsed })
	}
	if run < 0 || o.WeightCurves == nil {
		return nil
	}
	length, end := o.Steps[len(o.Steps)-1], o.EndOf(o.Runs[run])
	if o.Runs[run].Collapsed {
		end = min(end, 2*o.Runs[run].PeakAt+10)
	}
	// The first run is known already. A network's is repeated only for a finer view at little cost.
	if run == 0 && (o.Closeup == nil || 10*end > length*min(len(o.Runs), 5)) {
		return nil
	}
	again := *g
	again.cells, again.measures = g.cells[member:member+1], nil
	again.withCurve = spaced(end, 160, float64(end))
	again.withoutCurve = again.withCurve
	repeat := again.newOutcome(false)
	again.Outcomes, repeat.Closeup = []*Outcome{repeat}, again.newCloseup(run)
	o.Closeup = repeat.Closeup
	if o.Closeup == nil {
		return nil
	}
	o.Closeup.Repeat = true
	w := &worker{Group: &again, progress: func(int) {}, snapshot: g.newSnapshot()}
	err := w.trainRun(ctx, 0, run)
	if c := g.cells[member]; InLanes(&c.Settings, c.Approximator) && repeat.Runs[run].StoppedAt == 0 {
		o.Closeup = nil // the plain loop rounds differently from lanes, and its run did not fail
	}
	return err
}
