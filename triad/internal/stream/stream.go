package stream

import (
	"math/rand/v2"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/learn"
)

// A Stream is one run's transitions. In prediction it depends on the seed alone.
type Stream struct {
	// Cut reports that a return was cut short before its discount had become negligible.
	Cut bool
	// Watch, if set, is told the outcome behind each transition, in order.
	Watch func(outcome int)
	// Lean, if set, spares the work of control that a rule with IgnoresPolicy has no use for.
	Lean bool

	*Source
	top    layer
	normal *rand.Rand

	// In control:
	learner        *learn.Setup
	explore        float64 // the chance of acting by the Explorer
	initial, decay float64 // of epsilon
	steps          int
	weighsReturns  bool // by the ratios of their actions
	ranking
}

// A layer fills a block with its next transitions.
type layer interface {
	fill(block []learn.Transition)
}

// Open starts a seed's stream. In control, actions follow the learner's Estimate.
func (s *Source) Open(seed int64, learner *learn.Setup) *Stream {
	noise, settings := envs.NewRand(seed, forNoise), s.cell.Settings
	st := &Stream{
		Source: s, normal: rand.New(&noise), learner: learner,
		initial: settings.Number("epsilon"), decay: settings.Number("epsilon_decay"),
	}
	if s.task.Control {
		st.top = newActor(st, seed)
		st.ranking = ranking{make([]finding, len(s.task.MDP.States)), make([]int, len(s.task.MDP.Pairs))}
	} else {
		st.top = &walk{Stream: st, walkers: [1]envs.Walker{s.Walker(seed)}}
	}
	switch n := settings.Int("n"); {
	case s.barren:
	case s.cell.RollsOut() && s.task.Control:
		st.top = newGreedyRollouts(st, seed)
	case s.cell.RollsOut():
		st.top = newBank(st, seed)
	case !s.cell.Bootstraps():
		st.top, st.weighsReturns = &returns{Stream: st, steps: st.single()}, s.task.OffPolicy
	case n > 1:
		st.top = &window{steps: st.single(), n: n}
	}
	return st
}

// Fill fills a block with the next transitions. In control each must be learned from before
// the next is asked for, so a block holds one.
func (st *Stream) Fill(block []learn.Transition) {
	if !st.task.Control {
		st.top.fill(block)
		return
	}
	if st.steps == 0 || st.decay != 0 {
		epsilon := cell.Decay(st.initial, st.decay, st.steps)
		st.explore, st.learner.Policy.Epsilon = st.task.Explore(epsilon), st.task.Softness(epsilon)
	}
	st.steps++
	st.top.fill(block)
	if t := &block[0]; !st.Lean && st.task.OffPolicy && t.Discount != 0 {
		t.To = st.greedyPairs(st.task.MDP.Pairs[t.To].State)[0]
	}
}

// A reader hands out a layer's transitions one by one.
type reader struct {
	layer
	block []learn.Transition
	at    int
}

// single reads the present top layer. An actor must not run ahead of what is asked of it.
func (st *Stream) single() *reader {
	size := walkBlock
	if st.task.Control {
		size = 1
	}
	return &reader{st.top, make([]learn.Transition, size), size}
}

func (r *reader) next() *learn.Transition {
	if r.at == len(r.block) {
		r.fill(r.block)
		r.at = 0
	}
	r.at++
	return &r.block[r.at-1]
}

const walkBlock = 64

// A walk follows a fixed policy.
type walk struct {
	*Stream
	walkers [1]envs.Walker
	events  [walkBlock]envs.Event
}

func (w *walk) fill(block []learn.Transition) {
	for len(block) > 0 {
		events := w.Sampler.Fill(w.events[:], w.walkers[:], min(len(block), walkBlock), w.keepAll)
		for i, event := range events {
			w.observe(&block[i], int(event.Outcome))
		}
		block = block[len(events):]
	}
}

// observe writes out one outcome.
func (st *Stream) observe(t *learn.Transition, outcome int) {
	*t = st.Outcomes[outcome]
	if st.noise != nil {
		t.Reward = st.reward(outcome, st.normal)
	}
	if st.Watch != nil {
		st.Watch(outcome)
	}
}
