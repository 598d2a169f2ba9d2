package stream

import (
	"math/rand/v2"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad/learn"
)

// greedyRollouts completes each step of control with a return of the present greedy policy.
type greedyRollouts struct {
	*Stream
	steps   layer
	random  envs.Rand
	normal  *rand.Rand
	longest int // steps, after which a rollout is cut

	// Under a long horizon, a rollout samples only so many steps, and takes the expected value
	// of the rest of its return.
	sampledSteps int
	exact        map[string][]float64 // the states' values, by greedy policy
	isGreedy     []byte               // by pair: 1 or 0
}

// Up to a discount of shortGamma, a whole rollout is at most 360 steps. Values are kept for keptPolicies policies.
const shortGamma, keptPolicies = 0.95, 1024

func newGreedyRollouts(st *Stream, seed int64) *greedyRollouts {
	m := st.task.MDP
	g := &greedyRollouts{Stream: st, steps: st.top, random: envs.NewRand(seed, forRollouts), longest: MaxReturn, sampledSteps: -1}
	g.normal = rand.New(&g.random)
	if m.Gamma == 1 {
		g.longest = 200 + 10*len(m.States) // an early greedy policy seldom ends its episode
	} else if m.Gamma > shortGamma {
		g.sampledSteps = 64 + 8*len(st.Outcomes) // evaluating a policy costs about as much
		g.exact, g.isGreedy = map[string][]float64{}, make([]byte, len(m.Pairs))
	}
	return g
}

// A progress is how far a rollout has come.
type progress struct {
	state, steps     int
	value, remaining float64 // the return so far, and the discount on the rest
}

func (g *greedyRollouts) next(t *learn.Transition) {
	g.steps.next(t)
	now := progress{state: g.task.MDP.Pairs[t.To].State, value: t.Reward, remaining: t.Discount}
	// A rollout that comes back to the mark with nothing left to chance is in a loop, which can be summed
	// at once. The mark moves on at powers of two, so that it finds any loop (Brent's method).
	for mark := now; now.remaining > negligible && g.rewarding[now.state]; {
		if now.steps == g.longest {
			g.Cut = true
			break
		}
		if now.steps == g.sampledSteps {
			if values := g.greedyValues(); values != nil {
				now.value += now.remaining * values[now.state]
				break
			}
		}
		best := g.actor.greedyPairs(now.state)
		pair := best[g.random.IntN(len(best))]
		outcome := g.Sampler.Draw(pair, &g.random)
		value := now.value + now.remaining*g.reward(&g.Outcomes[outcome], outcome, g.normal)
		now = progress{int(g.nextState[outcome]), now.steps + 1, value, now.remaining * g.Outcomes[outcome].Discount}
		outcomes := g.task.MDP.Pairs[pair].Outcomes
		switch certain := len(best) == 1 && len(outcomes) == 1 && outcomes[0].RewardSD == 0; {
		case certain && now.state == mark.state:
			now = g.repeat(mark, now)
			mark = now
		case !certain || now.steps&(now.steps-1) == 0:
			mark = now
		}
	}
	setReturn(t, t.From, now.value)
}

// greedyValues returns the exact values of the present greedy policy, or nil if it has none.
func (g *greedyRollouts) greedyValues() []float64 {
	m := g.task.MDP
	clear(g.isGreedy)
	for state := range m.States {
		for _, pair := range g.actor.greedyPairs(state) {
			g.isGreedy[pair] = 1
		}
	}
	if values, known := g.exact[string(g.isGreedy)]; known {
		return values
	}
	if len(g.exact) == keptPolicies {
		clear(g.exact)
	}
	policy := make(envs.Policy, len(m.Pairs))
	for pair, greedy := range g.isGreedy {
		policy[pair] = float64(greedy) / float64(len(g.actor.greedyPairs(m.Pairs[pair].State)))
	}
	values, _, err := m.Evaluate(policy)
	if err != nil {
		values = nil
	}
	g.exact[string(g.isGreedy)] = values
	return values
}

// repeat goes on round a loop: for ever if that is discounted, and otherwise for as many whole laps as fit.
func (g *greedyRollouts) repeat(from, to progress) progress {
	gain, discount, length := to.value-from.value, to.remaining/from.remaining, to.steps-from.steps
	if discount < 1 {
		to.value, to.remaining = to.value+gain*discount/(1-discount), 0
	} else {
		laps := (g.longest - to.steps) / length
		to.value, to.steps = to.value+gain*float64(laps), to.steps+laps*length
	}
	return to
}
