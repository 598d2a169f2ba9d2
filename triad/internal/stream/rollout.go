package stream

import (
	"math/rand/v2"
	"slices"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad/learn"
)

// rolledOut gives each visited state a return of the target policy, rolled out from that state.
type rolledOut struct {
	steps   layer
	returns *rollouts
}

func (r *rolledOut) next(t *learn.Transition) {
	r.steps.next(t)
	setReturn(t, t.From, r.returns.from(t.From))
}

// rollouts draws returns of the target policy, at a cost that does not grow with the horizon.
//
// A rollout also yields a return for every state that it passes, and those are queued for later
// use. Whether one is queued depends only on what came before it, so none is biased.
//
// That is no help to a state that the target policy leaves for good. So once the steps taken pass
// a budget, a rollout is kept short and takes the rest of its return from a second, independent
// source of this kind. That one is asked only about states that the target policy goes on to.
type rollouts struct {
	*Stream
	target   *envs.Sampler
	spare    learn.Transition
	random   envs.Rand
	normal   *rand.Rand
	queues   []queue // by state
	capacity int
	path     []passage

	budget int       // steps for each return
	credit int       // steps that the budget still allows
	tails  *rollouts // the second source, made on first use
}

// A queue holds the returns of one state.
type queue struct {
	returns []float64
	used    int
}

// A passage is one step of a rollout.
type passage struct {
	state, slot      int // slot is the return's place in the state's queue, or −1
	reward, discount float64
}

const (
	// queuedSteps is how much of a rollout may be queued, and queuedReturns bounds all queues together.
	queuedSteps, queuedReturns = 1 << 13, 1 << 18
	// The first source has firstBudget, and each further one four times as much.
	// A source starts with the credit of advanceReturns returns.
	firstBudget, advanceReturns = 16, 1 << 12
)

func newRollouts(st *Stream, random envs.Rand, budget int) *rollouts {
	states := len(st.task.MDP.States)
	r := &rollouts{
		Stream: st, target: st.target(), random: random, queues: make([]queue, states),
		capacity: max(4, queuedReturns/states), budget: budget, credit: budget * advanceReturns,
	}
	r.normal = rand.New(&r.random)
	return r
}

// from draws a return from a state. No return is used twice.
func (r *rollouts) from(state int) float64 {
	if !r.rewarding[state] {
		return 0
	}
	r.credit += r.budget
	q := &r.queues[state]
	if q.used == len(q.returns) {
		if r.credit < 0 {
			return r.rollOutBriefly(state)
		}
		r.rollOut(state)
	}
	q.used++
	return q.returns[q.used-1]
}

// rollOutBriefly takes half the budget's steps, so that the credit recovers.
func (r *rollouts) rollOutBriefly(state int) (value float64) {
	remaining := 1.0
	for range r.budget / 2 {
		outcome := r.target.Draw(state, &r.random)
		t := r.transition(&r.spare, outcome)
		value += remaining * r.reward(t, outcome, r.normal)
		state, remaining = t.To, remaining*t.Discount
		r.credit--
		if remaining <= negligible {
			return value
		}
	}
	if r.tails == nil {
		r.tails = newRollouts(r.Stream, envs.NewRand(int64(r.random.Uint64()), forRollouts), 4*r.budget)
	}
	return value + remaining*r.tails.from(state)
}

// rollOut follows the target policy until every return that it queues is complete.
func (r *rollouts) rollOut(state int) {
	r.path = r.path[:0]
	for remaining := 1.0; remaining > negligible && r.rewarding[state]; {
		if len(r.path) == MaxReturn {
			r.Cut = true
			break
		}
		slot := -1
		if len(r.path) < queuedSteps {
			slot = r.queues[state].reserve(r.capacity)
		}
		if slot >= 0 {
			remaining = 1
		}
		outcome := r.target.Draw(state, &r.random)
		t := r.transition(&r.spare, outcome)
		r.path = append(r.path, passage{state, slot, r.reward(t, outcome, r.normal), t.Discount})
		state, remaining = t.To, remaining*t.Discount
	}
	r.credit -= len(r.path)
	value := 0.0
	for _, p := range slices.Backward(r.path) {
		value = p.reward + p.discount*value
		if p.slot >= 0 {
			r.queues[p.state].returns[p.slot] = value
		}
	}
}

// reserve returns a new place at the end of the queue, or −1 if the queue is full.
func (q *queue) reserve(capacity int) int {
	if len(q.returns)-q.used >= capacity {
		return -1
	}
	if q.used > len(q.returns)/2 { // seldom enough that copying costs little
		q.returns, q.used = q.returns[:copy(q.returns, q.returns[q.used:])], 0
	}
	q.returns = append(q.returns, 0)
	return len(q.returns) - 1
}
