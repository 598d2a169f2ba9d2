package explain

import (
	"context"
	"math"
	"slices"

	"example.com/triadlab.git/triad/internal/parallel"
	"example.com/triadlab.git/triad/internal/predict"
	"example.com/triadlab.git/triad/result"
	"example.com/triadlab.git/triad/theory"
)

// A Cure is one change of a setting, and what a network's mean flow does under it.
type Cure struct {
	Setting string `json:"setting"`
	Value   any    `json:"value"`
	// Of the runs' initial weights from which the flow was followed, these ran away or settled.
	FlowRuns    int `json:"flow_runs"`
	RunawayRuns int `json:"runaway_runs"`
	SettledRuns int `json:"settled_runs"`
	// FinalError is the value error where the flow from the first start settles.
	FinalError result.Number `json:"final_error"`
}

// Stops reports that the flow ran away from no start, and settled from most. The rest were undecided.
func (c Cure) Stops() bool { return c.RunawayRuns == 0 && 2*c.SettledRuns > c.FlowRuns }

// cureRuns is the most starts from which a cure is tried.
const cureRuns = 10

// Cures tries the usual cures on a network whose mean flow runs away, and returns none for any
// other cell. Replay and target networks are not among them, since they leave that flow as it is.
func (s *Study) Cures(ctx context.Context) ([]Cure, error) {
	if s.forecast.Update != nil || s.forecast.Fate != theory.RunsAway {
		return nil, nil
	}
	given, corrected := s.cell.Settings, "tdrc"
	if given.Control {
		corrected = "qrc"
	}
	// A horizon a tenth as long, in round figures.
	gamma := math.Round(1e4*max(1-10*(1-given.Gamma), given.Gamma/2)) / 1e4
	cures := []Cure{
		{Setting: "normalization", Value: "layer"}, {Setting: "activation", Value: "tanh"}, {Setting: "ridge", Value: 0.01},
		{Setting: "off_policy", Value: false}, {Setting: "behavior", Value: "epsilon-greedy"}, {Setting: "gamma", Value: gamma},
		{Setting: "method", Value: corrected}, {Setting: "method", Value: "residual-gradient"},
	}
	err := parallel.For(ctx, 0, len(cures), func(_ context.Context, i int) error {
		s.try(&cures[i])
		return nil
	})
	return slices.DeleteFunc(cures, func(c Cure) bool { return c.FlowRuns == 0 }), err
}

// try fills in a Cure, unless it changes nothing, or makes a cell that has no mean flow.
func (s *Study) try(cure *Cure) {
	p, err := s.single.With(cure.Setting, cure.Value)
	if err != nil || p.Skip != "" || p.ID == s.planned.ID {
		return
	}
	p.Settings.Seeds = min(p.Settings.Seeds, cureRuns)
	c, err := p.Cell()
	if err != nil {
		return
	}
	f := predict.New(c, predict.Quick)
	cure.FlowRuns, cure.RunawayRuns, cure.FinalError = len(f.Flow.Paths), len(f.Flow.Runaways()), result.None
	for run, path := range f.Flow.Paths {
		if !path.Fate.Settles() {
			continue
		}
		cure.SettledRuns++
		if run == 0 {
			cure.FinalError = result.Number(c.Task.ValueError(c.Approximator.Values(path.End[:c.Approximator.Size()]), c.Scale()))
		}
	}
}
