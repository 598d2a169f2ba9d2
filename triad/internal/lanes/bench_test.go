package lanes_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/triadlab.git/triad/internal/lanes"
	"example.com/triadlab.git/triad/learn"
)

// BenchmarkWalk times sampling and learning, for one step size and for 32.
func BenchmarkWalk(b *testing.B) {
	for _, s := range []shape{{endless: true, states: 60, features: 16, terms: 16}, {endless: true, states: 900, features: 128, terms: 4, ones: true}} {
		p := newProblem(rand.New(rand.NewPCG(1, 1)), s)
		for _, rule := range []struct {
			method string
			lambda float64
		}{{"td", 0}, {"td", 0.8}, {"tdc", 0}, {"etd", 0}} {
			step, settings := learn.Lookup(rule.method).Step(learn.Config{Lambda: rule.lambda, Eta: 1})
			for _, cells := range []int{1, 32} {
				b.Run(fmt.Sprintf("terms=%d/%s(%v)/cells=%d", s.terms, rule.method, rule.lambda, cells), func(b *testing.B) {
					const steps = 2048
					block := lanes.New(lanes.Job{
						Step: step, Features: p.model.Gradients(), Cells: slices.Repeat([]lanes.Cell{{Alpha: 1e-6, Settings: settings}}, cells),
						Seeds: 32, Limit: 1e6, Truth: p.truth, Visits: p.visits, Scale: 1,
					})
					block.SetOutcomes(p.outcomes)
					walkers := p.walkers(block.Capacity())
					block.Start(len(walkers), func(int) []float64 { return p.model.Initial(0) })
					for b.Loop() {
						block.Walk(p.sampler, walkers, steps)
					}
					b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*steps*cells*len(walkers)), "ns/update")
				})
			}
		}
	}
}
