package mdp

import "slices"

// detour is how many steps a tied action may add to the expected length of an episode, beyond that
// of the quickest. Each step then brings the end at least half a step nearer, so episodes last at
// most twice as long as they must.
const detour = 0.5

// ties marks the pairs whose values equal the best of their state, within Tolerance.
func (p *policyIteration) ties(q []float64) []bool {
	tied := make([]bool, len(q))
	for s, best := range p.greedy {
		size := p.sizeOf(best)
		for i := p.First[s]; i < p.First[s+1]; i++ {
			tied[i] = q[i] >= q[best]-Tolerance*max(p.sizeOf(i), size)
		}
	}
	return tied
}

// breakTies sets greedy to the first tied pair of each state. Where moves are undiscounted, delay
// costs nothing and that policy could put off the end for ever, so it passes over pairs that make a detour.
func (p *policyIteration) breakTies(tied []bool) error {
	resting := make([]bool, len(p.States))
	if p.exits != nil {
		if s := p.exits.finish(p.greedy, resting, tied, p.v, p.size); s >= 0 {
			return p.endless(s, "the best return from state %q swings for ever and has no limit")
		}
	}
	direct := tied
	if p.epsilon == 0 && p.delayIsFree(tied) {
		var err error
		if direct, err = p.withoutDetours(tied, resting); err != nil {
			return err
		}
	}
	for s := range p.greedy {
		if !resting[s] {
			p.greedy[s] = p.First[s] + slices.Index(direct[p.First[s]:p.First[s+1]], true)
		}
	}
	return nil
}

// delayIsFree reports whether there is a tie to break, and any move that is not discounted.
func (p *policyIteration) delayIsFree(tied []bool) bool {
	count, free := 0, false
	for i, pair := range p.Pairs {
		if tied[i] {
			count++
			free = free || slices.ContainsFunc(pair.Outcomes, func(o Outcome) bool { return p.Discount(o) == 1 })
		}
	}
	return free && count > len(p.States)
}

// withoutDetours marks the tied pairs that end the episode, or come to a resting state, about as
// soon as any. It solves the MDP that has only the tied pairs, and in which every step costs 1.
func (p *policyIteration) withoutDetours(tied, resting []bool) ([]bool, error) {
	race := &MDP{Name: p.Name, Gamma: p.Gamma, States: p.States, First: make([]int, len(p.First))}
	var original []int
	for i, pair := range p.Pairs {
		if !tied[i] {
			continue
		}
		pair.Outcomes = slices.Clone(pair.Outcomes)
		for k := range pair.Outcomes {
			pair.Outcomes[k].Reward = -1
		}
		if resting[pair.State] {
			pair.Outcomes = []Outcome{{Probability: 1, Done: true}}
		}
		race.Pairs, original = append(race.Pairs, pair), append(original, i)
		race.First[pair.State+1] = len(race.Pairs)
	}
	quickest, err := race.plan(0)
	if err != nil {
		return nil, err
	}
	direct, q := make([]bool, len(tied)), race.ActionValues(quickest.v)
	for k, pair := range race.Pairs {
		direct[original[k]] = q[k] >= q[quickest.greedy[pair.State]]-detour
	}
	return direct, nil
}
