package stream

import (
	"math/rand/v2"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad/learn"
)

// offline draws each transition uniformly from a dataset, whose steps are the Source's outcomes.
type offline struct {
	*Stream
	random  envs.Rand
	learner *learn.Setup
	greedy  // in control
}

func (s *Source) listDataset() {
	if s.cell.Settings.Bootstrapping {
		s.Outcomes = s.task.DatasetTransitions()
	} else {
		s.Outcomes = s.task.DatasetReturns()
	}
	s.stepsFrom = make([][]int32, len(s.task.Visits))
	for i, step := range s.task.Dataset.Steps {
		s.pair, s.nextState = append(s.pair, int32(step.Pair)), append(s.nextState, nextState(step.Outcome))
		if t := &s.Outcomes[i]; t.Ratio > 0 {
			s.stepsFrom[t.From] = append(s.stepsFrom[t.From], int32(i))
		}
	}
}

func (o *offline) next(t *learn.Transition) {
	o.observe(t, o.random.IntN(len(o.Outcomes)))
	if o.siblings == nil || o.learner.IgnoresPolicy {
		return
	}
	// In control the target policy is greedy, so it changes with each update.
	o.updates++
	pairs := o.task.MDP.Pairs
	t.Target = o.greedyShare(pairs[t.From].State, t.From)
	if t.Discount != 0 {
		t.To = o.greedyPairs(pairs[t.To].State)[0]
	}
}

// resampleDataset draws another of the data's steps from a state, in proportion to its ratio.
func (s *Source) resampleDataset(from int, random *rand.Rand) (to int, discount float64) {
	steps := s.stepsFrom[from]
	if len(steps) == 0 {
		return from, 0
	}
	m, largest := s.task.MDP, 0.0
	for pair := m.First[from]; pair < m.First[from+1]; pair++ {
		if share := s.task.Dataset.Acting[pair]; share > 0 {
			largest = max(largest, s.task.Target[pair]/share)
		}
	}
	for {
		if t := &s.Outcomes[steps[random.IntN(len(steps))]]; random.Float64()*largest < t.Ratio {
			return t.To, t.Discount
		}
	}
}
