package hunt

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/internal/predict"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/result"
)

// Behavior searches the experiment's environment for the behavior that makes it most unstable, or
// for the weighting if the environment draws its states from one. All else stays as it is.
// Of the Options it reads Seed and Workers.
func Behavior(ctx context.Context, e triad.Experiment, o Options) (*Report, error) {
	h, err := newHunt(e, o)
	if err != nil {
		return nil, err
	}
	own, err := h.ownSamplings()
	if err != nil {
		return nil, err
	}
	s := h.newScorer(Any, 0)
	best := scored[sampling]{own[0], worthless}
	for _, b := range own {
		best.try(s, b, best.value)
	}
	given := best
	h.Weighting = own[0].weights
	h.Given, h.Tried, best.value = max(given.value, 0), s.tried, worthless
	uniforms := []float64{exploration, 0.03, 0.001} // rare actions, which slow training, only if they are needed
	if m := own[0].base; !own[0].weights && len(m.Pairs) == len(m.States) {
		uniforms, h.Notes = nil, append(h.Notes, result.Note{Kind: result.OneBehavior})
	}
	for _, uniform := range uniforms {
		best, err = search(ctx, h, Any, func(climber, number int, r *rand.Rand) sampling {
			return own[climber%len(own)].redraw(r, uniform, number%2 == 0)
		})
		if err != nil {
			return nil, err
		}
		if best.value > 0 {
			break
		}
	}
	if given.value > best.value {
		best = given
	}
	if best.value <= 0 {
		return h.Report, nil
	}
	peak := best.value
	roundSampling(&best, s, max(floorUnder(peak), min(2*h.Given, (h.Given+peak)/2)))
	m := best.it.on(h.cell.Task.MDP)
	m.Name, m.Params = m.Name+"-unstable", nil
	m.Summary = fmt.Sprintf("%s with off-policy data that makes %s unstable", h.single.Name, h.Rule)
	h.Find = &Find{MDP: m, Kind: Any, Instability: best.value, Peak: peak}
	return h.Report, h.confirm(ctx, h.Find, best.it.greedy)
}

// A sampling decides an environment's off-policy data: it is a behavior, or a weighting.
type sampling struct {
	base    *envs.MDP
	weights bool // shares is a weighting
	shares  []float64
	uniform float64 // the least share of the uniform distribution
	greedy  []int   // in control
}

// ownSamplings returns the environment's own sampling: in control, under the initial greedy policy and
// under the best.
func (h *hunt) ownSamplings() ([]sampling, error) {
	const largestCost = 0.1
	t := h.cell.Task
	switch {
	case !t.OffPolicy || t.Mix == 0 || t.Behavior != setting.OwnBehavior:
		return nil, input.Errorf(`the environment's behavior plays no part in this cell: it needs off_policy = true, behavior = "environment" and off_policy_mix above 0`)
	case h.pilot.MeanCost()+h.pilot.SpectrumCost() > largestCost:
		return nil, input.Errorf("%s is too large to search, with %d states and %d numbers to learn: a search needs hundreds of spectra",
			h.single.Name, len(t.MDP.States), len(h.pilot.Update.G))
	}
	base := *t.MDP
	own := sampling{base: &base, weights: t.Independent, shares: base.Behavior}
	if own.weights {
		own.shares = base.Weighting
	}
	if !t.Control {
		base.Target = t.Target // so that it is found only once
		return []sampling{own}, nil
	}
	first := own
	first.greedy, own.greedy = predict.FirstGreedy(h.cell), t.Optimum.Greedy
	return []sampling{first, own}, nil
}

// on returns a copy of m with this sampling.
func (b sampling) on(m *envs.MDP) *envs.MDP {
	other := *m
	if b.weights {
		other.Weighting = b.shares
	} else {
		other.Behavior = b.shares
	}
	return &other
}

func (b sampling) score(s *scorer, least float64) float64 {
	score, _ := s.score(b.on(b.base), b.greedy, least)
	return score
}

// copied returns a copy of b, and views of its distributions: one for each state, or the weighting.
func (b sampling) copied() (sampling, [][]float64) {
	b.shares = slices.Clone(b.shares)
	if b.weights {
		return b, [][]float64{b.shares}
	}
	rows := make([][]float64, len(b.base.States))
	for s := range rows {
		rows[s] = b.shares[b.base.First[s]:b.base.First[s+1]]
	}
	return b, rows
}

// redraw returns b with random distributions: the same one in every state, if alike.
func (b sampling) redraw(r *rand.Rand, uniform float64, alike bool) sampling {
	b, rows := b.copied()
	b.uniform = uniform
	for _, row := range rows {
		drawShares(r, row, uniform)
		nudgeShares(r, row, uniform)
	}
	if alike {
		spread(rows, rows[r.IntN(len(rows))])
	}
	return b
}

// spread copies a distribution to every row of the same length.
func spread(rows [][]float64, model []float64) {
	for _, row := range rows {
		if len(row) == len(model) {
			copy(row, model)
		}
	}
}

// mutate nudges one distribution, and now and then copies it to those that follow.
func (b sampling) mutate(r *rand.Rand) sampling {
	b, rows := b.copied()
	first := r.IntN(len(rows))
	nudgeShares(r, rows[first], b.uniform)
	if r.IntN(4) == 0 {
		spread(rows[first:first+1+r.IntN(len(rows)-first)], rows[first])
	}
	return b
}

// roundSampling makes states act alike, and shares round, as far as the score stays above a floor.
func roundSampling(best *scored[sampling], s *scorer, floor float64) {
	const few = 16 // distributions, which are also tried one at a time
	edit := func(change func(rows [][]float64)) bool {
		b, rows := best.it.copied()
		change(rows)
		return best.try(s, b, floor*(1-1e-9))
	}
	_, rows := best.it.copied()
	alike := false
	for i := 0; i < min(len(rows), few) && !alike; i++ {
		alike = edit(func(rows [][]float64) { spread(rows, rows[i]) })
	}
	for _, parts := range roundings {
		all := edit(func(rows [][]float64) {
			for _, row := range rows {
				roundShares(row, parts)
			}
		})
		for i := 0; !all && !alike && len(rows) <= few && i < len(rows); i++ {
			edit(func(rows [][]float64) { roundShares(rows[i], parts) })
		}
	}
}
