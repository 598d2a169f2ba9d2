package cell

import (
	"math/rand/v2"
	"slices"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad/learn"
)

// forDataset sets the random numbers of a dataset apart from a seed's other uses.
const forDataset = 0xda7a

// A Dataset is a fixed set of transitions to learn from.
type Dataset struct {
	Steps []Step
	// Pairs is the MDP that the counts give. A pair that was never taken has no outcomes.
	Pairs []envs.Pair
	// Acting and StateVisits are the behavior and the state distribution that the counts give.
	Acting      envs.Policy
	StateVisits []float64
}

// A Step is one transition of a Dataset.
type Step struct {
	Pair         int
	envs.Outcome      // with the reward that was paid
	Last         bool // the next Step does not follow on from this one
}

// Offline reports that the Task is learned from a Dataset.
func (s TaskSpec) Offline() bool { return s.DatasetSize > 0 || s.Log != nil }

// ForRun returns the cell of one run alone, with that run's Dataset if each seed draws its own.
func (c *Cell) ForRun(run int) *Cell {
	one := *c
	one.Settings.Seed, one.Settings.Seeds = c.Seed(run), 1
	if c.Task.DatasetSize > 0 && run > 0 {
		task := *c.Task
		task.DatasetSeed = one.Settings.Seed
		task.Dataset = task.newDataset()
		one.Task = &task
	}
	return &one
}

func (t *Task) newDataset() *Dataset {
	m := t.MDP
	d := &Dataset{Pairs: make([]envs.Pair, len(m.Pairs)), Acting: make(envs.Policy, len(m.Pairs)), StateVisits: make([]float64, len(m.States))}
	if t.Log != nil {
		d.Steps = t.loggedSteps()
	} else {
		d.Steps = t.drawSteps()
	}

	type move struct {
		pair int
		to   envs.Outcome // without its probability and reward
	}
	place := map[move]int{} // among the pair's outcomes
	for _, step := range d.Steps {
		key, pair := move{step.Pair, step.Outcome}, &d.Pairs[step.Pair]
		key.to.Reward = 0
		k, seen := place[key]
		if !seen {
			k, pair.Outcomes = len(pair.Outcomes), append(pair.Outcomes, key.to)
			place[key] = k
		}
		pair.Outcomes[k].Probability++
		pair.Outcomes[k].Reward += step.Reward
		d.Acting[step.Pair]++
		d.StateVisits[m.Pairs[step.Pair].State]++
	}

	// So far these are counts and sums.
	for i, pair := range m.Pairs {
		d.Pairs[i].State, d.Pairs[i].Action = pair.State, pair.Action
		for k := range d.Pairs[i].Outcomes {
			o := &d.Pairs[i].Outcomes[k]
			o.Reward, o.Probability = o.Reward/o.Probability, o.Probability/d.Acting[i]
		}
		d.Acting[i] /= max(d.StateVisits[pair.State], 1)
	}
	for state := range d.StateVisits {
		d.StateVisits[state] /= float64(len(d.Steps))
	}
	return d
}

// loggedSteps gives each row of the log the discount that the MDP has for that move.
func (t *Task) loggedSteps() []Step {
	steps := make([]Step, len(t.Log.Steps))
	for i, row := range t.Log.Steps {
		steps[i] = Step{row.Pair, envs.Outcome{Reward: row.Reward, Done: row.Done}, row.Last}
		if row.Done {
			continue
		}
		steps[i].Next = row.Next
		outcomes := t.MDP.Pairs[row.Pair].Outcomes
		if k := slices.IndexFunc(outcomes, func(o envs.Outcome) bool { return o.OwnGamma && !o.Done && o.Next == row.Next }); k >= 0 {
			steps[i].OwnGamma, steps[i].Gamma = true, outcomes[k].Gamma
		}
	}
	return steps
}

// drawSteps follows the behavior. In control, an ε-greedy behavior is greedy in the exact values.
func (t *Task) drawSteps() []Step {
	m := t.MDP
	firstOutcome := make([]int, len(m.Pairs)) // outcomes are numbered pair by pair
	for i := 1; i < len(m.Pairs); i++ {
		firstOutcome[i] = firstOutcome[i-1] + len(m.Pairs[i-1].Outcomes)
	}
	random := envs.NewRand(t.DatasetSeed, forDataset)
	sampler, noise := t.sampler, rand.New(&random)
	steps, from := make([]Step, t.DatasetSize), sampler.Begin(&random)
	for i := range steps {
		outcome := sampler.Draw(from, &random)
		after, _ := slices.BinarySearch(firstOutcome, outcome+1)
		pair := after - 1
		o := m.Pairs[pair].Outcomes[outcome-firstOutcome[pair]]
		if o.RewardSD != 0 {
			o.Reward += o.RewardSD * noise.NormFloat64()
		}
		o.Probability, o.RewardSD = 0, 0
		steps[i], from = Step{pair, o, o.Done || t.Independent || i == len(steps)-1}, o.Next
		if steps[i].Last {
			from = sampler.Begin(&random)
		}
	}
	return steps
}

// Sampler returns a sampler of outcomes under the Task's fixed behavior.
func (t *Task) Sampler() *envs.Sampler {
	if t.Independent {
		return t.MDP.Independent(t.StateVisits, t.Acting)
	}
	return t.MDP.Trajectories(t.Acting)
}

// offlineData returns the Dataset as the data of a target policy.
func (t *Task) offlineData(target envs.Policy) Data {
	d := Data{Target: target, Acting: t.Dataset.Acting, StateVisits: t.Dataset.StateVisits, offline: true}
	t.spread(&d)
	return d
}

// DatasetTransitions returns what a learner sees of each Step. Its ratio ρ is the target's
// probability of the action, over the action's share in the data.
func (t *Task) DatasetTransitions() []learn.Transition {
	d, all := t.offlineData(t.Target), make([]learn.Transition, len(t.Dataset.Steps))
	for i, step := range t.Dataset.Steps {
		all[i] = t.Transition(&d, step.Pair, step.Outcome)
	}
	return all
}

// DatasetReturns returns the Monte Carlo return of each Step in prediction, as a transition that
// ends at once: G = ρ (r + γ G′), for as far as the data goes on.
func (t *Task) DatasetReturns() []learn.Transition {
	all, later := t.DatasetTransitions(), 0.0
	for i, step := range slices.Backward(all) {
		if t.Dataset.Steps[i].Last {
			later = 0
		}
		later = step.Ratio * (step.Reward + step.Discount*later)
		all[i] = learn.Transition{From: step.From, To: step.From, Reward: later, Ratio: 1, Target: 1, Behavior: 1}
	}
	return all
}

// meanReturns returns each state's mean among the DatasetReturns.
func (t *Task) meanReturns() []float64 {
	means := make([]float64, len(t.MDP.States))
	for _, g := range t.DatasetReturns() {
		means[g.From] += g.Reward / (t.Dataset.StateVisits[g.From] * float64(len(t.Dataset.Steps)))
	}
	return means
}
