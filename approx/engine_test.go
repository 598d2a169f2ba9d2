package approx_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/envs/sparse"
)

type subject struct {
	name    string
	domain  approx.Domain
	options approx.Options
}

func (s subject) String() string {
	_, width := s.domain.Inputs.Dims()
	return fmt.Sprint(s.name, width, s.options.Hidden, s.domain.Outputs, s.options.Activation, s.options.Normalization)
}

// start returns a Function whose weights are the same under both engines, and generic: no ReLU
// sits on its kink, as it would with zero biases and a state without features.
func (s subject) start(t *testing.T, engine approx.Engine, limit float64) approx.Function {
	s.options.Engine = engine
	m := build(t, s.name, s.domain, s.options)
	if err := m.NotCompiled(); err != nil {
		t.Fatal(err)
	}
	w := m.Initial(1)
	sparse.Dense(randomVector(rand.New(rand.NewPCG(3, 3)), len(w), 0.1)).AddTo(w, 1)
	return m.New(w, limit)
}

// builtIns has one subject for each way that a Function can be made.
func builtIns() []subject {
	random := rand.New(rand.NewPCG(1, 2))
	return []subject{
		{name: "table", domain: domain(sparse.Identity(5), 1)},
		{name: "linear", domain: domain(bairdFeatures(), 1)},
		{name: "linear", domain: domain(randomInputs(random, 4, 41, 0.9), 1)},
		{name: "spiral", domain: domain(randomInputs(random, 3, 2, 1), 1)},
		{name: "van-hasselt", domain: domain(randomInputs(random, 3, 2, 1), 2)},
		{"mlp", domain(bairdFeatures(), 2), approx.Options{Hidden: []int{32, 9}, Activation: "relu"}},
	}
}

// subjects adds the users' graphs and random networks.
func subjects() []subject {
	random, all := rand.New(rand.NewPCG(2, 2)), builtIns()
	for _, name := range slices.Sorted(maps.Keys(userGraphs)) {
		all = append(all, subject{name: name, domain: domain(randomInputs(random, 4, 5, 0.8), 3)})
	}
	for i := range 40 {
		o := approx.Options{Activation: []string{"relu", "tanh"}[i%2]}
		for range random.IntN(4) {
			o.Hidden = append(o.Hidden, 1+random.IntN([]int{3, 45}[random.IntN(2)]))
		}
		if i%4 < 2 && !slices.Contains(o.Hidden, 1) && !slices.Contains(o.Hidden, 2) { // two units give ±1, less rounding
			o.Normalization = "layer"
		}
		inputs := randomInputs(random, 1+random.IntN(6), 1+random.IntN(10), 0.6)
		all = append(all, subject{"mlp", domain(inputs, 1+random.IntN(4)), o})
	}
	return all
}

func forEach(t *testing.T, all []subject, test func(*testing.T, subject)) {
	for _, s := range all {
		t.Run(s.String(), func(t *testing.T) { test(t, s) })
	}
}

// exercise makes a fixed, random series of calls, and returns all that it saw.
func exercise(f approx.Function, points int) (seen []float64) {
	random, size := rand.New(rand.NewPCG(4, 4)), len(f.Weights())
	for range 30 {
		p, q := random.IntN(points), random.IntN(points)
		switch random.IntN(6) {
		case 0:
			first, second := f.Gradient(p), f.Gradient(q)
			f.Add(0.01, first)
			f.Add(-0.02, second)
			seen = slices.Concat(seen, expand(first, size), expand(second, size))
		case 1:
			f.Add(0.1, sparse.Listed([]int32{int32(random.IntN(size))}, []float64{1}))
		case 2:
			w := randomVector(random, size, 0.01)
			sparse.Dense(f.Weights()).AddTo(w, 1)
			f.SetWeights(w)
		case 3:
			f = f.Clone()
		default:
			terms := make([]approx.Term, random.IntN(8))
			for k := range terms {
				terms[k] = approx.Term{Point: random.IntN(points), Scale: 0.005 * random.NormFloat64()}
			}
			sum := make([]float64, size)
			f.SumGradients(sum, terms)
			seen = append(seen, sum...)
			f.Ascend(terms)
		}
		if prefetcher, ok := f.(approx.Prefetcher); ok && p < q {
			prefetcher.Prefetch([]int{p, q})
		}
		seen = append(seen, f.Value(p), f.Value(q), float64(f.Stopped()))
	}
	return append(seen, f.Weights()...)
}

func TestEnginesAgree(t *testing.T) {
	forEach(t, subjects(), func(t *testing.T, s subject) {
		run := func(engine approx.Engine) []float64 {
			return exercise(s.start(t, engine, math.Inf(1)), len(s.domain.Points))
		}
		wantClose(t, "compiled against tape", run(approx.Compiled), run(approx.Tape), 1e-12)
	})
}

// Along a direction u, (v(w + hu) − v(w − hu)) / 2h = ∇v·u + O(h²).
func TestGradientsMatchFiniteDifferences(t *testing.T) {
	const h = 1e-6
	forEach(t, subjects(), func(t *testing.T, s subject) {
		for _, engine := range engines {
			f, random := s.start(t, engine, math.Inf(1)), rand.New(rand.NewPCG(5, 5))
			for p := range s.domain.Points {
				u := randomVector(random, len(f.Weights()), 1)
				slope := f.Gradient(p).Dot(u)
				f.Add(h, sparse.Dense(u))
				ahead := f.Value(p)
				f.Add(-2*h, sparse.Dense(u))
				wantClose(t, string(engine), []float64{slope}, []float64{(ahead - f.Value(p)) / (2 * h)}, 1e-6)
			}
		}
	})
}

// There are more inputs here than a network keeps activations for.
func TestAscendOverManyInputsIsTheSumOfGradients(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	s := subject{"mlp", domain(randomInputs(random, 300, 6, 0.7), 2), approx.Options{Hidden: []int{5, 4}, Activation: "tanh"}}
	f := s.start(t, approx.Compiled, math.Inf(1))
	for _, count := range []int{100, 170, 1000, 1, 1000} {
		want, before, terms := slices.Clone(f.Weights()), f.Clone(), make([]approx.Term, count)
		for k := range terms {
			terms[k] = approx.Term{Point: random.IntN(600), Scale: 0.01 * random.NormFloat64()}
			before.Gradient(terms[k].Point).AddTo(want, terms[k].Scale)
			f.Value(terms[k].Point)
			f.Value(random.IntN(600))
		}
		f.Ascend(terms)
		wantClose(t, fmt.Sprint(count, " terms"), f.Weights(), want, 1e-13)
	}
}

func TestAnOperationThatIsNotLoweredRunsOnTheTape(t *testing.T) {
	d := domain(randomInputs(rand.New(rand.NewPCG(7, 7)), 2, 5, 1), 3)
	m := build(t, "softmax", d, approx.Options{})
	if err := m.NotCompiled(); err == nil || !strings.Contains(err.Error(), "Softmax") {
		t.Errorf("got %v, want a reason that names the operation", err)
	}
	f := m.New(m.Initial(1), math.Inf(1))
	for range 50 {
		f.Ascend([]approx.Term{{Point: 4, Scale: 0.2 * (1 - f.Value(4))}})
	}
	wantClose(t, "value after regression to 1", []float64{f.Value(4)}, []float64{1}, 1e-3)
}

func TestStepsDoNotAllocate(t *testing.T) {
	forEach(t, subjects(), func(t *testing.T, s subject) {
		f, last := s.start(t, approx.Compiled, 1e6), len(s.domain.Points)-1
		target, terms := f.Clone(), []approx.Term{{Point: 0, Scale: 1e-4}, {Point: last, Scale: -1e-4}}
		allocations := testing.AllocsPerRun(1, func() {
			f.Add(1e-4*target.Value(last), f.Gradient(0))
			f.Ascend(terms)
			target.SetWeights(f.Weights())
		})
		if allocations != 0 {
			t.Errorf("%v allocations", allocations)
		}
	})
}

func TestGoroutinesShareAModel(t *testing.T) {
	forEach(t, builtIns(), func(t *testing.T, s subject) {
		for _, s.options.Engine = range engines {
			m, results := build(t, s.name, s.domain, s.options), make([][]float64, 3)
			var group sync.WaitGroup
			for i := range results {
				group.Go(func() { results[i] = exercise(m.New(m.Initial(1), 1e6), len(s.domain.Points)) })
			}
			group.Wait()
			for _, result := range results[1:] {
				wantClose(t, string(s.options.Engine), result, results[0], 0)
			}
		}
	})
}
