package learn

import (
	"math"
	"math/rand/v2"
)

// replay keeps the latest transitions, and draws them with replacement: uniformly, or with
// priorities in proportion to |δ|ᵖ, where δ is from when each was last drawn (Schaul et al. 2016).
type replay struct {
	stored           []Transition
	capacity, oldest int

	power, correction float64 // p, and the power β of the importance weights
	priorities        sumTree
	highest           float64 // the highest priority so far, which a new transition gets
}

// leastPriority is the least priority, as a share of the mean. It keeps a transition whose δ
// was once 0 in play, and bounds its importance weight.
const leastPriority = 0.01

func newReplay(c Config) *replay {
	return &replay{capacity: c.Replay, power: c.Priority, correction: c.PriorityCorrection}
}

func (r *replay) add(t *Transition) {
	at := len(r.stored)
	if at < r.capacity {
		r.stored = append(r.stored, *t)
	} else {
		at, r.oldest = r.oldest, (r.oldest+1)%r.capacity
		r.stored[at] = *t
	}
	if r.power > 0 {
		r.priorities.set(at, max(r.highest, math.SmallestNonzeroFloat64))
	}
}

// draw returns the place of a transition, and its importance weight (N × its probability)^−β.
// At β = 1 the mean update is that of uniform replay.
func (r *replay) draw(random *rand.Rand) (at int, weight float64) {
	if r.power == 0 {
		return random.IntN(len(r.stored)), 1
	}
	total := r.priorities.total()
	at, priority := r.priorities.find(random.Float64() * total)
	return at, math.Pow(float64(len(r.stored))*(priority/total), -r.correction)
}

// prioritize gives a transition the priority of its latest δ.
func (r *replay) prioritize(at int, delta float64) {
	least := leastPriority * r.priorities.total() / float64(len(r.stored))
	priority := max(math.Pow(math.Abs(delta), r.power), least, math.SmallestNonzeroFloat64)
	r.priorities.set(at, priority)
	r.highest = max(r.highest, priority)
}
