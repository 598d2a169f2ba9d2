package cell

import (
	"slices"
	"sync"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad/internal/setting"
)

// A Holder is what holds a cell's values: its approximator, or a table that starts from the
// approximator's initial values.
type Holder struct {
	*approx.Model
	Points int
	// Drawn reports that the initial weights differ from seed to seed.
	Drawn bool

	origin *Holder                 // of a table
	table  func() (*Holder, error) // of an approximator
}

// NewApproximator fits the approximator of a cell's settings to an MDP.
func NewApproximator(m *envs.MDP, v setting.Values) (*Holder, error) {
	d := domain(m, v.Control())
	options := approx.Options{Hidden: v.Hidden(), Activation: v.Text("activation"), Engine: approx.Engine(v.Text("engine"))}
	model, err := approx.Build(v.Text("approximator"), d, options)
	if err != nil {
		return nil, err
	}
	h := &Holder{Model: model, Points: len(d.Points), Drawn: !slices.Equal(model.Initial(1), model.Initial(2))}
	h.table = sync.OnceValues(func() (*Holder, error) {
		table, err := approx.Build("table", domain(m, v.Control()), options)
		return &Holder{Model: table, Points: h.Points, Drawn: h.Drawn, origin: h}, err
	})
	return h, nil
}

// For returns what holds a cell's values: the approximator h itself, or its table.
func (h *Holder) For(v setting.Values) (*Holder, error) {
	if v.Bool("approximation") {
		return h, nil
	}
	return h.table()
}

func domain(m *envs.MDP, control bool) approx.Domain {
	if !control {
		d := approx.Domain{Features: m.Features, Weights: m.Weights(), Inputs: m.Features, Outputs: 1}
		for s := range m.States {
			d.Points = append(d.Points, approx.Point{Input: s})
		}
		return d
	}
	if m.ActionFeatures != nil { // a network takes a pair's own features, and has one output
		d := approx.Domain{Features: m.ActionFeatures, Weights: m.PairWeights(), Inputs: m.ActionFeatures, Outputs: 1}
		for pair := range m.Pairs {
			d.Points = append(d.Points, approx.Point{Input: pair})
		}
		return d
	}
	d := approx.Domain{Features: m.PairFeatures(), Weights: m.PairWeights(), Inputs: m.Features, Outputs: len(m.Actions)}
	for _, pair := range m.Pairs {
		d.Points = append(d.Points, approx.Point{Input: pair.State, Output: pair.Action})
	}
	return d
}

// Table reports whether each point has a weight of its own.
func (h *Holder) Table() bool { return h.origin != nil }

// Start returns the weights that a seed's run starts from.
func (h *Holder) Start(seed int64) []float64 {
	if h.origin == nil {
		return h.Initial(seed)
	}
	return h.origin.Values(h.origin.Initial(seed))
}

// Values returns the value of every point under the weights w.
func (h *Holder) Values(w []float64) []float64 {
	return ReadValues(make([]float64, h.Points), h.New(w, NoLimit))
}

// ReadValues fills dst with the value of every point.
func ReadValues(dst []float64, f interface{ Value(point int) float64 }) []float64 {
	for point := range dst {
		dst[point] = f.Value(point)
	}
	return dst
}
