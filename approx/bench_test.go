package approx_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/envs/sparse"
)

// bairdFeatures has 2 eₛ + e₈ for the six upper states and e₇ + 2 e₈ for the lower one.
func bairdFeatures() *sparse.Matrix {
	entries := []sparse.Entry{{Row: 6, Col: 6, Value: 1}, {Row: 6, Col: 7, Value: 2}}
	for s := range 6 {
		entries = append(entries, sparse.Entry{Row: s, Col: s, Value: 2}, sparse.Entry{Row: s, Col: 7, Value: 1})
	}
	return sparse.New(7, 8, entries)
}

// qLearning returns a function that makes one step of Q-learning with two actions on random transitions.
func qLearning(f approx.Function, states, batch int) func() {
	const stream = 1 << 16
	random, points := rand.New(rand.NewPCG(1, 1)), make([]int32, stream)
	for i := range points {
		points[i] = int32(random.IntN(2 * states))
	}
	prefetcher, _ := f.(approx.Prefetcher)
	terms, at := make([]approx.Term, batch), 0
	return func() {
		for k := range terms {
			point, next := int(points[at%stream]), int(points[(at+1)%stream])&^1
			if prefetcher != nil {
				prefetcher.Prefetch([]int{point, next})
			}
			delta := 1 + 0.9*max(f.Value(next), f.Value(next+1)) - f.Value(point)
			terms[k] = approx.Term{Point: point, Scale: 1e-4 * delta}
			at++
		}
		f.Ascend(terms)
	}
}

func benchmarkSteps(b *testing.B, d approx.Domain, o approx.Options, batch int) {
	m := build(b, "mlp", d, o)
	f := m.New(m.Initial(1), 1e6)
	step := qLearning(f, len(d.Points)/2, batch)
	b.ReportAllocs()
	for b.Loop() {
		step()
	}
	if f.Stopped() != approx.Running {
		b.Fatal("the run stopped, so later steps did no work")
	}
}

// BenchmarkEngines times a step of Q-learning with an 8-32-32-2 network.
func BenchmarkEngines(b *testing.B) {
	for _, engine := range engines {
		for _, activation := range []string{"relu", "tanh"} {
			for _, batch := range []int{1, 32} {
				b.Run(fmt.Sprintf("%s/%s/batch%d", engine, activation, batch), func(b *testing.B) {
					o := approx.Options{Hidden: []int{32, 32}, Activation: activation, Engine: engine}
					benchmarkSteps(b, domain(bairdFeatures(), 2), o, batch)
				})
			}
		}
	}
}

// BenchmarkLayerNorm times a step of Q-learning with and without LayerNorm.
func BenchmarkLayerNorm(b *testing.B) {
	for _, hidden := range [][]int{{32}, {32, 32}, {64, 64}, {256, 256}} {
		for _, batch := range []int{1, 32} {
			for _, normalization := range []string{"none", "layer"} {
				b.Run(fmt.Sprintf("%v/batch%d/%s", hidden, batch, normalization), func(b *testing.B) {
					benchmarkSteps(b, domain(bairdFeatures(), 2), approx.Options{Hidden: hidden, Normalization: normalization}, batch)
				})
			}
		}
	}
}

func BenchmarkShapes(b *testing.B) {
	for _, inputs := range []*sparse.Matrix{bairdFeatures(), sparse.Identity(10_000)} {
		states, _ := inputs.Dims()
		for _, hidden := range [][]int{{16}, {31, 33}, {50, 50}, {64, 64}, {256, 256}} {
			for _, batch := range []int{1, 32} {
				b.Run(fmt.Sprintf("states%d/%v/batch%d", states, hidden, batch), func(b *testing.B) {
					benchmarkSteps(b, domain(inputs, 2), approx.Options{Hidden: hidden, Activation: "relu"}, batch)
				})
			}
		}
	}
}

func BenchmarkLinear(b *testing.B) {
	m := build(b, "linear", domain(bairdFeatures(), 1), approx.Options{})
	w := m.Initial(0)
	f, terms := m.New(w, 1e6), []approx.Term{{Scale: 1e-9}}
	for _, k := range []struct {
		name string
		call func(point int)
	}{
		{"New", func(int) { m.New(w, 1e6) }},
		{"Value", func(p int) { f.Value(p) }},
		{"Add", func(p int) { f.Add(1e-9, f.Gradient(p)) }},
		{"Ascend", func(p int) { terms[0].Point = p; f.Ascend(terms) }},
	} {
		b.Run(k.name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				k.call(i & 3)
			}
		})
	}
}

func BenchmarkBuild(b *testing.B) {
	dense := randomInputs(rand.New(rand.NewPCG(1, 1)), 1000, 100, 1)
	for _, c := range []struct {
		name   string
		inputs *sparse.Matrix
	}{
		{"linear", bairdFeatures()}, {"linear", dense}, {"table", sparse.Identity(100_000)},
		{"mlp", bairdFeatures()}, {"mlp", sparse.Identity(100_000)},
	} {
		d := domain(c.inputs, 1)
		b.Run(fmt.Sprint(c.name, "/", len(d.Points)), func(b *testing.B) {
			for b.Loop() {
				build(b, c.name, d, approx.Options{Hidden: []int{32, 32}})
			}
		})
	}
}
