package learn

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/envs/sparse"
)

// An n-step return reaches the rule as one transition, with the product of the ratios.
func TestNStepReturnsAverageToTheMean(t *testing.T) {
	m := Lookup("td")
	for _, episodic := range []bool{false, true} {
		w := newWorld(t, 3, kind{offPolicy: true, episodic: episodic})
		path := w.walk(100_002)
		returns := slices.Clone(path[:len(path)-2])
		for i := range returns {
			for _, next := range path[i+1 : i+3] {
				if r := &returns[i]; r.Discount > 0 {
					r.Reward += r.Discount * next.Reward
					r.To, r.Discount, r.Ratio = next.To, r.Discount*next.Discount, r.Ratio*next.Ratio
				}
			}
		}
		checkAverage(t, m, w.config(m, func(c *Config) { c.N = 3 }), w, returns)
	}
}

func TestTargetNetworksFollowTheirMeans(t *testing.T) {
	const sweeps = 12
	w, m := newWorld(t, 4, kind{offPolicy: true}), Lookup("td")
	for name, target := range map[string]func(*Config){
		"periodic": func(c *Config) { c.TargetPeriod = 4 },
		"polyak":   func(c *Config) { c.Polyak = 0.2 },
	} {
		t.Run(name, func(t *testing.T) {
			p, s := w.problem(t), w.setup(w.config(m, target, trickSets["ridge"]))
			rule := m.New(s).(Sweeper)
			for range sweeps {
				rule.Sweep(p, s.Alpha)
			}
			mean := meanOf(t, m, p, s.Config)
			period := max(1, mean.Period)
			want := iterate(mean.System, slices.Concat(w.start, w.start), s.Alpha*float64(period), sweeps/period)
			checkClose(t, s.Values.Weights(), want[:len(w.start)], 1e-12)
		})
	}
}

// With small steps, the twins stay near the path of their mean. They start apart, so that it matters
// which is the target.
func TestTwinsFollowTheirMean(t *testing.T) {
	const alpha, steps = 1e-4, 40_000
	w, m := newWorld(t, 5, kind{control: true}), Lookup("sarsa")
	s := w.setup(w.config(m, trickSets["twins"]))
	rule := m.New(s)
	pair := s.Estimate.(*twins)
	pair.b.SetWeights(make([]float64, len(w.start)))
	for _, step := range w.walk(steps) {
		rule.Learn(&step, alpha)
	}
	want := iterate(meanOf(t, m, w.problem(t), s.Config).System, w.start, alpha, steps)
	checkClose(t, slices.Concat(pair.a.Weights(), pair.b.Weights()), want, 0.02)
	middle := floats.AddTo(make([]float64, len(w.start)), want[:len(w.start)], want[len(w.start):])
	floats.Scale(0.5, middle)
	checkClose(t, pair.Weights(), middle, 0.02)
}

// On a table of zeros only rewards move a value, each times the mean follow-on trace. The oracle is
// that trace's recurrence f ← d + γ Pᵀ f from f = d, written over the moves.
func TestEmphasisRampsUp(t *testing.T) {
	const alpha = 0x1p-60
	w, m := newWorld(t, 6, kind{offPolicy: true, approximator: "table"}), Lookup("etd")
	p, s := w.problem(t), w.setup(w.config(m))
	rule, f, want := m.New(s).(Sweeper), p.Visits, make([]float64, w.states)
	for range 5 {
		next := slices.Clone(p.Visits)
		for _, move := range p.Moves {
			next[move.To] += f[move.From] * move.Probability * move.Ratio * move.Discount
			want[move.From] += alpha * f[move.From] * move.Probability * move.Ratio * move.Reward
		}
		rule.Sweep(p, alpha)
		checkClose(t, s.Values.Weights(), want, 1e-12)
		f = next
	}
}

// With more weights than points a fit is exact, so it is one step of value iteration. It moves the
// weights as little as it can, as the pseudo-inverse in the mean does.
func TestFitWithRedundantFeatures(t *testing.T) {
	for _, k := range []kind{{offPolicy: true, states: 4, features: 7}, {offPolicy: true, approximator: "table"}} {
		w, m := newWorld(t, 7, k), Lookup("fitted-vi")
		p, s := w.problem(t), w.setup(w.config(m))
		want := make([]float64, w.states)
		for _, move := range p.Moves {
			want[move.From] += move.Probability * move.Ratio * (move.Reward + move.Discount*s.Values.Value(move.To))
		}
		m.New(s).(Sweeper).Sweep(p, 1)
		checkClose(t, allValues(s.Values, w.states), want, 1e-10)
		checkClose(t, s.Values.Weights(), iterate(meanOf(t, m, p, s.Config).System, w.start, 1, 1), 1e-10)
	}
}

func allValues(v approx.Function, points int) []float64 {
	values := make([]float64, points)
	for i := range values {
		values[i] = v.Value(i)
	}
	return values
}

// The oracle is E[(γλρ)²] = Σ b p (γλπ/b)², summed over the MDP itself.
func TestTraceMoments(t *testing.T) {
	w, m := newWorld(t, 8, kind{offPolicy: true, episodic: true}), Lookup("td")
	want := make([]float64, w.states*w.states)
	for i, pair := range w.Pairs {
		for _, o := range pair.Outcomes {
			want[pair.State*w.states+o.Next] += o.Probability * math.Pow(w.Discount(o)*0.5*w.Target[i], 2) / w.Behavior[i]
		}
	}
	checkClose(t, meanOf(t, m, w.problem(t), w.config(m, lambda(0.5))).Moments.Dense().RawMatrix().Data, want, 1e-12)
}

// The oracle is the sum itself. Its limit is (I − P)⁻¹ E.
func TestLongReturnsSumLikeShortOnes(t *testing.T) {
	for _, discount := range []float64{0.8, 0.9999} {
		p := newWorld(t, 3, kind{offPolicy: true}).problem(t)
		for i := range p.Moves {
			p.Moves[i].Discount = discount
		}
		oneStep, chain := p.Errors(ratio), p.targetChain()
		want := oneStep
		for range 999 {
			want = addScaled(chain.Mul(want), 1, oneStep)
		}
		checkClose(t, p.nStepErrors(1000).RawMatrix().Data, want.RawMatrix().Data, 1e-11)
		limit, err := sparse.Resolve(chain, oneStep)
		if err != nil {
			t.Fatal(err)
		}
		checkClose(t, p.nStepErrors(1<<40).RawMatrix().Data, limit.RawMatrix().Data, 1e-9)
	}
}
