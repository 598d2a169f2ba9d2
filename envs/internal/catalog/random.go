package catalog

import (
	"fmt"
	"slices"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
)

func init() {
	Register(Builtin{
		Name:    "random",
		Summary: "a seeded random task, with rewards in [−1, 1) and ratios that vary by state",
		Source:  "this project",
		Params: []Param{
			{Name: "states", Doc: "number of states", Default: 5, Min: 1, Max: build.MaxStates},
			{Name: "actions", Doc: "number of actions", Default: 2, Min: 1, Max: build.MaxActions},
			{Name: "features", Doc: "number of features", Default: 3, Min: 1, Max: build.MaxFeatures},
			{Name: "branching", Doc: "next states of each action, at most all", Default: 2, Min: 1, Max: 1000},
			{Name: "seed", Doc: "selects the task", Default: 1, Max: build.MaxSeed},
			{Name: "episodic", Doc: "each action ends the episode with a probability from 0.05 to 0.25", Default: false},
		},
		Build: randomTask,
	})
}

// randomTask lets the first action lead, among others, to the next state round a ring,
// so that both policies visit every state.
func randomTask(a Args) (*mdp.MDP, error) {
	n, actions := a.Int("states"), a.Int("actions")
	branching := min(a.Int("branching"), n)
	random := mdp.NewRand(int64(a.Int("seed")), build.DynamicsPurpose)
	between := func(low, high float64) float64 { return low + float64((high-low)*random.Float64()) }
	distribution := func(count int, least float64) []float64 {
		p := make([]float64, count)
		for k := range p {
			p[k] = between(least, 1)
		}
		build.Divide(p, build.Sum(p))
		return p
	}

	d := build.New("random", 0.9)
	if !d.Reserve(d.File, n*actions*(branching+1)) {
		return d.Finish()
	}
	d.NumberStates(n, d.File)
	names := make([]build.Name, actions)
	for action := range names {
		names[action].Text = fmt.Sprint("a", action)
	}
	d.ListActions(names)
	for s := range n {
		for action := range actions {
			outcomes, end := make([]mdp.Outcome, 0, branching+1), 0.0
			if a.Bool("episodic") {
				end = between(0.05, 0.25)
			}
			for k, p := range distribution(branching, 0.1) {
				next := random.IntN(n)
				if action == 0 && k == 0 {
					next = (s + 1) % n
				}
				for slices.ContainsFunc(outcomes, func(o mdp.Outcome) bool { return o.Next == next }) {
					next = random.IntN(n)
				}
				outcomes = append(outcomes, mdp.Outcome{Probability: p * (1 - end), Next: next, Reward: between(-1, 1)})
			}
			d.AddOutcomes(s, action, d.File, append(outcomes, mdp.Outcome{Probability: end, Reward: between(-1, 1), Done: true})...)
		}
		d.Details[s].Behavior = &build.Distribution{Names: names, Values: distribution(actions, 0.4)}
		d.Details[s].Target = &build.Distribution{Names: names, Values: distribution(actions, 0.1)}
	}
	d.Generator = &build.Generator{Kind: "random", Options: map[string]int{"count": a.Int("features"), "seed": a.Int("seed")}}
	d.Defaults = settings("prediction", 0.01, 100_000)
	return d.Finish()
}
