package stream

import (
	"math/bits"
	"math/rand/v2"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad/internal/cell"
)

// Actors takes the steps of control for several seeds at once, each of which is a lane. A lane draws
// the same numbers as the actor of its seed would.
//
// It reads no values. Its caller ranks each state's actions, and gives the greedy ones as a set:
// a number whose bit i stands for the state's action i.
type Actors struct {
	Lanes []Lane
	// OnEpisode, if set, is told the undiscounted return of each episode that ends.
	OnEpisode func(lane int, sum float64)
	// Softness is the ε of the policy that is being learned.
	Softness float64

	*Source
	walkers        []envs.Walker // by lane: its state, and its random numbers for moves
	probabilities  bool          // are needed
	explore        float64
	steps, waiting int // waiting counts the lanes that have yet to choose their action
}

// A Lane holds one seed's choices.
type Lane struct {
	// Of the latest step: the reward with its noise, and π and b of the action, if those are needed.
	Reward, Target, Behavior float64
	// Next is the action chosen for the present state, if one is: on-policy, unless an episode has just ended.
	Next      int
	HasChosen bool

	target, behavior float64 // of Next
	actions          envs.Rand
	normal           *rand.Rand
	sum              float64 // of the episode's rewards
}

// Actors starts so many seeds, from the first on.
func (s *Source) Actors(first int64, seeds int, probabilities bool) *Actors {
	a := &Actors{Source: s, Lanes: make([]Lane, seeds), probabilities: probabilities, waiting: seeds}
	for i := range a.Lanes {
		l, seed := &a.Lanes[i], first+int64(i)
		noise := envs.NewRand(seed, forNoise)
		l.actions, l.normal = envs.NewRand(seed, forActions), rand.New(&noise)
		a.walkers = append(a.walkers, s.Walker(seed))
	}
	return a
}

// State returns a lane's present state.
func (a *Actors) State(lane int) int { return int(a.walkers[lane].Row) }

// Noisy reports that a step's Reward may differ from its outcome's.
func (a *Actors) Noisy() bool { return a.noise != nil }

// Prepare sets ε for the coming step, and reports whether that needs the greedy actions.
func (a *Actors) Prepare() (needsGreedy bool) {
	if s := &a.cell.Settings; a.steps == 0 || s.EpsilonDecay != 0 {
		epsilon := cell.Decay(s.Epsilon, s.EpsilonDecay, a.steps)
		a.explore, a.Softness = a.task.Explore(epsilon), a.task.TargetEpsilon(epsilon)
	}
	a.steps++
	return a.waiting > 0 && (a.explore < 1 || a.probabilities)
}

// Step takes a step in each lane, and writes its outcome to events.
func (a *Actors) Step(greedy []float64, events []envs.Event) {
	first, lanes, quick := a.task.MDP.First, a.Lanes, a.explore < 1 && !a.probabilities
	walkers, greedy := a.walkers[:len(lanes)], greedy[:len(lanes)]
	for i := range lanes {
		l, w := &lanes[i], &walkers[i]
		// Mostly a lane takes its one best action, which is quickly seen on a copy of its random numbers.
		random, tied := l.actions, uint64(int64(greedy[i]))
		switch {
		case l.HasChosen:
		case quick && tied != 0 && tied&(tied-1) == 0 && random.Float64() >= a.explore:
			l.actions, l.Next = random, bits.TrailingZeros64(tied)
		default:
			a.choose(l, int(w.Row), greedy[i])
		}
		w.Row, l.HasChosen = int32(first[w.Row]+l.Next), false // the sampler has a row for each pair
	}
	events = a.Sampler.Fill(events, walkers, 1, a.keepAll)
	if a.noise != nil || a.OnEpisode != nil || a.probabilities || a.task.Independent {
		for i, e := range events {
			a.observe(i, int(e.Outcome))
		}
	}
	a.waiting = len(a.Lanes)
}

func (a *Actors) observe(lane, outcome int) {
	l := &a.Lanes[lane]
	l.Reward, l.Target, l.Behavior = a.reward(&a.Outcomes[outcome], outcome, l.normal), l.target, l.behavior
	l.sum += l.Reward
	if a.nextState[outcome] == ended && a.OnEpisode != nil {
		a.OnEpisode(lane, l.sum)
		l.sum = 0
	}
	if a.task.Independent && a.nextState[outcome] != ended {
		a.Sampler.Restart(&a.walkers[lane])
	}
}

// ChooseNext picks the next action of a lane before its update, as SARSA needs.
func (a *Actors) ChooseNext(lane int, greedy float64) {
	a.choose(&a.Lanes[lane], a.State(lane), greedy)
	a.Lanes[lane].HasChosen = true
	a.waiting--
}

// choose is actor.choose and actor.findProbabilities.
func (a *Actors) choose(l *Lane, state int, greedy float64) {
	first, last := a.task.MDP.First[state], a.task.MDP.First[state+1]
	tied := uint64(int64(greedy)) & (1<<(uint(last-first)&63) - 1)
	switch {
	case a.explore == 1 || l.actions.Float64() < a.explore:
		l.Next = pick(a.task.Explorer[first:last], l.actions.Float64())
	case tied == 0: // the values are NaN, so the run has stopped
		l.Next = 0
	default:
		rest := tied
		if tied&(tied-1) != 0 {
			for range l.actions.IntN(bits.OnesCount64(tied)) {
				rest &= rest - 1
			}
		}
		l.Next = bits.TrailingZeros64(rest)
	}
	if a.probabilities {
		share := float64(tied>>l.Next&1) / float64(bits.OnesCount64(tied))
		l.behavior = (1-a.explore)*share + a.explore*a.task.Explorer[first+l.Next]
		l.target = l.behavior
		if a.task.OffPolicy {
			l.target = share
		}
	}
}
