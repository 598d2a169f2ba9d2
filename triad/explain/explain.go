// Package explain says why one cell of an experiment diverges or does not, and where the edge is.
// Everything comes from the exact mean update y ← y + α (g − M y): nothing is trained.
package explain

import (
	"context"
	"slices"

	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/experiment"
	"example.com/triadlab.git/triad/internal/predict"
	"example.com/triadlab.git/triad/result"
	"example.com/triadlab.git/triad/theory"
)

// An Explanation is all that theory has to say about a cell.
type Explanation struct {
	Env      string         `json:"env"`
	Rule     string         `json:"rule"`
	Equation string         `json:"equation"`
	Settings map[string]any `json:"settings"` // those that the cell uses, the three switches included
	Notes    []result.Note  `json:"notes"`

	States []State `json:"states"`
	// Independent reports that each step's state is drawn afresh, from the environment's weighting.
	Independent bool          `json:"independent"`
	Points      []Point       `json:"points"`
	Weights     int           `json:"weights"` // how many there are
	Scale       result.Number `json:"scale"`   // the largest absolute initial weight, value or reward

	// Greedy lists the greedy policies examined, in control. All else is for the first.
	Greedy []Greedy `json:"greedy,omitempty"`

	Theory result.Theory `json:"theory"`
	// Matrix and Vector are M, by rows, and g. They are nil where there is no spectrum.
	Matrix [][]result.Number `json:"matrix"`
	Vector []result.Number   `json:"vector"`
	// Initial is where the first seed starts: its weights, then whatever else the rule learns.
	Initial []float64 `json:"initial"`
	// Direct reports a method that solves for the fixed point, whatever the spectrum.
	Direct bool `json:"direct,omitempty"`
	// SmallStep is the verdict as α → 0, if M depends on α, as it does under a target network.
	SmallStep result.Prediction `json:"small_step,omitempty"`
	// InfiniteVariance reports that of the sampled returns or traces.
	InfiniteVariance bool     `json:"infinite_variance"`
	Runaway          *Runaway `json:"runaway"`  // nil unless an eigenvalue makes the cell unstable
	BestFit          *Fit     `json:"best_fit"` // nil without a spectrum

	Example *Example `json:"example"` // nil if an update is more than one transition
	// Backups and Projections hold T v and Π T v by point, for a few rounds, if the points are few.
	Backups     [][]result.Number `json:"backups,omitempty"`
	Projections [][]result.Number `json:"projections,omitempty"`
	// Environment is the MDP, ready to draw.
	Environment result.Environment `json:"-"`

	// Thresholds holds, by setting, the values at which stability changes. It always has gamma,
	// lambda and off_policy_mix. Edges says which settings could not be scanned.
	Thresholds map[string][]float64 `json:"thresholds"`
	Edges      []Edge               `json:"edges"`
	Methods    []Method             `json:"methods"`
	Cures      []Cure               `json:"cures,omitempty"` // for a network that runs away
}

// A Study is one cell, whose parts of an Explanation can be asked for one at a time.
type Study struct {
	cell     *cell.Cell
	planned  *experiment.Planned
	single   *experiment.Single
	forecast *predict.Forecast
}

// Open studies the full triad, or the cell that the experiment's switches select. Every other
// setting must have one value.
func Open(e triad.Experiment) (*Study, error) {
	single, err := experiment.OpenSingle(e, "explain")
	if err != nil {
		return nil, err
	}
	planned, c, err := single.Fullest()
	if err != nil {
		return nil, err
	}
	f := predict.New(c, predict.Thorough)
	return &Study{f.Cell(), planned, single, f}, nil
}

// Explain gives every part of the cell that Open studies.
func Explain(ctx context.Context, e triad.Experiment) (*Explanation, error) {
	s, err := Open(e)
	if err != nil {
		return nil, err
	}
	x, err := s.Summary()
	if err != nil {
		return nil, err
	}
	if x.Methods, err = s.Methods(ctx); err != nil {
		return nil, err
	}
	if x.Cures, err = s.Cures(ctx); err != nil {
		return nil, err
	}
	if x.Edges, err = s.Edges(ctx); err != nil {
		return nil, err
	}
	x.Thresholds = map[string][]float64{}
	for _, edge := range x.Edges {
		x.Thresholds[edge.Setting] = []float64{}
		for _, crossing := range edge.Crossings {
			x.Thresholds[edge.Setting] = append(x.Thresholds[edge.Setting], crossing.Value)
		}
	}
	return x, nil
}

// Summary returns the Explanation without its costly parts: Methods, Cures, Edges and Thresholds.
func (s *Study) Summary() (x *Explanation, err error) {
	c, f := s.cell, s.forecast
	x = &Explanation{
		Env: s.single.Name, Rule: c.Settings.Rule(), Equation: c.Settings.Method.EquationUnder(c.Settings.Config), Settings: s.planned.Values,
		Notes: []result.Note{}, States: s.states(), Points: s.points(),
		Independent: c.Task.Independent, Weights: c.Approximator.Size(), Scale: result.Number(c.Scale()),
		Theory: predicted(c, f), Direct: direct(f), InfiniteVariance: f.HeavyTails(),
	}
	x.Notes = append(x.Notes, slices.Concat(s.single.MDP.Notes, s.planned.Notes, f.Notes())...)
	x.Environment, x.Initial = experiment.Drawable(c.Task.MDP), s.start()
	x.Example = s.example(x.Theory.Verdict == result.Unstable)
	x.Backups, x.Projections = s.backups()
	if c.Task.Control && f.Update != nil {
		x.Greedy = s.policies()
	}
	if f.Unknown == nil && f.Update != nil {
		x.Matrix, x.Vector = result.Rows(f.Update.M), result.Numbers(f.Update.G)
		if f.Update.Mirrored {
			x.Initial = slices.Repeat(x.Initial, 2)
		}
		x.Initial = slices.Concat(x.Initial, make([]float64, len(x.Vector)-len(x.Initial)))
		x.Runaway, x.SmallStep = s.runaway(x.Theory), s.smallStep()
		if x.BestFit, err = s.bestFit(); err != nil {
			return nil, err
		}
	}
	for i, share := range f.Drivers() {
		x.Points[i].Push = share
	}
	s.addValues(x)
	return x, nil
}

func (s *Study) smallStep() result.Prediction {
	switch f := s.forecast; {
	case !f.DependsOnAlpha():
		return ""
	case f.Fate == theory.RunsAway:
		return result.Unstable
	case f.Fate.Settles():
		return result.Stable
	}
	return result.Unknown
}

// predicted returns a Forecast's verdict at the cell's own step size.
func predicted(c *cell.Cell, f *predict.Forecast) result.Theory {
	return f.Theory(c.Settings.Alpha)
}

// direct reports a method that solves for the fixed point.
func direct(f *predict.Forecast) bool { return f.Update != nil && f.Update.Direct }
