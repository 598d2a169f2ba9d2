package catalog

import (
	"strconv"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
)

// unchecked ends the Source of an environment that was written down without the publication at hand.
const unchecked = " (not checked against the publication)"

// settings returns the defaults of an environment for a task.
func settings(task string, alpha, steps float64) map[string]any {
	return map[string]any{"task": task, "alpha": alpha, "steps": steps}
}

// named returns the names of numbered states.
func named(numbers ...int) []string {
	names := make([]string, len(numbers))
	for k, number := range numbers {
		names[k] = strconv.Itoa(number)
	}
	return names
}

// numbered returns the states 1, 2, … with the given features.
func numbered(features ...[]float64) []build.State {
	states := make([]build.State, len(features))
	for s, row := range features {
		states[s] = build.State{Name: strconv.Itoa(s + 1), Features: row}
	}
	return states
}

// evenly gives every state the same share.
func evenly(states []build.State) build.Shares {
	shares := build.Shares{}
	for _, state := range states {
		shares[state.Name] = 1 / float64(len(states))
	}
	return shares
}

func oneHot(index, length int) []float64 {
	x := make([]float64, length)
	x[index] = 1
	return x
}

var anywhere = []string{mdp.All}
