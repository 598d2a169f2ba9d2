// Package stream samples the transitions that a cell's rule learns from.
//
// A walk or an actor takes single steps. Monte Carlo and n-step returns are layers above them that
// look ahead, and pass on ordinary transitions, so that no rule needs to know of them.
package stream

import (
	"math/rand/v2"
	"slices"
	"sync"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/learn"
)

// A seed has separate random numbers for each purpose, so that changing a setting
// leaves the others' draws as they were.
const (
	forMoves uint64 = iota
	forNoise
	forActions
	forRollouts
	forRule
)

// ended is the next state of an outcome that ends the episode.
const ended = -1

// A Source makes the streams of one cell. It never changes, so goroutines may share it.
type Source struct {
	// Sampler draws outcomes: of trajectories in prediction, and of pairs in control.
	Sampler *envs.Sampler
	// Outcomes holds the transition of each outcome, without its noise.
	Outcomes []learn.Transition

	cell      *cell.Cell
	task      *cell.Task
	next      []int32              // by outcome
	noise     []float64            // by outcome: the reward's standard deviation; nil if all are 0
	keepAll   []uint8              // by outcome
	rewarding []bool               // by state, for returns
	target    func() *envs.Sampler // the target policy's trajectories, in prediction
	barren    bool                 // all returns are 0, and Outcomes holds them
	siblings  []learn.Span         // by pair, in control
}

// NewSource prepares a cell's streams.
func NewSource(c *cell.Cell) *Source {
	t, m := c.Task, c.Task.MDP
	s := &Source{cell: c, task: t}
	s.listOutcomes()
	switch {
	case t.Control && t.Independent:
		s.Sampler = m.Dynamics(m.Weighting)
	case t.Control:
		s.Sampler = m.Dynamics(m.Start)
	case t.Independent:
		s.Sampler = m.Independent(t.StateVisits, t.Acting)
	default:
		s.Sampler = m.Trajectories(t.Acting)
	}
	if t.Control {
		for _, pair := range m.Pairs {
			s.siblings = append(s.siblings, learn.Span{From: m.First[pair.State], To: m.First[pair.State+1]})
		}
	}
	s.target = sync.OnceValue(func() *envs.Sampler { return m.Trajectories(t.Target) })
	if !c.Bootstraps() {
		s.prepareReturns()
	}
	return s
}

// prepareReturns finds where returns may be cut. If no reward can be reached at all, each return
// is 0 without looking ahead.
func (s *Source) prepareReturns() {
	if s.task.Control {
		s.rewarding = s.task.Rewarding(nil)
		return
	}
	s.rewarding = s.task.Rewarding(s.task.Target)
	if s.barren = !slices.Contains(s.rewarding, true); s.barren {
		for i, t := range s.Outcomes {
			setReturn(&s.Outcomes[i], t.From, 0)
		}
		s.noise = nil
	}
}

func (s *Source) listOutcomes() {
	noisy, count := false, s.task.Outcomes()
	s.Outcomes, s.next, s.noise = make([]learn.Transition, 0, count), make([]int32, 0, count), make([]float64, 0, count)
	s.keepAll = slices.Repeat([]uint8{1}, count)
	for i, pair := range s.task.MDP.Pairs {
		for _, o := range pair.Outcomes {
			next := int32(o.Next)
			if o.Done {
				next = ended
			}
			s.Outcomes = append(s.Outcomes, s.task.Transition(&s.task.Data, i, o))
			s.next, s.noise = append(s.next, next), append(s.noise, o.RewardSD)
			noisy = noisy || o.RewardSD != 0
		}
	}
	if !noisy {
		s.noise = nil
	}
}

// Plain reports that a stream is just the Outcomes that its Walker draws.
func (s *Source) Plain() bool {
	return !s.task.Control && s.noise == nil && (s.cell.Bootstraps() || s.barren) && s.cell.Settings.Int("n") <= 1
}

// Walker starts a seed's trajectory, in prediction.
func (s *Source) Walker(seed int64) envs.Walker {
	return s.Sampler.Walker(envs.NewRand(seed, forMoves))
}

// Equip gives a rule's Setup what it may need of the environment.
func (s *Source) Equip(setup *learn.Setup, seed int64) {
	random := envs.NewRand(seed, forRule)
	setup.Rand = rand.New(&random)
	if s.task.Control {
		setup.Policy = &learn.Policy{Siblings: s.siblings}
		return
	}
	setup.Resample = func(from int) (int, float64) {
		t := &s.Outcomes[s.target().Draw(from, &random)]
		return t.To, t.Discount
	}
}

// reward returns an outcome's reward, with its noise.
func (s *Source) reward(outcome int, noise *rand.Rand) float64 {
	if s.noise == nil || s.noise[outcome] == 0 {
		return s.Outcomes[outcome].Reward
	}
	return s.Outcomes[outcome].Reward + s.noise[outcome]*noise.NormFloat64()
}
