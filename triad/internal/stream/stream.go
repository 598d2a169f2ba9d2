// Package stream samples the transitions that a cell's rule learns from.
//
// A stream has two layers. The lower takes single steps: a walk follows a fixed policy, in prediction,
// and an actor follows the learner's own values, in control. The upper, if there is one, looks ahead to
// turn each step into an n-step or a Monte Carlo return. It passes that on as an ordinary transition,
// so no rule needs to know of it. Offline, a stream only draws from its dataset.
package stream

import (
	"math/rand/v2"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad/learn"
)

// A Stream is one run's transitions. In prediction it depends on the seed alone.
type Stream struct {
	// Cut reports that a return was cut short before its discount had become negligible.
	Cut bool
	// Observer, if set, is told of each step in order: its pair, and the next state or −1 at an episode's end.
	Observer func(pair, next int)

	*Source
	top      layer       // the upper layer, or the lower if there is no other
	actor    *actor      // nil in prediction
	episodes *episodeLog // nil unless they are counted
	normal   *rand.Rand  // for the noise in rewards
}

// A layer writes its next transition to t.
type layer interface {
	next(t *learn.Transition)
}

// Open starts a seed's stream. In control, actions follow the learner's Estimate.
func (s *Source) Open(seed int64, learner *learn.Setup) *Stream {
	noise := envs.NewRand(seed, forNoise)
	st := &Stream{Source: s, normal: rand.New(&noise)}
	if s.task.Dataset != nil {
		o := &offline{Stream: st, random: envs.NewRand(seed, forMoves), learner: learner}
		if s.task.Control {
			o.greedy = newGreedy(s.task.MDP, learner.Estimate)
		}
		st.top = o
		return st
	}
	if s.task.Control {
		st.actor = newActor(st, seed, learner)
		st.top = st.actor
	} else {
		st.top = &walk{Stream: st, walkers: [1]envs.Walker{s.Walker(seed)}}
	}
	switch n := s.cell.Settings.N; {
	case s.zeroReturns:
	case s.cell.Settings.Rollout && st.actor != nil:
		st.top = newGreedyRollouts(st, seed)
	case s.cell.Settings.Rollout:
		st.top = &rolledOut{st.top, newRollouts(st, envs.NewRand(seed, forRollouts), firstBudget)}
	case !s.cell.Settings.Bootstrapping:
		st.top = &returns{Stream: st, steps: st.top}
	case n > 1:
		st.top = &window{steps: st.top, n: n}
	}
	return st
}

// Next writes the next transition to t. The step is drawn by walk.next in prediction, and by
// actor.next in control. There it must be learned from before another is asked for.
func (st *Stream) Next(t *learn.Transition) {
	if st.actor == nil {
		st.top.next(t)
		return
	}
	st.actor.followLearner()
	st.top.next(t)
	st.actor.pointToGreedy(t)
}

// A walk follows a fixed policy. It draws its outcomes a few dozen at a time, which is faster.
type walk struct {
	*Stream
	walkers [1]envs.Walker
	buffer  [64]envs.Event
	drawn   []envs.Event // the part of buffer that is still to be used
}

// next draws the next outcome: an action of the acting policy, and the state that it leads to.
func (w *walk) next(t *learn.Transition) {
	if len(w.drawn) == 0 {
		w.drawn = w.Sampler.Fill(w.buffer[:], w.walkers[:], len(w.buffer), w.keepAll)
	}
	w.observe(t, int(w.drawn[0].Outcome))
	w.drawn = w.drawn[1:]
}

// observe writes the transition of an outcome to t: s, s′, r, γ and ρ, which the Source has listed in advance.
func (st *Stream) observe(t *learn.Transition, outcome int) {
	*t = *st.transition(t, outcome)
	if st.noise != nil {
		t.Reward = st.reward(t, outcome, st.normal)
	}
	if st.Observer != nil {
		st.Observer(int(st.pair[outcome]), int(st.nextState[outcome]))
	}
	if st.episodes != nil {
		st.episodes.add(t.Reward, st.nextState[outcome] == ended)
	}
}
