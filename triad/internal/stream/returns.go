package stream

import (
	"slices"

	"example.com/triadlab.git/triad/learn"
)

const (
	// negligible is the remaining discount at which a return is complete.
	negligible = 1e-8
	// MaxReturn is the length at which a return is cut whatever its discount.
	MaxReturn = 1 << 20
)

// returns turns steps into every-visit Monte Carlo returns, with per-decision importance sampling:
//
//	H = ρ (r + γ H′)
//
// The return of a state is H. That of a pair is r + γ H′, since its own action needs no ratio.
type returns struct {
	*Stream
	steps   layer
	step    learn.Transition // the latest
	pending []visit          // the steps that have been taken
	done    int              // how many of pending have their return
	sent    int              // and how many of those have been passed on
	open    float64          // the discount on what may yet be added to the oldest return not done
}

// A visit is a step that waits for its return.
type visit struct {
	point                   int
	reward, discount, ratio float64 // reward becomes the return
}

func (r *returns) next(t *learn.Transition) {
	for r.sent == r.done {
		r.lookAhead()
	}
	v := &r.pending[r.sent]
	r.sent++
	setReturn(t, v.point, v.reward)
}

// setReturn makes t a step that ends at once, and pays a whole return.
// It writes field by field: copying a freshly built struct stalls the processor.
func setReturn(t *learn.Transition, point int, value float64) {
	t.From, t.To, t.Reward, t.Discount = point, point, value, 0
	t.Ratio, t.Target, t.Behavior = 1, 1, 1
}

// lookAhead steps on until the oldest return is complete. Where nothing ends it, it goes on for
// twice the horizon, so that one backward pass completes half of what it covers.
func (r *returns) lookAhead() {
	r.pending = r.pending[:copy(r.pending, r.pending[r.done:])]
	r.done, r.sent = 0, 0
	if len(r.pending) == 0 {
		r.open = 1
	}
	for r.open > negligible*negligible && len(r.pending) < MaxReturn {
		v := r.visit()
		r.open *= v.discount
		if v.ratio == 0 && (r.actor == nil || len(r.pending) > 0) {
			r.open = 0
		}
		if len(r.pending) == cap(r.pending) { // append's own growth would copy a long episode five times over
			r.pending = slices.Grow(r.pending, len(r.pending))
		}
		r.pending = append(r.pending, v)
	}
	r.sumBackward()
}

// visit takes a step.
func (r *returns) visit() visit {
	t := &r.step
	r.steps.next(t)
	v, next := visit{t.From, t.Reward, t.Discount, t.Ratio}, t.To
	if r.actor != nil {
		next = r.task.MDP.Pairs[t.To].State
		if r.task.OffPolicy {
			v.ratio = t.Target / t.Behavior
		}
	}
	if !r.rewarding[next] {
		v.discount = 0
	}
	return v
}

// sumBackward finds the returns, and marks as done those whose remaining discount is negligible.
func (r *returns) sumBackward() {
	later, remaining := 0.0, 1.0 // H′, and the discount on what it still lacks
	for i := len(r.pending) - 1; i >= 0; i-- {
		v := &r.pending[i]
		value := v.reward
		if v.discount != 0 {
			value += v.discount * later
		}
		remaining *= v.discount
		own := remaining
		later = v.ratio * value
		if v.ratio == 0 {
			later, remaining = 0, 0
		}
		if r.actor == nil {
			value, own = later, remaining
		}
		forced := len(r.pending) == MaxReturn && i == MaxReturn/2
		switch {
		case r.done > 0:
		case own <= negligible || forced:
			r.done, r.Cut = i+1, r.Cut || own > negligible
		default:
			r.open = own
			continue
		}
		v.reward = value
	}
}
