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
	// Under a long horizon, a rollout takes the rest of its return from tails after ownSteps steps.
	ownSteps int
	tails    map[string]*rollouts // by greedy policy
	isGreedy []byte               // by pair: 1 or 0
}

// Up to a discount of shortGamma, a whole rollout is at most 360 steps. Tails are kept for keptPolicies policies.
const shortGamma, keptPolicies = 0.95, 256

func newGreedyRollouts(st *Stream, seed int64) *greedyRollouts {
	m := st.task.MDP
	g := &greedyRollouts{Stream: st, steps: st.top, random: envs.NewRand(seed, forRollouts), longest: MaxReturn, ownSteps: -1}
	g.normal = rand.New(&g.random)
	if m.Gamma == 1 {
		g.longest = 200 + 10*len(m.States) // an early greedy policy seldom ends its episode
	} else if m.Gamma > shortGamma {
		g.ownSteps = 8 + 2*len(m.Pairs) // finding the whole policy costs about as much
		g.tails, g.isGreedy = map[string]*rollouts{}, make([]byte, len(m.Pairs))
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
		if now.steps == g.ownSteps {
			now.value += now.remaining * g.presentTails().from(now.state)
			break
		}
		best := g.actor.greedyPairs(now.state)
		pair := best[g.random.IntN(len(best))]
		outcome := g.Sampler.Draw(pair, &g.random)
		value := now.value + now.remaining*g.reward(outcome, g.normal)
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

// presentTails returns the source of the present greedy policy's returns.
func (g *greedyRollouts) presentTails() *rollouts {
	m := g.task.MDP
	clear(g.isGreedy)
	for state := range m.States {
		for _, pair := range g.actor.greedyPairs(state) {
			g.isGreedy[pair] = 1
		}
	}
	if tails := g.tails[string(g.isGreedy)]; tails != nil {
		return tails
	}
	if len(g.tails) == keptPolicies {
		clear(g.tails)
	}
	policy := make(envs.Policy, len(m.Pairs))
	for pair, greedy := range g.isGreedy {
		policy[pair] = float64(greedy) / float64(len(g.actor.greedyPairs(m.Pairs[pair].State)))
	}
	tails := newRollouts(g.Stream, m.Trajectories(policy), envs.NewRand(int64(g.random.Uint64()), forRollouts), firstBudget)
	g.tails[string(g.isGreedy)] = tails
	return tails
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
