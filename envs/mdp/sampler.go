package mdp

import "example.com/triadlab.git/internal/kernel"

// A Sampler draws an MDP's outcomes in constant time. Outcomes are numbered in the order of
// Pairs, and within a pair in the order of its Outcomes. A Sampler is shared by goroutines;
// each trajectory's own state is a Walker.
type Sampler struct {
	chain    kernel.Chain
	outcomes int
}

// A Walker is one trajectory's position and random numbers.
type Walker = kernel.Walker

// An Event is one step of one of the walkers passed to Fill: its Outcome, Walker and Step.
type Event = kernel.Event

// Small problems have Start multiplied into each ending, which saves a second draw and a
// branch that cannot be predicted. maxSpelledRestarts bounds the columns that this adds.
const maxSpelledRestarts = 1 << 12

// Trajectories samples the policy's trajectories, with a restart after each episode.
func (m *MDP) Trajectories(policy Policy) *Sampler {
	starts := stateChoices(m.Start)
	endings := 0
	for _, pair := range m.Pairs {
		for _, o := range pair.Outcomes {
			if o.Done {
				endings++
			}
		}
	}
	spell := len(starts) == 1 || endings*len(starts) <= maxSpelledRestarts
	s := m.newSampler(len(m.States))
	var row, choices []choice
	for state := range m.States {
		row = row[:0]
		for pair := m.First[state]; pair < m.First[state+1]; pair++ {
			choices = s.choices(choices[:0], m.Pairs[pair])
			for _, c := range choices {
				switch p := policy[pair] * c.probability; {
				case p == 0:
				case c.Next == kernel.Restart && spell:
					for _, to := range starts {
						row = append(row, choice{kernel.Hop{Outcome: c.Outcome, Next: to.Next}, p * to.probability})
					}
				default:
					row = append(row, choice{c.Hop, p})
				}
			}
		}
		s.addRow(row)
	}
	s.addRow(starts)
	return s
}

// Independent samples each step afresh: a state from the distribution, then the policy's action.
func (m *MDP) Independent(states []float64, policy Policy) *Sampler {
	s := m.newSampler(1)
	var row, choices []choice
	for i, pair := range m.Pairs {
		choices = s.choices(choices[:0], pair)
		for _, c := range choices {
			if p := states[pair.State] * policy[i] * c.probability; p > 0 {
				row = append(row, choice{kernel.Hop{Outcome: c.Outcome, Next: 0}, p})
			}
		}
	}
	s.addRow(row)
	s.addRow([]choice{{probability: 1}})
	return s
}

// Dynamics serves an agent that picks its own actions: Draw takes a pair, and Begin draws a
// state from the given distribution.
func (m *MDP) Dynamics(begin []float64) *Sampler {
	s := m.newSampler(len(m.Pairs))
	var choices []choice
	for _, pair := range m.Pairs {
		choices = s.choices(choices[:0], pair)
		s.addRow(choices)
	}
	s.addRow(stateChoices(begin))
	return s
}

// Begin draws a first state.
func (s *Sampler) Begin(random *Rand) int {
	return int(s.chain.Draw(s.chain.Start, random.Uint64()).Next)
}

// Draw returns an outcome of a state under Trajectories, or of a pair under Dynamics.
func (s *Sampler) Draw(from int, random *Rand) int {
	return int(s.chain.Draw(int32(from), random.Uint64()).Outcome)
}

// Walker starts a trajectory.
func (s *Sampler) Walker(random Rand) Walker {
	row := s.Begin(&random)
	return Walker{Counter: random.counter, Row: int32(row)}
}

// Restart draws a walker's state afresh.
func (s *Sampler) Restart(w *Walker) {
	w.Row = s.chain.Draw(s.chain.Start, kernel.Random(&w.Counter)).Next
}

// Fill advances every walker by steps, in turns, so that the processor overlaps their lookups.
// It returns the events whose outcome has keep = 1, in events, which must have room for all.
// A walker's path does not depend on the others. Steps and walkers are at most 65,536 each.
func (s *Sampler) Fill(events []Event, walkers []Walker, steps int, keep []uint8) []Event {
	return s.chain.Walk(events, walkers, steps, keep[:s.outcomes])
}

// newSampler returns a Sampler without rows. The given row is to hold where episodes begin.
func (m *MDP) newSampler(start int) *Sampler {
	columns := len(m.States)
	for _, pair := range m.Pairs {
		columns += len(pair.Outcomes)
	}
	return &Sampler{chain: kernel.Chain{Start: int32(start), Columns: make([]kernel.Column, 0, columns)}}
}

// choices appends the outcomes of the next pair, and numbers them.
func (s *Sampler) choices(dst []choice, pair Pair) []choice {
	for _, o := range pair.Outcomes {
		hop := kernel.Hop{Outcome: int32(s.outcomes), Next: int32(o.Next)}
		if o.Done {
			hop.Next = kernel.Restart
		}
		dst = append(dst, choice{hop, o.Probability})
		s.outcomes++
	}
	return dst
}

func stateChoices(distribution []float64) []choice {
	var choices []choice
	for state, p := range distribution {
		if p > 0 {
			choices = append(choices, choice{kernel.Hop{Next: int32(state)}, p})
		}
	}
	return choices
}
