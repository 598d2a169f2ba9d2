package catalog

import (
	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
)

func init() {
	Register(Builtin{
		Name:    "baird-star",
		Summary: "with one action and no ratios, updating all states equally is enough to diverge",
		Source:  "Baird (1995), with its errata" + unchecked,
		Params: []Param{
			bairdStates(6),
			{Name: "termination", Doc: "probability that the episode ends from the hub", Default: 0.0, Max: 1},
		},
		Build: bairdStar,
	})
}

func bairdStar(a Args) (*mdp.MDP, error) {
	hub, end := a.Int("states"), a.Float("termination")
	spec := bairdValues(hub)
	for s := 1; s < hub; s++ {
		spec.Transitions = append(spec.Transitions, build.Transition{From: named(s), To: named(hub)})
	}
	spec.Transitions = append(spec.Transitions,
		build.Transition{From: named(hub), To: named(hub), Probability: 1 - end},
		build.Transition{From: named(hub), Done: true, Probability: end})
	spec.Weighting = evenly(spec.States)
	return spec.Build()
}
