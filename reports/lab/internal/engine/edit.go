package engine

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/input"
)

// editName returns the key of a link that changes one number, as in edit.features.2.0.
func editName(what string, indices ...int) string {
	key := editKey + what
	for _, i := range indices {
		key += "." + strconv.Itoa(i)
	}
	return key
}

// edits hands out the changes of a link, each once.
type edits map[string]float64

func (e edits) take(what string, indices ...int) (x float64, ok bool) {
	key := editName(what, indices...)
	x, ok = e[key]
	delete(e, key)
	return x, ok
}

func (e edits) about(what string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(e)), func(key string) bool { return strings.HasPrefix(key, editName(what)+".") })
}

// edit returns a copy of the MDP with the changes of a link, or the MDP itself if there are none.
// Reading the copy back from its text does the checks.
func edit(original *envs.MDP, l link) (_ *envs.MDP, err error) {
	e := edits{}
	for key, text := range l {
		if strings.HasPrefix(key, editKey) {
			if e[key], err = input.Of(strings.TrimSpace(text)).Number(); err != nil {
				return nil, faultIn(key, "%q is not a number: write one such as 0.5 or 1/7", text)
			}
		}
	}
	if len(e) == 0 {
		return original, nil
	}
	m := *original
	m.Name, m.Summary, m.Source, m.Params = m.Name+"-edited", "", "", nil
	m.Features, m.ActionFeatures = e.matrix("features", m.Features), e.matrix("action_features", m.ActionFeatures)
	if e.about("weights") {
		m.InitialWeights = e.vector("weights", m.Weights())
	}
	m.InitialActionWeights = e.vector("action_weights", m.InitialActionWeights)
	m.Pairs = e.rewards(m.Pairs)
	if e.about("target") {
		if m.Target, err = original.TargetPolicy(); err != nil {
			return nil, err
		}
		m.PartTarget = nil
	}
	var all input.Faults
	m.Target = e.distributions("target", m.Target, m.First, &all)
	m.Behavior = e.distributions("behavior", m.Behavior, m.First, &all)
	m.Weighting = e.distributions("weighting", m.Weighting, []int{0, len(m.States)}, &all)
	for _, key := range slices.Sorted(maps.Keys(e)) {
		all.Add(faultIn(key, "this link is damaged: %s has no number %s", original.Name, key))
	}
	return &m, all.Err()
}

func (e edits) vector(what string, numbers []float64) []float64 {
	numbers = slices.Clone(numbers)
	for i := range numbers {
		if x, ok := e.take(what, i); ok {
			numbers[i] = x
		}
	}
	return numbers
}

func (e edits) matrix(what string, m *sparse.Matrix) *sparse.Matrix {
	if m == nil || !e.about(what) {
		return m
	}
	rows, columns := m.Dims()
	entries := slices.DeleteFunc(m.Entries(), func(old sparse.Entry) bool {
		_, changed := e[editName(what, old.Row, old.Col)]
		return changed
	})
	for key, x := range e {
		var i, j int
		if _, err := fmt.Sscanf(key, editName(what)+".%d.%d", &i, &j); err == nil && key == editName(what, i, j) && min(i, j) >= 0 && i < rows && j < columns {
			entries = append(entries, sparse.Entry{Row: i, Col: j, Value: x})
			delete(e, key)
		}
	}
	return sparse.New(rows, columns, entries)
}

// rewards gives an action another mean reward, by shifting that of each outcome.
func (e edits) rewards(pairs []envs.Pair) []envs.Pair {
	pairs = slices.Clone(pairs)
	for i, pair := range pairs {
		if x, ok := e.take("reward", i); ok {
			pairs[i].Outcomes = slices.Clone(pair.Outcomes)
			for k, o := range pair.Outcomes {
				pairs[i].Outcomes[k].Reward = x + (o.Reward - meanReward(pair))
			}
		}
	}
	return pairs
}

// meanReward is exact where all outcomes pay the same.
func meanReward(pair envs.Pair) float64 {
	first, excess := pair.Outcomes[0].Reward, 0.0
	for _, o := range pair.Outcomes {
		excess += o.Probability * (o.Reward - first)
	}
	return first + excess
}

// distributions changes the probabilities in p[first[k]:first[k+1]], for each k. Those that are not
// given share what is left, in their old proportions.
func (e edits) distributions(what string, p []float64, first []int, all *input.Faults) []float64 {
	if p == nil || !e.about(what) {
		return p
	}
	p = slices.Clone(p)
	for k := range len(first) - 1 {
		var free []int
		left, old, last := 1.0, 0.0, ""
		for i := first[k]; i < first[k+1]; i++ {
			if x, ok := e.take(what, i); ok {
				p[i], left, last = x, left-x, editName(what, i)
				if x < 0 || x > 1 {
					all.Add(faultIn(last, "%v: a probability must be from 0 to 1", x))
					return p
				}
			} else {
				free, old = append(free, i), old+p[i]
			}
		}
		const rounding = 1e-12
		switch {
		case last == "":
			continue
		case left < -rounding || free == nil && left > rounding:
			all.Add(faultIn(last, "the probabilities that were typed here add up to %.6g: they must make 1", 1-left))
		}
		for _, i := range free {
			share := 1 / float64(len(free))
			if old > 0 {
				share = p[i] / old
			}
			p[i] = max(left, 0) * share
		}
	}
	return p
}
