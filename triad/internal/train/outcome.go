package train

import "slices"

// followedWeights is how many weights have a curve.
const followedWeights = 16

// An Outcome is everything that was measured of one cell.
type Outcome struct {
	Scale    float64
	Runs     []Run
	Measures []Measured

	Steps        []int         // the checkpoints of all curves
	InEpisodes   bool          // they count episodes
	StartActions *StartActions // nil if they are not counted
	Errors       [][]float64   // the value error: by run, for the first CurveRuns, then by checkpoint

	// These are of the first run.
	Weights      []float64   // at the end
	WeightCurves [][]float64 // by weight, then checkpoint, if the Group keeps all curves
	Greedy       []int       // at the end, in control
	Moved        bool        // Weights differ from the initial ones

	// Closeup is nil unless the cell has a network, or a run has failed and the first did not.
	Closeup *Closeup
	// Longer holds the first runs again, trained for longer, if these leave the verdict open.
	Longer *Outcome
}

// Measured holds the values of one measure.
type Measured struct {
	Name    string
	Start   []float64   // by run; a single one if all runs start alike
	End     []float64   // by run
	Curves  [][]float64 // by run, for those that are followed, then by checkpoint
	OneRun  bool        // no more than one run is ever followed
	Partial bool        // NaN stands for a run that has none
}

// A Run is what became of one seed.
type Run struct {
	StoppedAt int     // the step at which it crossed the limit, or 0
	MeanError float64 // over training
	Collapsed bool    // the values ran away, and the network then died
	Recovered bool    // they ran away and came back, with the network alive
	Soft      bool    // in control, a value left the range that rewards and start allow
	Cut       bool    // a return was cut short
	PeakAt    int     // of a network that ran away: when its error was largest, in the unit of the Outcome's Steps

	// Under the setting episodes:
	Steps, Episodes int  // that were finished
	Stuck           bool // an episode was given up, and with it the run
}

// EndOf returns the time, in the unit of Steps, at which a run stopped or else finished.
func (o *Outcome) EndOf(r Run) int {
	last := o.Steps[len(o.Steps)-1]
	switch {
	case o.InEpisodes:
		return min(r.Episodes+1, last)
	case r.StoppedAt > 0:
		return r.StoppedAt
	}
	return last
}

// Measure returns the values of the named measure: none, if it does not apply to the cell.
func (o *Outcome) Measure(name string) Measured {
	if i := slices.IndexFunc(o.Measures, func(m Measured) bool { return m.Name == name }); i >= 0 {
		return o.Measures[i]
	}
	return Measured{}
}

func (g *Group) newOutcome(allCurves bool) *Outcome {
	c, steps := g.cells[0], g.withCurve.curveSteps
	curves := func(count int) [][]float64 {
		return slices.AppendSeq(make([][]float64, 0, count), slices.Chunk(make([]float64, count*len(steps)), len(steps)))
	}
	runs, starts := c.Runs(), 1
	if c.Approximator.RandomStart {
		starts = runs
	}
	o := &Outcome{Scale: g.scale, Runs: make([]Run, runs), Steps: steps, Errors: curves(min(runs, CurveRuns))}
	o.Measures = make([]Measured, len(g.measures))
	for i, m := range g.measures {
		both := make([]float64, starts+runs)
		o.Measures[i] = Measured{m.name, both[:starts], both[starts:], curves(min(runs, m.curves)), m.curves == 1, m.partial}
	}
	o.InEpisodes = c.Settings.Episodes > 0
	if allCurves {
		if c.Approximator.Gradients() == nil {
			o.Closeup = g.newCloseup(0)
		}
		o.StartActions = newStartActions(c, len(steps))
		o.WeightCurves = curves(min(c.Approximator.Size(), followedWeights))
	}
	return o
}
