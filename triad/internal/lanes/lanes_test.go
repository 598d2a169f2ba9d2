package lanes_test

import (
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"pgregory.net/rapid"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/lanes"
	"example.com/triadlab.git/triad/learn"
)

// A problem is a random MDP with one action, whose outcomes carry made-up ratios and discounts.
type problem struct {
	model         *approx.Model
	sampler       *envs.Sampler
	outcomes      []learn.Transition
	truth, visits []float64
}

type shape struct {
	states, features, terms int
	ragged                  bool    // rows have from 0 to terms entries
	ones                    bool    // every feature is 1
	endless                 bool    // no episode ends
	skipped                 float64 // the share of outcomes whose ratio is zero
}

func newProblem(random *rand.Rand, s shape) problem {
	var p problem
	var entries []sparse.Entry
	m := &envs.MDP{States: make([]string, s.states), First: []int{0}}
	for state := range s.states {
		terms := s.terms
		if s.ragged {
			terms = random.IntN(s.terms + 1)
		}
		for _, col := range random.Perm(s.features)[:min(terms, s.features)] {
			e := sparse.Entry{Row: state, Col: col, Value: 1}
			if !s.ones {
				e.Value = random.NormFloat64()
			}
			entries = append(entries, e)
		}
		pair := envs.Pair{State: state}
		for range 7 {
			o := envs.Outcome{Probability: 1.0 / 7, Next: random.IntN(s.states), Done: !s.endless && random.IntN(8) == 0}
			t := learn.Transition{From: state, To: o.Next, Reward: random.NormFloat64(), Target: random.Float64(), Behavior: 0.1 + random.Float64()}
			if !o.Done {
				t.Discount = random.Float64()
			}
			if random.Float64() >= s.skipped {
				t.Ratio = random.ExpFloat64()
			}
			pair.Outcomes, p.outcomes = append(pair.Outcomes, o), append(p.outcomes, t)
		}
		m.Pairs, m.First = append(m.Pairs, pair), append(m.First, state+1)
		m.Start, m.Behavior = append(m.Start, 1/float64(s.states)), append(m.Behavior, 1)
		p.truth, p.visits = append(p.truth, random.NormFloat64()), append(p.visits, random.Float64())
	}
	d := approx.Domain{Features: sparse.New(s.states, s.features, entries), Weights: make([]float64, s.features)}
	for i := range d.Weights {
		d.Weights[i] = random.NormFloat64()
	}
	var err error
	if p.model, err = approx.Build("linear", d, approx.Options{}); err != nil {
		panic(err)
	}
	p.sampler = m.Trajectories(m.Behavior)
	return p
}

func (p problem) walkers(seeds int) []envs.Walker {
	walkers := make([]envs.Walker, seeds)
	for seed := range walkers {
		walkers[seed] = p.sampler.Walker(envs.NewRand(int64(seed), 0))
	}
	return walkers
}

// sample returns the next transitions of one walker.
func (p problem) sample(walker []envs.Walker) []learn.Transition {
	all := make([]uint8, len(p.outcomes))
	for i := range all {
		all[i] = 1
	}
	transitions := make([]learn.Transition, steps)
	for i, e := range p.sampler.Fill(make([]envs.Event, steps), walker, steps, all) {
		transitions[i] = p.outcomes[e.Outcome]
	}
	return transitions
}

// A solo is the oracle: one run of a method, with no lanes.
type solo struct {
	f         approx.Function
	stoppedAt int
}

// alone looks at both values before each step, and at every weight after it.
func (r trial) alone(cell int, path []learn.Transition) solo {
	f, lane, limit := r.model.New(r.model.Initial(0), math.Inf(1)), r.job.Cells[cell], r.job.Limit
	rule := r.method.New(&learn.Setup{Config: r.configs[cell], Values: f})
	for i, t := range path {
		skipped := t.Ratio == 0 && r.job.Step.IgnoresZeroRatio && lane.Decay == 0 && r.walks
		if !skipped && (math.Abs(f.Value(t.From)) > limit || t.Discount != 0 && math.Abs(f.Value(t.To)) > limit) {
			return solo{f, max(1, i)}
		}
		rule.Learn(&t, lane.Alpha/(1+lane.Decay*float64(i)))
		if kernel.MaxAbs(f.Weights()) > limit {
			return solo{f, i + 1}
		}
	}
	return solo{f: f}
}

func methods(t *testing.T) (all []*learn.Method) {
	for _, name := range learn.Names() {
		if m := learn.Lookup(name); m.Update != "" && m.Serves(learn.Prediction) {
			all = append(all, m)
		}
	}
	for _, update := range []string{
		"n = n + 1; mean += alpha*(delta - mean); w += alpha*rho*max(-1, min(1, delta - mean))*x/sqrt(n + abs(v))",
		"w += alpha*(r + 0.5*v_next - v)*(x - 0.3*sign(gamma)*x_next)/(1 + dot(x, x))",
		"w += alpha*(delta*x + last - dot(w, last)*x/9); last = pi*x_next; a = c + r; c = 0.5*d; d = a; w -= alpha*a*x",
	} {
		m, err := learn.Define(update, "", nil, update)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, &m)
	}
	return all
}

// A trial is a random job, with the Config of each of its cells.
type trial struct {
	problem
	method  *learn.Method
	job     lanes.Job
	configs []learn.Config
	walks   bool
}

const steps = 150

func newTrial(t *rapid.T, methods []*learn.Method) trial {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	s := shape{
		states: 2 + random.IntN(12), features: 1 + random.IntN(20) + 60*(random.IntN(3)/2), terms: 1 + random.IntN(4+5*random.IntN(2)),
		ragged: random.IntN(4) == 0, ones: random.IntN(2) == 0, skipped: 0.6 * float64(random.IntN(2)),
	}
	if random.IntN(4) == 0 {
		s.features, s.ragged = s.terms, false
	}
	if len(methods) > 1 && random.IntN(5) == 0 { // it has instructions of its own
		methods = []*learn.Method{learn.Lookup("td")}
	}
	r := trial{problem: newProblem(random, s), method: methods[random.IntN(len(methods))], walks: random.IntN(3) > 0}
	r.job = lanes.Job{Features: r.model.Gradients(), Seeds: 1 + random.IntN(33), Limit: []float64{12, 1e4}[random.IntN(2)], Ends: true, Outcomes: len(r.outcomes), Truth: r.truth, Visits: r.visits, Scale: 2}
	traced, ridged, decays := float64(random.IntN(2)), float64(random.IntN(4)/3), float64(random.IntN(4)/3)
	for range []int{1, 2, 7, 17}[random.IntN(4)] {
		c := learn.Config{Lambda: traced * random.Float64(), Eta: 1 + random.Float64(), Ridge: ridged * random.Float64(), Own: map[string]any{}}
		for _, own := range r.method.Own {
			c.Own[own.Name] = own.Default
		}
		cell := lanes.Cell{Alpha: math.Pow(10, -2*random.Float64()-0.5), Decay: decays * random.Float64() / 50}
		r.job.Step, cell.Settings = r.method.Step(c)
		r.job.Cells, r.configs = append(r.job.Cells, cell), append(r.configs, c)
	}
	if !lanes.Suits(r.job.Step, r.job.Features, nil) {
		t.Skip()
	}
	return r
}

// train returns a block that has run the job, and how many seeds that was.
func (r trial) train(job lanes.Job) (*lanes.Block, int) {
	b := lanes.New(job)
	seeds := min(job.Seeds, b.Capacity())
	b.Start(seeds, func(int) []float64 { return r.model.Initial(0) })
	walkers := r.walkers(seeds)
	if r.walks {
		b.SetOutcomes(r.outcomes)
		b.Walk(r.sampler, walkers, steps/3)
		b.Walk(r.sampler, walkers, steps-steps/3)
	} else {
		var given [][]learn.Transition
		for seed := range seeds {
			given = append(given, r.sample(walkers[seed:seed+1]))
		}
		b.Learn(given)
	}
	return b, seeds
}

func TestLanesAgreeWithTheRuleOnItsOwn(t *testing.T) {
	methods, stopped, ran := methods(t), 0, 0
	rapid.Check(t, func(t *rapid.T) {
		r := newTrial(t, methods)
		b, seeds := r.train(r.job)
		seed, got := seeds-1, make([]float64, r.model.Size())
		var running []solo
		for cell := range r.configs {
			s, at := r.alone(cell, r.sample(r.walkers(seeds)[seed:])), b.StoppedAt(seed, cell)
			if at != s.stoppedAt {
				t.Fatalf("%s, cell %d: stopped at %d, and on its own at %d", r.method.Name, cell, at, s.stoppedAt)
			}
			running, stopped, ran = append(running, s), stopped+min(at, 1), ran+1
		}
		b.Measure()
		for cell, s := range running {
			b.Weights(seed, cell, got)
			if !floats.EqualApprox(got, s.f.Weights(), 1e-7) {
				t.Fatalf("%s, cell %d: got %v, want %v", r.method.Name, cell, got, s.f.Weights())
			}
			sum := 0.0
			for point, d := range r.visits {
				sum += d * math.Pow(s.f.Value(point)-r.truth[point], 2)
			}
			if e := b.Error(seed, cell); !scalar.EqualWithinAbsOrRel(e, math.Sqrt(sum), 1e-7, 1e-7) {
				t.Fatalf("%s, cell %d: error %v, want %v", r.method.Name, cell, e, math.Sqrt(sum))
			}
		}
	})
	if stopped == 0 || stopped == ran {
		t.Errorf("%d of %d runs stopped: the test needs both kinds", stopped, ran)
	}
}

// A cell alone has seeds for lanes. With the others it may be a lane itself, in a frame of another width.
func TestARunDoesNotDependOnItsCompany(t *testing.T) {
	methods := methods(t)
	rapid.Check(t, func(t *rapid.T) {
		r := newTrial(t, methods)
		cell, alone := len(r.configs)-1, r.job
		alone.Cells, alone.Seeds = []lanes.Cell{r.job.Cells[cell]}, 9
		together, seeds := r.train(r.job)
		apart, others := r.train(alone)
		together.Measure()
		apart.Measure()
		a, b := make([]float64, r.model.Size()), make([]float64, r.model.Size())
		for seed := range min(seeds, others) {
			together.Weights(seed, cell, a)
			apart.Weights(seed, 0, b)
			if !floats.Same(append(a, together.Error(seed, cell)), append(b, apart.Error(seed, 0))) || together.StoppedAt(seed, cell) != apart.StoppedAt(seed, 0) {
				t.Fatalf("%s, seed %d: %v together, and %v apart", r.method.Name, seed, a, b)
			}
		}
	})
}

func TestAStepThatIsNoNumberStopsTheRun(t *testing.T) {
	m, err := learn.Define("root", "", nil, "w += alpha*dot(h, x)*x; h += sqrt(-1 - abs(r))*x")
	if err != nil {
		t.Fatal(err)
	}
	r := trial{problem: newProblem(rand.New(rand.NewPCG(1, 1)), shape{states: 9, features: 8, terms: 2}), walks: true}
	step, _ := m.Step(learn.Config{})
	for _, cells := range []int{1, 8} {
		b, _ := r.train(lanes.Job{Step: step, Features: r.model.Gradients(), Cells: make([]lanes.Cell, cells), Seeds: 2, Limit: 1e6, Truth: r.truth, Visits: r.visits, Scale: 1})
		if b.StoppedAt(1, 0) != 1 || !math.IsNaN(b.Error(1, 0)) {
			t.Errorf("%d cells: stopped at %d with the error %v", cells, b.StoppedAt(1, 0), b.Error(1, 0))
		}
	}
}

// The kernels are chosen at start-up, so each slower set gets a process of its own.
func TestSlowerKernels(t *testing.T) {
	if os.Getenv("TRIAD_KERNELS") != "" {
		t.Skip("this is such a process")
	}
	for level := range kernel.Level {
		command := exec.Command(os.Args[0])
		command.Env = append(os.Environ(), "TRIAD_KERNELS="+level.String())
		if output, err := command.CombinedOutput(); err != nil {
			t.Errorf("%v: %v\n%s", level, err, output)
		}
	}
}
