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

func nextState(o envs.Outcome) int32 {
	if o.Done {
		return ended
	}
	return int32(o.Next)
}

// A Source makes the streams of one cell. It never changes, so goroutines may share it.
type Source struct {
	// Sampler draws the number of an outcome: from a state in prediction, and from a pair in control.
	Sampler *envs.Sampler
	// Outcomes holds the transition of each outcome, without its noise. It is nil in prediction if the
	// outcomes are many, and outnumber the steps of all the runs: each is then worked out when drawn.
	Outcomes []learn.Transition

	cell            *cell.Cell
	task            *cell.Task
	pair, nextState []int32              // by outcome
	firstOutcome    []int32              // by pair
	noise           []float64            // by outcome: the reward's standard deviation; nil if all are 0
	keepAll         []uint8              // by outcome: ones, so that the Sampler leaves out no step
	target          func() *envs.Sampler // the target policy's trajectories, in prediction
	siblings        []learn.Span         // by pair, in control: all the pairs of its state
	stepsFrom       [][]int32            // by point, offline: the outcomes that start there and have a ratio

	// For Monte Carlo:
	rewarding   []bool // by state: a reward can still be reached, so a return must go on
	zeroReturns bool   // none can from any state, and Outcomes holds returns of 0
}

// NewSource prepares a cell's streams.
func NewSource(c *cell.Cell) *Source {
	s := &Source{cell: c, task: c.Task}
	if m := c.Task.MDP; c.Task.Control {
		for _, pair := range m.Pairs {
			s.siblings = append(s.siblings, learn.Span{From: m.First[pair.State], To: m.First[pair.State+1]})
		}
	}
	switch {
	case c.Task.Dataset != nil:
		s.listDataset()
	case c.Task.Control:
		s.prepareControl()
	default:
		s.preparePrediction()
	}
	return s
}

// manyOutcomes is the most whose transitions are listed however short the runs are.
const manyOutcomes = 1 << 16

func (s *Source) listOutcomes() {
	count, pairs := s.task.Outcomes(), s.task.MDP.Pairs
	s.pair, s.nextState, s.firstOutcome = make([]int32, 0, count), make([]int32, 0, count), make([]int32, len(pairs))
	for i, pair := range pairs {
		s.firstOutcome[i] = int32(len(s.pair))
		for _, o := range pair.Outcomes {
			if o.RewardSD != 0 && !s.zeroReturns {
				if s.noise == nil {
					s.noise = make([]float64, count)
				}
				s.noise[len(s.pair)] = o.RewardSD
			}
			s.pair, s.nextState = append(s.pair, int32(i)), append(s.nextState, nextState(o))
		}
	}
	s.keepAll = slices.Repeat([]uint8{1}, count)
	if v := &s.cell.Settings; s.task.Control || count <= max(manyOutcomes, v.Seeds*v.Steps) {
		s.Outcomes = make([]learn.Transition, count)
		for outcome := range s.Outcomes {
			s.workOut(&s.Outcomes[outcome], outcome)
		}
	}
}

// transition returns that of an outcome, without its noise. It may use spare to hold it.
func (s *Source) transition(spare *learn.Transition, outcome int) *learn.Transition {
	if s.Outcomes != nil {
		return &s.Outcomes[outcome]
	}
	s.workOut(spare, outcome)
	return spare
}

func (s *Source) workOut(t *learn.Transition, outcome int) {
	pair := int(s.pair[outcome])
	*t = s.task.Transition(&s.task.Data, pair, s.task.MDP.Pairs[pair].Outcomes[outcome-int(s.firstOutcome[pair])])
	if s.zeroReturns {
		setReturn(t, t.From, 0)
	}
}

func (s *Source) preparePrediction() {
	t, m := s.task, s.task.MDP
	if !s.cell.Settings.Bootstrapping {
		s.rewarding = t.Rewarding(t.Target)
		s.zeroReturns = !slices.Contains(s.rewarding, true)
	}
	s.listOutcomes()
	s.Sampler = t.Sampler()
	s.target = sync.OnceValue(func() *envs.Sampler { return m.Trajectories(t.Target) })
}

func (s *Source) prepareControl() {
	s.listOutcomes()
	m := s.task.MDP
	begin := m.Start
	if s.task.Independent {
		begin = m.Weighting
	}
	s.Sampler = m.Dynamics(begin)
	if !s.cell.Settings.Bootstrapping {
		s.rewarding = s.task.Rewarding(nil)
	}
}

// Plain reports that a stream of prediction is just the Outcomes that its Walker draws: it adds
// no noise, and builds no returns.
func (s *Source) Plain() bool {
	return s.task.Dataset == nil && s.Outcomes != nil && s.noise == nil && (s.cell.Settings.Bootstrapping || s.zeroReturns) && s.cell.Settings.N <= 1
}

// Walker starts a seed's trajectory, in prediction.
func (s *Source) Walker(seed int64) envs.Walker {
	return s.Sampler.Walker(envs.NewRand(seed, forMoves))
}

// FillSetup gives a rule's Setup its random numbers, and what it may need of the environment.
func (s *Source) FillSetup(setup *learn.Setup, seed int64) {
	random := envs.NewRand(seed, forRule)
	setup.Rand = rand.New(&random)
	if s.siblings != nil {
		setup.Policy = &learn.Policy{Siblings: s.siblings}
		return
	}
	setup.Resample = func(from int) (int, float64) {
		if s.task.Dataset != nil {
			return s.resampleDataset(from, setup.Rand)
		}
		t := s.transition(new(learn.Transition), s.target().Draw(from, &random))
		return t.To, t.Discount
	}
}

// reward returns the reward of an outcome's transition, with its noise.
func (s *Source) reward(t *learn.Transition, outcome int, noise *rand.Rand) float64 {
	if s.noise == nil || s.noise[outcome] == 0 {
		return t.Reward
	}
	return t.Reward + s.noise[outcome]*noise.NormFloat64()
}
