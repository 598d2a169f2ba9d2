package stream

import (
	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/learn"
)

// An actor takes the steps of control. It sometimes explores, and otherwise acts greedily,
// breaking ties at random so that equal initial values do not trap it.
type actor struct {
	*Stream
	learner        *learn.Setup
	prefetcher     approx.Prefetcher // the learner's Estimate, if it is one
	ends           [2]int            // the two points of a transition, for the prefetcher
	moves, actions envs.Rand
	greedy

	epsilon, epsilonDecay float64
	explore               float64 // the present chance of acting by the task's Explorer
	// needsProbabilities is false where nothing reads a transition's Target and Behavior.
	// Finding them costs more than a whole update.
	needsProbabilities bool

	state     int
	chosen    action
	hasChosen bool
}

// An action is a pair, with its probability under the learned and the acting policy.
type action struct {
	pair             int
	target, behavior float64
}

func newActor(st *Stream, seed int64, learner *learn.Setup) *actor {
	c := st.cell
	a := &actor{
		Stream: st, learner: learner, moves: envs.NewRand(seed, forMoves), actions: envs.NewRand(seed, forActions),
		greedy:  newGreedy(st.task.MDP, learner.Estimate),
		epsilon: c.Settings.Epsilon, epsilonDecay: c.Settings.EpsilonDecay,
		needsProbabilities: !learner.IgnoresPolicy || st.task.OffPolicy && !c.Settings.Bootstrapping && !c.Settings.Rollout,
	}
	a.prefetcher, _ = learner.Estimate.(approx.Prefetcher)
	a.state = a.Sampler.Begin(&a.moves)
	return a
}

// followLearner brings the policy up to date, after the learner's latest update.
func (a *actor) followLearner() {
	if a.updates == 0 || a.epsilonDecay != 0 {
		time := a.updates
		if a.cell.Settings.Episodes > 0 {
			time = a.episodes.count
		}
		epsilon := cell.Decay(a.epsilon, a.epsilonDecay, time)
		a.explore, a.learner.Policy.Epsilon = a.task.Explore(epsilon), a.task.TargetEpsilon(epsilon)
	}
	a.updates++
}

func (a *actor) next(t *learn.Transition) {
	if !a.hasChosen {
		a.choose()
	}
	outcome := a.Sampler.Draw(a.chosen.pair, &a.moves)
	a.observe(t, outcome)
	if a.prefetcher != nil && t.Discount != 0 {
		a.ends = [2]int{t.From, t.To}
		a.prefetcher.Prefetch(a.ends[:])
	}
	if !a.hasChosen {
		a.findProbabilities()
	}
	t.Target, t.Behavior = a.chosen.target, a.chosen.behavior

	a.state = int(a.nextState[outcome])
	if a.state == ended || a.task.Independent {
		a.state = a.Sampler.Begin(&a.moves)
	}
	// SARSA's target is the action taken next, so that is chosen before the update.
	a.hasChosen = !a.task.OffPolicy && t.Discount != 0
	if a.hasChosen {
		a.choose()
		a.findProbabilities()
		t.To = a.chosen.pair
	}
}

// pointToGreedy makes an off-policy transition lead to the next state's greedy pair.
func (a *actor) pointToGreedy(t *learn.Transition) {
	if !a.learner.IgnoresPolicy && a.task.OffPolicy && t.Discount != 0 {
		t.To = a.greedyPairs(a.task.MDP.Pairs[t.To].State)[0]
	}
}

// choose picks the pair to take in the present state. It reads the values only to act greedily.
func (a *actor) choose() {
	first, last := a.first[a.state], a.first[a.state+1]
	if a.explore == 1 || a.actions.Float64() < a.explore {
		a.chosen.pair = first + pick(a.task.Explorer[first:last], a.actions.Float64())
		return
	}
	tied := a.greedyPairs(a.state)
	a.chosen.pair = tied[0]
	if len(tied) > 1 {
		a.chosen.pair = tied[a.actions.IntN(len(tied))]
	}
}

// findProbabilities sets π(a|s) and b(a|s) for the chosen pair.
func (a *actor) findProbabilities() {
	if !a.needsProbabilities {
		return
	}
	c, greedy := &a.chosen, a.greedyShare(a.state, a.chosen.pair)
	c.behavior = (1-a.explore)*greedy + a.explore*a.task.Explorer[c.pair]
	c.target = c.behavior
	if a.task.OffPolicy {
		c.target = greedy
	}
}

// pick inverts a distribution at u, without a branch. Rounding never leads it to an entry of probability 0.
func pick(probabilities []float64, u float64) (index int) {
	for i, p := range probabilities {
		index += (kernel.Count(p > 0) & kernel.Count(u >= 0)) * (i - index)
		u -= p
	}
	return index
}
