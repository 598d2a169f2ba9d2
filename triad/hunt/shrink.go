package hunt

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// floorUnder returns the instability that a simpler case must keep: a quarter of the peak, or
// more where that would be too slow for training to show.
func floorUnder(peak float64) float64 { return max(peak/4, min(0.9*peak, 0.002)) }

// score is positive only for a design that is unstable and of the scorer's kind. Unstable ones of
// another kind rank next, above the stable ones.
func (d design) score(s *scorer, least float64) float64 {
	if !d.connected() {
		return worthless
	}
	instability, task := s.score(d.mdp(s.taskSpec.Gamma), d.greedy(), least)
	switch {
	case instability < least:
		return worthless
	case instability <= 0:
		return instability
	}
	margin := s.margin(d, task)
	if margin <= leastMargin {
		return math.Atan(margin - leastMargin)
	}
	return min(instability, margin)
}

// seek searches for an MDP of one kind, simplifies it, and adds it to the Report. The search for
// Any starts from the census's unstable MDPs and from fresh ones, and every other climber keeps
// to tiny ones, among which a search gets much further. The other kinds start tiny.
func (h *hunt) seek(ctx context.Context, kind Kind, unstable []int) error {
	o := h.options
	best, err := search(ctx, h, kind, func(climber, number int, r *rand.Rand) design {
		switch {
		case kind == Binary:
			return drawDesign(r, min(o.States, 3+climber%2), min(o.Actions, 2), min(o.Features, 2+climber/2%2)).binarized()
		case kind != Any:
			return drawDesign(r, min(o.States, 3+climber%2), min(o.Actions, 2), min(o.Features, 2))
		case climber%2 == 1:
			return drawDesign(r, min(o.States, 3), min(o.Actions, 2), min(o.Features, 1+climber/2%2))
		case number == 0 && climber/2 < len(unstable):
			return o.draw(unstable[climber/2])
		}
		return drawDesign(r, o.States, o.Actions, o.Features)
	})
	if err != nil {
		return err
	}
	if best.value <= 0 {
		h.Missing = append(h.Missing, kind)
		return nil
	}
	s := &shrinker{best, h.newScorer(kind, 0), o.random(shrinking, 0), floorUnder(best.value)}
	for s.dropOne(ctx) {
	}
	s.round()
	return h.addDesign(ctx, s.scorer, s.it, best.it)
}

// A shrinker makes a design simpler while its score stays above a floor.
type shrinker struct {
	scored[design]
	scorer *scorer
	random *rand.Rand
	floor  float64
}

// dropOne takes out a state, a feature or an action, and climbs a little to win back the
// score. It reports whether it found a smaller design that is above the floor.
func (s *shrinker) dropOne(ctx context.Context) bool {
	const attempts, mending = 6, 300
	for _, drop := range []func(design, *rand.Rand) (design, bool){design.dropState, design.dropFeature, design.dropAction} {
		for range attempts {
			smaller := scored[design]{value: worthless}
			for range attempts {
				if d, ok := drop(s.it.clone(), s.random); ok {
					smaller.try(s.scorer, d, smaller.value)
				}
			}
			if smaller.it.moves == nil || ctx.Err() != nil {
				break
			}
			if smaller.value < 2*s.floor || len(smaller.it.moves) <= 4 {
				smaller.climb(ctx, s.scorer, s.random, mending)
			}
			if smaller.value >= s.floor {
				s.scored = smaller
				return true
			}
		}
	}
	return false
}

// dropState removes a state, and redirects the moves into it to another.
func (d design) dropState(r *rand.Rand) (design, bool) {
	n := len(d.moves)
	if n == 1 {
		return d, false
	}
	gone, heir := r.IntN(n), r.IntN(n-1)
	d = design{without(d.features, gone), without(d.behavior, gone), without(d.moves, gone), without(d.target, gone), d.binary}
	for _, moves := range d.moves {
		for a := range moves {
			for k, next := range moves[a].next {
				if next == gone {
					moves[a].next[k] = heir
				} else if next > gone {
					moves[a].next[k]--
				}
			}
		}
	}
	return d, true
}

func (d design) dropFeature(r *rand.Rand) (design, bool) {
	return d.withoutFeature(r.IntN(len(d.features[0]))), len(d.features[0]) > 1
}

func (d design) withoutFeature(j int) design {
	d = d.clone()
	for s := range d.features {
		d.features[s] = without(d.features[s], j)
	}
	return d
}

// dropAction takes from each state an action that the target leaves alone.
func (d design) dropAction(r *rand.Rand) (design, bool) {
	actions := len(d.moves[0])
	if actions == 1 {
		return d, false
	}
	for s := range d.moves {
		gone := (d.target[s] + 1 + r.IntN(actions-1)) % actions
		d.moves[s], d.behavior[s] = without(d.moves[s], gone), without(d.behavior[s], gone)
		if d.target[s] > gone {
			d.target[s]--
		}
		floats.Scale(1/floats.Sum(d.behavior[s]), d.behavior[s])
	}
	return d, true
}

func without[T any](list []T, i int) []T { return slices.Delete(list, i, i+1) }
