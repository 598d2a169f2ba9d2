package learn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/envs/sparse"
)

type use struct {
	method  string
	changes []func(*Config)
}

func with(method string, changes ...func(*Config)) use { return use{method, changes} }

// Each pair of rules makes the same updates, by the equations.
func TestReductions(t *testing.T) {
	trace, none := lambda(0.6), math.Inf(1)
	off, control := kind{offPolicy: true}, kind{control: true, offPolicy: true}
	for name, c := range map[string]struct {
		kind
		a, b use
	}{
		"TDRC with β = 0 is TDC":           {off, with("tdrc", trace, own("beta", 0.0)), with("tdc", trace)},
		"TDC with η = 0 is TD":             {off, with("tdc", trace, func(c *Config) { c.Eta = 0 }), with("td", trace)},
		"TDC(1) is TD(1)":                  {off, with("tdc", lambda(1)), with("td", lambda(1))},
		"HTD on-policy is TD":              {kind{}, with("htd", trace), with("td", trace)},
		"ETD with β = 0 is TD":             {off, with("etd", trace, own("beta", 0.0)), with("td", trace)},
		"ETD(1) is TD(1)":                  {off, with("etd", lambda(1)), with("td", lambda(1))},
		"V-trace without caps is TD":       {off, with("vtrace", trace, own("rho_bar", none), own("c_bar", none)), with("td", trace)},
		"V-trace with one cap is Retrace":  {off, with("vtrace", trace, own("rho_bar", none)), with("retrace", trace)},
		"Retrace on-policy is TD":          {kind{}, with("retrace", trace), with("td", trace)},
		"Tree Backup(0) is TD(0)":          {off, with("tree-backup"), with("td")},
		"ABTD at ξ ≤ 1 is Tree Backup":     {off, with("abtd", lambda(0.3)), with("tree-backup", trace)},
		"a target of period 1 is TD":       {off, with("td", func(c *Config) { c.TargetPeriod = 1 }), with("td")},
		"a Polyak rate of 1 is TD":         {off, with("td", func(c *Config) { c.Polyak = 1 }), with("td")},
		"a replay of one step is TD":       {off, with("td", func(c *Config) { c.Replay, c.Batch = 1, 4 }), with("td")},
		"QRC with β = 0 is Greedy-GQ":      {control, with("qrc", own("beta", 0.0)), with("greedy-gq")},
		"Expected SARSA is Q-learning":     {control, with("expected-sarsa"), with("q-learning")},
		"Tree Backup is Watkins's Q(λ)":    {control, with("tree-backup", trace), with("q-learning", trace)},
		"Retrace is Watkins's Q(λ)":        {control, with("retrace", trace), with("q-learning", trace)},
		"Q-learning on-policy is SARSA":    {kind{control: true}, with("q-learning", trace), with("sarsa", trace)},
		"Tree Backup(0) is Expected SARSA": {kind{control: true}, with("tree-backup"), with("expected-sarsa")},
		"double with a fresh target is single": {
			kind{control: true}, with("expected-sarsa", func(c *Config) { c.Double, c.TargetPeriod = true, 1 }), with("expected-sarsa"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			for i, approximator := range []string{"linear", "table", "mlp"} {
				k := c.kind
				k.approximator, k.episodic, k.states, k.features = approximator, i > 0, 70, 3
				w := newWorld(t, uint64(i), k)
				path := w.walk(200)
				got := w.train(Lookup(c.a.method), path, c.a.changes...)
				checkClose(t, got, w.train(Lookup(c.b.method), path, c.b.changes...), 1e-9)
				if floats.Distance(got, w.start, 2) < 0.01 {
					t.Errorf("%s: nothing was learned", approximator)
				}
			}
		})
	}
}

// On a table of zeros, an episode 0 → 1 → end pays only on its last step, so point 0 learns only if
// the trace is still there. The next episode 2 → end must then change nothing at points 0 and 1.
func TestTracesOutliveTheLastUpdateOfAnEpisodeAndNoMore(t *testing.T) {
	step := func(from, to int, reward, discount float64) Transition {
		return Transition{From: from, To: to, Reward: reward, Discount: discount, Ratio: 1, Target: 1, Behavior: 1}
	}
	first, second := []Transition{step(0, 1, 0, 1), step(1, 0, 1, 0)}, step(2, 0, 1, 0)
	for _, name := range Names() {
		m := Lookup(name)
		if !slices.Contains(m.Uses, "lambda") {
			continue
		}
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 1, kind{control: !m.Serves(Prediction), approximator: "table"})
			learned := func(path []Transition) (byPoint [3]float64) {
				s := w.setup(w.config(m, lambda(0.5)))
				rule := m.New(s)
				for i := range path {
					rule.Learn(&path[i], 0.1)
				}
				if solver, ok := rule.(Solver); ok {
					solver.Solve()
				}
				for i := range byPoint {
					byPoint[i] = s.Values.Value(i)
					for _, h := range s.secondary { // GTD2 moves h alone at first
						byPoint[i] += h.read[i]
					}
				}
				return byPoint
			}
			before, after := learned(first), learned(append(slices.Clone(first), second))
			if before[0] <= 0 {
				t.Errorf("the last reward did not reach the first point: %v", before)
			}
			// TDRC's penalty shrinks h a little at every step, so only a rise is a leak.
			if after[0] > before[0]+1e-12 || after[1] > before[1]+1e-12 || after[2] <= 0 {
				t.Errorf("the next episode took %v to %v", before, after)
			}
		})
	}
}

// The oracle is the recurrence z ← keep z + scale x on a plain slice.
func TestTraceFollowsItsRecurrence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.SampledFrom([]int{3, maxDenseTrace + 1, 500}).Draw(t, "size")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		z, want := newTrace(size), make([]float64, size)
		for range 100 {
			keep, fade, scale := 2*random.Float64(), max(0, random.Float64()-0.05), random.NormFloat64()
			x := sparse.Listed([]int32{int32(random.IntN(size))}, []float64{1 + random.Float64()})
			floats.Scale(keep, want)
			x.AddTo(want, scale)
			got := make([]float64, size)
			z.Update(keep, scale, x).AddTo(got, 1)
			checkClose(t, got, want, 1e-10)
			z.Fade(fade)
			floats.Scale(fade, want)
		}
	})
}

// Ending an episode with reward 1 from a value of 0 gives δ = 1. Adam's first step is then
// α m̂ / √v̂ = α, however many steps the other twin has taken.
func TestEachTwinKeepsItsOwnMoments(t *testing.T) {
	w, m := newWorld(t, 1, kind{control: true, offPolicy: true, approximator: "table"}), Lookup("q-learning")
	s := w.setup(w.config(m, trickSets["twins"], trickSets["adam"]))
	rule := m.New(s)
	pair := s.Estimate.(*twins)
	for pair.a.Value(0) == 0 || pair.b.Value(0) == 0 {
		rule.Learn(&Transition{Reward: 1, Ratio: 1}, 0.25)
	}
	checkClose(t, []float64{min(pair.a.Value(0), pair.b.Value(0))}, []float64{0.25}, 1e-7)
}

// The oracle is algorithm 1 of Kingma and Ba (2015), on one weight with the gradient 1 − w − ridge w.
func TestAdam(t *testing.T) {
	w := newWorld(t, 1, kind{approximator: "table"})
	got := w.train(Lookup("td"), slices.Repeat([]Transition{{Reward: 1, Ratio: 1}}, 20), trickSets["adam"], trickSets["ridge"])
	var want, first, second float64
	for step := 1.0; step <= 20; step++ {
		g := 1 - 1.01*want
		first, second = 0.9*first+0.1*g, 0.999*second+0.001*g*g
		want += 0.05 * first / (1 - math.Pow(0.9, step)) / (math.Sqrt(second/(1-math.Pow(0.999, step))) + 1e-8)
	}
	checkClose(t, got, []float64{want, 0, 0, 0}, 1e-12)
}

func TestReplayKeepsTheLatest(t *testing.T) {
	memory, random, drawn := &replay{capacity: 3}, rand.New(rand.NewPCG(1, 1)), make([]int, 8)
	for i := range drawn {
		memory.add(&Transition{From: i})
	}
	for range 100 {
		at, _ := memory.draw(random)
		drawn[memory.stored[at].From] = 1
	}
	if want := []int{0, 0, 0, 0, 0, 1, 1, 1}; !slices.Equal(drawn, want) {
		t.Errorf("drew %v, want %v", drawn, want)
	}
}

// The two functions differ in their greedy action, so each form of the target has its own value.
func TestPolicyValues(t *testing.T) {
	w := newWorld(t, 1, kind{control: true, approximator: "table"})
	table := func(a, b float64) approx.Function { return w.model.New([]float64{a, b, 0, 0, 0, 0, 0, 0}, 10) }
	chooser, q, policy := table(1, 1), table(2, 6), &Policy{Epsilon: 0.5, Siblings: w.policy.Siblings}
	// A tie goes to the first action, and the mean of q is 4.
	checkClose(t, []float64{policy.expect(q, 1), policy.doubleExpect(chooser, q, 1)}, []float64{(6 + 4) / 2, (2 + 4) / 2}, 0)
}

// The oracle takes both of the paper's steps in full, on plain vectors.
func TestProximalGTD2WithATrace(t *testing.T) {
	const alpha, eta, fade = 0.05, 1.5, 0.6
	world := newWorld(t, 9, kind{offPolicy: true, episodic: true})
	features, path := world.model.Gradients().Dense(), world.walk(200)
	w, h, z := slices.Clone(world.start), make([]float64, 3), make([]float64, 3)
	for _, m := range path {
		x, next := features.RawRowView(m.From), features.RawRowView(m.To)
		floats.Add(z, x)
		floats.Scale(m.Ratio, z)
		step := func(atW, atH []float64) (toW, toH []float64) {
			delta, xh := m.Reward+m.Discount*floats.Dot(atW, next)-floats.Dot(atW, x), floats.Dot(x, atH)
			for i := range x {
				toW = append(toW, w[i]+alpha*(m.Ratio*xh*x[i]-m.Discount*(1-fade)*floats.Dot(z, atH)*next[i]))
				toH = append(toH, h[i]+eta*alpha*(delta*z[i]-xh*x[i]))
			}
			return toW, toH
		}
		w, h = step(step(w, h))
		floats.Scale(m.Discount*fade, z)
	}
	checkClose(t, world.train(Lookup("proximal-gtd2"), path, lambda(fade)), w, 1e-12)
}

// The oracle shrinks a plain number. The rates include 1, which empties h, and some that overshoot.
func TestSecondaryFollowsItsRecurrence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h, want, x := &Secondary{read: []float64{0}, unit: 1, share: 1}, 0.0, sparse.Dense([]float64{1})
		h.write = h.read
		size := 0.0 // what h would be if nothing cancelled
		for _, rate := range rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0.01, 0.999, 1, 1.5, 1000}), 1, 60).Draw(t, "rates") {
			h.Shrink(rate)
			h.Add(0.3, x)
			want, size = (1-rate)*want+0.3, math.Abs(1-rate)*size+0.3
			if got := h.Dot(x); !(math.Abs(got-want) <= 1e-12*size) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}
