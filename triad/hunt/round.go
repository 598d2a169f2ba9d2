package hunt

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// edit keeps a change that leaves the design unstable enough.
func (s *shrinker) edit(change func(d design)) bool {
	d := s.it.clone()
	change(d)
	return s.try(s.scorer, d, s.floor)
}

// round shortens each number as far as the floor allows, and sets the rewards to zero.
func (s *shrinker) round() {
	if !s.it.binary { // the search does not mind the features' size, so it may have wandered far
		s.edit(func(d design) {
			largest := floats.Norm(slices.Concat(d.features...), math.Inf(1))
			for _, row := range d.features {
				floats.Scale(2/largest, row)
			}
		})
	}
	for _, parts := range roundings {
		near := func(x float64) float64 { return math.Round(x*parts)/parts + 0 } // −0 + 0 is 0
		for state := range s.it.moves {
			for j := range s.it.features[state] {
				s.edit(func(d design) { d.features[state][j] = near(d.features[state][j]) })
			}
			s.edit(func(d design) { roundShares(d.behavior[state], parts) })
			for a := range s.it.moves[state] {
				s.edit(func(d design) { d.moves[state][a].round(near) })
			}
		}
	}
	// Whole and positive features read best, and the target's action is called a.
	for _, factor := range []float64{1, 2, 4, 5, 10} {
		kept := s.edit(func(d design) { d.tidy(factor) })
		if kept && s.it.whole() {
			break
		}
	}
}

func (m *move) round(near func(float64) float64) {
	m.reward, m.split = 0, near(m.split)
	switch m.split {
	case 0:
		m.next[0] = m.next[1]
	case 1:
		m.next[1] = m.next[0]
	}
}

// whole reports whether every feature is a whole number.
func (d design) whole() bool {
	return !slices.ContainsFunc(slices.Concat(d.features...), func(x float64) bool { return x != math.Round(x) })
}

// tidy multiplies the features by a factor if that makes them whole, gives each feature a positive
// sum, and puts the target's action first.
func (d design) tidy(factor float64) {
	scaled := d.clone()
	for _, row := range scaled.features {
		floats.Scale(factor, row)
	}
	if scaled.whole() {
		copy(d.features, scaled.features)
	}
	sums := make([]float64, len(d.features[0]))
	for _, row := range d.features {
		floats.Add(sums, row)
	}
	for s, a := range d.target {
		for j, sum := range sums {
			d.features[s][j] *= math.Copysign(1, sum)
		}
		d.moves[s][0], d.moves[s][a], d.target[s] = d.moves[s][a], d.moves[s][0], 0
		d.behavior[s][0], d.behavior[s][a] = d.behavior[s][a], d.behavior[s][0]
	}
}
