package hunt

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/parallel"
	"example.com/triadlab.git/triad/internal/predict"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/learn"
)

// climbers is how many independent searches a hunt makes.
const climbers = 12

// A scorer ranks MDPs. A score above 0 is the instability of one that is unstable.
//
// Among stable MDPs the method's own least eigenvalue is a poor guide, since it nears 0 wherever
// features are nearly redundant. Methods tend to fail where plain TD fails worst, so most climbers
// follow TD's matrix A, or C⁻¹A, which no change of basis alters.
type scorer struct {
	*hunt
	kind     Kind
	guide    setting.Settings
	whitened bool // the guide is C⁻¹A
	tried    int
}

func (h *hunt) newScorer(kind Kind, climber int) *scorer {
	s := &scorer{hunt: h, kind: kind, guide: h.cell.Settings, whitened: climber%3 == 0}
	if climber%3 != 2 {
		s.guide = setting.Settings{Approximation: true, Bootstrapping: true, Method: learn.Lookup("td")}
		if s.whitened {
			s.guide.Method, s.guide.Expected = learn.Lookup("fitted-vi"), true
		}
	}
	return s
}

// worthless is the score of an MDP that has no mean update.
var worthless = math.Inf(-1)

// bestStable is above the score of any stable MDP.
const bestStable = -math.Pi / 2

// score may return worthless in place of any score below least. It also returns the MDP's task.
func (s *scorer) score(m *envs.MDP, greedy []int, least float64) (float64, *cell.Task) {
	s.tried++
	task, err := cell.NewTask(m, s.taskSpec)
	if err != nil {
		return worthless, nil
	}
	if instability, _ := s.instability(task, greedy); instability > 0 {
		return instability, task
	}
	if least > bestStable {
		return worthless, task
	}
	return s.guidance(task, greedy), task
}

// guidance scores a stable task by how near the guide is to instability.
func (s *scorer) guidance(task *cell.Task, greedy []int) float64 {
	u, err := predict.UpdateOn(task, s.guide, greedy)
	if err != nil || u.Analyze(nil) != nil || math.IsNaN(u.Analysis.MinEigenvalue()) {
		return worthless
	}
	least := u.Analysis.MinEigenvalue()
	if !s.whitened {
		least /= longestSquared(u.Problem.Features)
	}
	return math.Atan(-least) - math.Pi // below bestStable, and rising as least falls
}

// instability returns 0 for a stable task. In control the greedy policy must also last as the
// weights run away, and the direction in which they do is returned.
func (s *scorer) instability(task *cell.Task, greedy []int) (instability float64, escape []float64) {
	u, _ := unstableUpdate(task, s.cell.Settings, greedy)
	if u == nil {
		return 0, nil
	}
	if task.Control {
		escape = u.Escape(task, greedy)
		if escape == nil {
			return 0, nil
		}
	}
	return -u.Margins()[0] / s.unit(u.Problem.Features), escape
}

// unit returns the eigenvalue that counts as an instability of 1: max ‖x‖², or 1 for a method
// without a step size.
func (s *scorer) unit(features *sparse.Matrix) float64 {
	if s.cell.Settings.Method.Batch {
		return 1
	}
	return longestSquared(features)
}

// longestSquared returns max ‖x‖².
func longestSquared(features *sparse.Matrix) (longest float64) {
	points, _ := features.Dims()
	for point := range points {
		x := features.Row(point).Value()
		longest = max(longest, floats.Dot(x, x))
	}
	return longest
}

// A candidate is something that a search alters.
type candidate[T any] interface {
	mutate(*rand.Rand) T
	// score may return worthless in place of any score below least.
	score(s *scorer, least float64) float64
}

// A scored candidate.
type scored[T candidate[T]] struct {
	it    T
	value float64
}

// try replaces b with a candidate whose score is least or more, and reports whether it did.
func (b *scored[T]) try(s *scorer, it T, least float64) bool {
	value := it.score(s, least)
	if value >= least {
		b.it, b.value = it, value
	}
	return value >= least
}

// climb keeps each mutation that is no worse.
func (b *scored[T]) climb(ctx context.Context, s *scorer, r *rand.Rand, steps int) {
	for step := 0; step < steps && ctx.Err() == nil; step++ {
		b.try(s, b.it.mutate(r), b.value)
	}
}

// search runs the climbers, and returns the best candidate of all. Each spends a tenth of its
// steps on choosing among starts, which it numbers from 0.
func search[T candidate[T]](ctx context.Context, h *hunt, kind Kind, start func(climber, number int, r *rand.Rand) T) (scored[T], error) {
	steps := h.steps()
	if kind != Any { // the MDPs are tiny, and each takes several spectra
		steps /= 2
	}
	var results [climbers]scored[T]
	var tried [climbers]int
	err := parallel.For(ctx, h.options.Workers, climbers, func(ctx context.Context, i int) error {
		s, r := h.newScorer(kind, i), h.options.random(climbing, i)
		results[i].value = worthless
		for number := range 1 + steps/10 {
			results[i].try(s, start(i, number, r), results[i].value)
		}
		results[i].climb(ctx, s, r, steps-steps/10-1)
		tried[i] = s.tried
		return nil
	})
	best := results[0]
	for i, result := range results {
		h.Tried += tried[i]
		if result.value > best.value {
			best = result
		}
	}
	return best, err
}

// steps returns how many candidates a climber can score in a fraction of a second.
func (h *hunt) steps() int {
	const seconds, fewest, most = 0.15, 8, 1000
	return int(min(max(seconds/(h.pilot.MeanCost()+2*h.pilot.SpectrumCost()), fewest), most))
}
