package learn

import "math/rand/v2"

// replay keeps the latest transitions, and draws them uniformly with replacement.
type replay struct {
	stored           []Transition
	capacity, oldest int
}

func (r *replay) add(t *Transition) {
	if len(r.stored) < r.capacity {
		r.stored = append(r.stored, *t)
		return
	}
	r.stored[r.oldest] = *t
	r.oldest = (r.oldest + 1) % r.capacity
}

func (r *replay) draw(random *rand.Rand) *Transition { return &r.stored[random.IntN(len(r.stored))] }
