package train

import (
	"math"
	"slices"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/learn"
)

// An Update is one step of a run, in full. Its numbers are those from before the step.
type Update struct {
	// Pair is the one that the step began with, or −1 for an expected update. Next is the state
	// that it led to, or −1 at the end of an episode.
	Pair, Next int
	learn.Transition
	Alpha            float64
	Value, NextValue float64       // v(s) and v(s′)
	Delta            float64       // r + γ v(s′) − v(s)
	Gradient         sparse.Vector // ∇v(s)
	Before           []float64     // the weights
}

// A Follower makes one run a step at a time, with the results of the training loop up to rounding.
type Follower struct {
	Task *cell.Task

	l      *learner
	drawn  []Update  // moves whose update is still to come, as a return needs later rewards
	counts []float64 // the updates so far, by state
}

// Follow starts one of a cell's runs.
func Follow(c *cell.Cell, run int) (*Follower, error) {
	w := &worker{Group: NewGroup([]*cell.Cell{c}, false)}
	record := w.newRecorder(0, run)
	l, err := w.newLearner(c, &record)
	if err != nil {
		return nil, err
	}
	f := &Follower{Task: c.Task, l: l, counts: make([]float64, len(c.Task.MDP.States))}
	if l.stream != nil {
		l.stream.Observer = func(pair, next int) { f.drawn = append(f.drawn, Update{Pair: pair, Next: next}) }
		l.IgnoresPolicy = false // so that δ is taken toward the greedy pair
	}
	return f, nil
}

// Running reports that the run has neither ended nor crossed the limit.
func (f *Follower) Running() bool { return f.l.runningBefore(f.l.cell.Settings.Length()) }

// Steps returns the number of updates so far.
func (f *Follower) Steps() int { return f.l.step }

// Time returns the number of updates, or of episodes if the run is counted in those.
func (f *Follower) Time() int { return *f.l.clock }

// Read returns the weights and the value of each point. They are valid until the next step.
func (f *Follower) Read() (weights, values []float64) { return f.l.read() }

// Shares returns each state's share of the updates: the exact one in the long run if the data do
// not depend on what is learned, and else that so far.
func (f *Follower) Shares() (shares []float64, exact bool) {
	s := &f.l.cell.Settings
	if !s.Offline() && (!s.Control || f.Task.Explore(s.Epsilon) == 1 && s.EpsilonDecay == 0) {
		return f.Task.StateVisits, true
	}
	for _, count := range f.counts {
		shares = append(shares, count/float64(max(f.l.step, 1)))
	}
	return shares, false
}

// Next makes one update, and describes it.
func (f *Follower) Next() (*Update, error) {
	u, err := f.step(true)
	return &u, err
}

// Skip makes so many updates, or fewer if the run ends.
func (f *Follower) Skip(count int) (err error) {
	for ; count > 0 && f.Running() && err == nil; count-- {
		_, err = f.step(false)
	}
	return err
}

func (f *Follower) step(describe bool) (Update, error) {
	l, u := f.l, Update{Pair: -1, Delta: math.NaN()}
	defer l.endStep()
	var before []float64
	if describe {
		weights, _ := l.read()
		before = slices.Clone(weights)
	}
	if l.expected != nil {
		u.Before = before
		return u, l.expected.update()
	}
	var t learn.Transition
	l.stream.Next(&t)
	u, f.drawn = f.drawn[0], f.drawn[1:]
	f.counts[f.Task.MDP.Pairs[u.Pair].State]++
	if describe {
		gradient := make([]float64, len(before))
		l.Values.Gradient(t.From).AddTo(gradient, 1)
		u.Transition, u.Alpha, u.Gradient, u.Before = t, l.alpha(), sparse.Dense(gradient), before
		u.Value, u.NextValue, u.Delta = l.Estimate.Value(t.From), l.Estimate.Value(t.To), t.Delta(l.Estimate)
	}
	l.rule.Learn(&t, l.alpha())
	return u, nil
}
