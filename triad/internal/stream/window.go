package stream

import "example.com/triadlab.git/triad/learn"

// A window joins each step with the n − 1 that follow it, or with those left in its episode:
//
//	δ = r₁ + γ r₂ + … + γⁿ v(sₙ) − v(s₀),   ρ = ρ₁ ρ₂ … ρₙ
//
// Joining is associative, so two stacks give each window in constant time.
type window struct {
	steps layer
	n     int
	older []learn.Transition // each joined with the rest of older; the oldest is last
	newer []learn.Transition // single steps, in order
	whole learn.Transition   // all of newer, joined
}

func (w *window) next(t *learn.Transition) {
	for len(w.older)+len(w.newer) < w.n {
		w.steps.next(t)
		w.newer = append(w.newer, *t)
		if len(w.newer) == 1 {
			w.whole = *t
		} else {
			join(&w.whole, t)
		}
	}
	if len(w.older) == 0 {
		w.refill()
	}
	last := len(w.older) - 1
	*t, w.older = w.older[last], w.older[:last]
	if len(w.newer) > 0 {
		join(t, &w.whole)
	}
}

// refill moves the newer steps to the older stack.
func (w *window) refill() {
	for i := len(w.newer) - 1; i >= 0; i-- {
		if len(w.older) > 0 {
			join(&w.newer[i], &w.older[len(w.older)-1])
		}
		w.older = append(w.older, w.newer[i])
	}
	w.newer = w.newer[:0]
}

// join extends t by what follows it, unless t ends the episode.
func join(t, next *learn.Transition) {
	if t.Discount != 0 {
		t.To = next.To
		t.Reward += t.Discount * next.Reward
		t.Discount *= next.Discount
		t.Ratio *= next.Ratio
	}
}
