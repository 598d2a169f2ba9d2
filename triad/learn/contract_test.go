package learn

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/triadlab.git/triad/theory"
)

// variants returns, by name, each Config under which the contract tries a method in a world.
// They follow from what the method declares, so a new one is picked up by itself.
func variants(m *Method, w *world) map[string]Config {
	all := map[string]Config{"defaults": w.config(m)}
	for _, s := range m.Own {
		if _, isSwitch := s.Default.(bool); isSwitch {
			all[s.Name] = w.config(m, own(s.Name, true))
		} else if !m.Batch {
			all[s.Name] = w.config(m, own(s.Name, min(max(0.7, s.Min), s.Max)))
		}
	}
	if slices.Contains(m.Uses, "ridge") {
		all["ridge"] = w.config(m, func(c *Config) { c.Ridge = 0.3 })
	}
	if slices.Contains(m.Uses, "lambda") {
		for name, c := range maps.Clone(all) {
			c.Lambda = 0.7
			all[name+",lambda"] = c
		}
	}
	maps.DeleteFunc(all, func(_ string, c Config) bool { return m.Check != nil && m.Check(c) != nil })
	return all
}

// everyMethod visits each registered method, under each variant, in each world that it serves.
func everyMethod(t *testing.T, steps int, visit func(t *testing.T, m *Method, c Config, w *world, path []Transition)) {
	for i := range uint64(8) {
		w := newWorld(t, i, kind{control: i&1 != 0, offPolicy: i&2 != 0, episodic: i&4 != 0})
		path, task := w.walk(steps), Prediction
		if w.control {
			task = Control
		}
		for _, name := range Names() {
			m := Lookup(name)
			if !m.Serves(task) || m.Mean == nil {
				continue
			}
			for variant, c := range variants(m, w) {
				t.Run(fmt.Sprintf("%s/%s/%v", name, variant, w.kind), func(t *testing.T) { visit(t, m, c, w, path) })
			}
		}
	}
}

func meanOf(t *testing.T, m *Method, p *Problem, c Config) Mean {
	t.Helper()
	mean, err := m.Mean(p, c)
	if err != nil {
		t.Fatal(err)
	}
	return mean
}

// Along one trajectory, with the learned vectors held at y, the updates average to α (g − M y).
func TestSampledUpdatesAverageToTheMean(t *testing.T) {
	everyMethod(t, 60_000, func(t *testing.T, m *Method, c Config, w *world, path []Transition) {
		if m.Batch {
			checkSolver(t, m, c, w, path)
			return
		}
		if c.Lambda > 0 {
			c.Alpha = 1e-4 // with a trace, proximal GTD2's mean holds to first order in α
		}
		checkAverage(t, m, c, w, path)
	})
}

// checkAverage allows each entry five standard errors, estimated from the means of long batches.
func checkAverage(t *testing.T, m *Method, c Config, w *world, path []Transition) {
	const batches = 50
	rule, y := freeze(m, w.setup(c)), slices.Clone(w.start)
	changes := [][]float64{rule.values.change}
	for i, h := range rule.secondary {
		copy(h.read, normals(rand.New(rand.NewPCG(1, uint64(i))), len(h.read)))
		y, changes = append(y, h.read...), append(changes, h.write)
	}
	means, length := make([][]float64, len(y)), len(path)/batches
	for batch := range slices.Chunk(path, length) {
		for i := range batch {
			rule.Learn(&batch[i], c.Alpha)
		}
		for i, sum := range slices.Concat(changes...) {
			means[i] = append(means[i], sum/float64(len(batch))/c.Alpha)
		}
		for _, change := range changes {
			clear(change)
		}
	}
	want := meanOf(t, m, w.problem(t), c).Drift(y)
	for i := range want {
		got, spread := stat.MeanStdDev(means[i], nil)
		noise := spread / math.Sqrt(batches)
		if !(math.Abs(got-want[i]) <= 5*noise+1e-12) || noise > 0.03*floats.Norm(want, 2) {
			t.Errorf("entry %d averages %.4f ± %.4f, and the mean is %.4f", i, got, noise, want)
		}
	}
}

// checkSolver gives a batch method the whole trajectory. One that is Direct lands on the fixed
// point; any other makes one fit, which is one application of its System.
func checkSolver(t *testing.T, m *Method, c Config, w *world, path []Transition) {
	c.Own["period"] = float64(len(path))
	mean := meanOf(t, m, w.problem(t), c)
	want := mean.Drift(w.start)
	if floats.Add(want, w.start); mean.Direct {
		analysis, err := theory.Analyze(mean.System, w.start)
		if err != nil {
			t.Fatal(err)
		}
		want = analysis.FixedPoint
	}
	checkClose(t, w.train(m, path, func(to *Config) { *to = c }), want, 0.04)
}

// Where a rule has no memory, feeding it every transition gives its matrix exactly.
func TestDerivedMeanEqualsTheWrittenOne(t *testing.T) {
	everyMethod(t, 0, func(t *testing.T, m *Method, c Config, w *world, _ []Transition) {
		p := w.problem(t)
		derived, err := NewProbe(m, c, p, w.values).Mean()
		if !m.Memoryless(c) {
			if err == nil && !m.Batch {
				t.Error("a rule that declares a memory was given a derived mean")
			}
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		written := meanOf(t, m, p, c)
		checkClose(t, derived.M.RawMatrix().Data, written.M.RawMatrix().Data, 1e-12)
		checkClose(t, derived.G, written.G, 1e-12)
		if (derived.SmallStep == nil) != (written.SmallStep == nil) {
			t.Fatalf("derived limit %v, written limit %v", derived.SmallStep, written.SmallStep)
		}
		if written.SmallStep != nil {
			checkClose(t, derived.SmallStep.M.RawMatrix().Data, written.SmallStep.M.RawMatrix().Data, 1e-8)
		}
	})
}

func TestSweepAppliesTheMean(t *testing.T) {
	everyMethod(t, 0, func(t *testing.T, m *Method, c Config, w *world, _ []Transition) {
		c.Expected, c.Alpha = true, 1e-3 // so that the greedy policy stays as it is
		p, s, sweeps := w.problem(t), w.setup(c), 3
		rule, ok := m.New(s).(Sweeper)
		switch step, _ := m.Step(c); {
		case step != nil && len(step.Memory()) > 0: // let its mean settle, at a step too small to move anything
			if !ok {
				return
			}
			for range 300 {
				rule.Sweep(p, 0x1p-90)
			}
		case ok && m.Batch:
			c.Alpha, sweeps = 1, 1
		case !ok && m.Memoryless(c):
			s = w.setup(c)
			rule = Synchronous(m, s)
		case !ok:
			return
		}
		for range sweeps {
			rule.Sweep(p, c.Alpha)
		}
		checkClose(t, s.Estimate.Weights(), iterate(meanOf(t, m, p, c).System, w.start, c.Alpha, sweeps)[:len(w.start)], 1e-12)
	})
}

// iterate applies a mean update, from a start that is padded with zeros.
func iterate(s theory.System, start []float64, alpha float64, steps int) []float64 {
	y := make([]float64, len(s.G))
	copy(y, start)
	for range steps {
		floats.AddScaled(y, alpha, s.Drift(y))
	}
	return y
}

func TestStepsDoNotAllocate(t *testing.T) {
	everyMethod(t, 500, func(t *testing.T, m *Method, c Config, w *world, path []Transition) {
		checkAllocations(t, m.New(w.setup(c)), path)
	})
	for _, approximator := range []string{"table", "mlp"} {
		w := newWorld(t, 1, kind{control: true, offPolicy: true, states: 40, features: 4, approximator: approximator})
		for name, change := range trickSets {
			t.Run(approximator+"/"+name, func(t *testing.T) {
				m := Lookup("q-learning")
				checkAllocations(t, m.New(w.setup(w.config(m, change))), w.walk(200))
			})
		}
	}
}

// trickSets are the ways to run Q-learning.
var trickSets = map[string]func(*Config){
	"bare":   func(*Config) {},
	"traces": lambda(0.9),
	"ridge":  func(c *Config) { c.Ridge = 0.01 },
	"adam":   func(c *Config) { c.Optimizer = "adam" },
	"polyak": func(c *Config) { c.Polyak = 0.01 },
	"twins":  func(c *Config) { c.Double = true },
	"replay": func(c *Config) { c.Replay, c.Batch = 100, 32 },
	"dqn": func(c *Config) {
		c.Replay, c.Batch, c.TargetPeriod, c.Double, c.Optimizer = 100, 32, 50, true, "adam"
	},
}

// checkAllocations first lets the rule's buffers grow.
func checkAllocations(t *testing.T, rule Rule, path []Transition) {
	pass := func() {
		for i := range path {
			rule.Learn(&path[i], 1e-3)
		}
	}
	for range 5 {
		pass()
	}
	if n := testing.AllocsPerRun(5, pass); n != 0 {
		t.Errorf("%v allocations in %d steps", n, len(path))
	}
}

func TestMethodsDescribeThemselves(t *testing.T) {
	everyMethod(t, 0, func(t *testing.T, m *Method, c Config, _ *world, _ []Transition) {
		if slices.Contains([]string{m.Summary, m.Equation, m.Source, m.RuleName(c)}, "") {
			t.Errorf("a description is missing: %+v", m)
		}
	})
}
