package cell

import (
	"slices"
	"sync"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad/internal/setting"
)

// An Approximator holds a cell's values. With approximation off it is a table, which starts from
// the values that the cell's approximator would have started from.
type Approximator struct {
	*approx.Model
	Points int   // how many values there are
	First  []int // in control, each state's first pair and then the number of pairs; else nil
	// RandomStart reports that the initial weights differ from seed to seed.
	RandomStart bool

	origin *Approximator                 // whose initial values a table takes
	table  func() (*Approximator, error) // the table that stands in for an approximator
}

// NewApproximator fits the named approximator to an MDP's states, or for control to its pairs.
func NewApproximator(m *envs.MDP, control bool, name string, options approx.Options) (*Approximator, error) {
	d := domain(m, control)
	model, err := approx.Build(name, d, options)
	if err != nil {
		return nil, err
	}
	a := &Approximator{Model: model, Points: len(d.Points), RandomStart: !slices.Equal(model.Initial(1), model.Initial(2))}
	if control {
		a.First = m.First
	}
	a.table = sync.OnceValues(func() (*Approximator, error) {
		table, err := approx.Build("table", domain(m, control), options)
		return &Approximator{Model: table, Points: a.Points, First: a.First, RandomStart: a.RandomStart, origin: a}, err
	})
	return a, nil
}

// For returns a itself, or its table if the settings have approximation off.
func (a *Approximator) For(s *setting.Settings) (*Approximator, error) {
	if s.Approximation {
		return a, nil
	}
	return a.table()
}

// Runs returns how many runs a cell makes with a: one, if nothing in it is random.
func (a *Approximator) Runs(s *setting.Settings) int {
	if s.Expected && !a.RandomStart && s.DatasetSize == 0 {
		return 1
	}
	return s.Seeds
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
func (a *Approximator) Table() bool { return a.origin != nil }

// Start returns the weights that a seed's run starts from.
func (a *Approximator) Start(seed int64) []float64 {
	if a.origin == nil {
		return a.Initial(seed)
	}
	return a.origin.Values(a.origin.Initial(seed))
}

// Values returns the value of every point under the weights w.
func (a *Approximator) Values(w []float64) []float64 {
	return ReadValues(make([]float64, a.Points), a.New(w, NoLimit))
}

// ReadValues fills dst with the value of every point.
func ReadValues(dst []float64, f interface{ Value(point int) float64 }) []float64 {
	for point := range dst {
		dst[point] = f.Value(point)
	}
	return dst
}
