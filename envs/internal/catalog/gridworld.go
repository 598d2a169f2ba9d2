package catalog

import (
	"slices"
	"strings"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
)

func init() {
	Register(Builtin{
		Name:    "gridworld",
		Summary: "an everyday control task: round a wall and past a pit to the goal, with tile coding",
		Source:  "this project",
		Params: []Param{
			{Name: "size", Doc: "cells on a side", Default: 4, Min: 4, Max: 316},
			{Name: "slip", Doc: "probability of moving at a right angle", Default: 0.1, Max: 1},
		},
		Build: gridworld,
	})
}

// gridworld, at size 4, is
//
//	S...
//	....
//	.#X.
//	...G
func gridworld(a Args) (*mdp.MDP, error) {
	n := a.Int("size")
	g := build.Grid{Slip: a.Float("slip"), GoalReward: 1, PitReward: -1}
	rows := slices.Repeat([]string{strings.Repeat(".", n)}, n)
	rows[0], rows[n/2], rows[n-1] = "S"+rows[0][1:], "."+strings.Repeat("#", n-3)+"X.", rows[0][1:]+"G"
	g.Rows = build.Names(rows)
	d := build.New("gridworld", max(0.9, 1-1/float64(2*n)))
	d.AddGrid(g)
	d.Generator = &build.Generator{Kind: "tiles"}
	d.GivenWeights = build.Weights{Values: []float64{0}, Fill: true}
	d.Defaults = settings("control", 0.05, 100_000)
	return d.Finish()
}
