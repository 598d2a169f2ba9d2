package cell

import (
	"slices"

	"example.com/triadlab.git/envs/sparse"
)

// Classes returns the states of each closed class that d gives time to, if there are several.
// A trajectory then stays in one of them, so no single run sees d.
func (t *Task) Classes(d *Data) [][]int {
	if t.Independent {
		return nil
	}
	moves := make([]sparse.Entry, 0, t.Outcomes())
	for i, pair := range t.MDP.Pairs {
		if d.StateVisits[pair.State] == 0 || d.Acting[i] == 0 {
			continue
		}
		for _, o := range pair.Outcomes {
			if o.Done {
				return nil // restarts join all that is visited
			}
			moves = append(moves, sparse.Entry{Row: pair.State, Col: o.Next, Value: 1})
		}
	}
	classes := sparse.Chain{Moves: sparse.New(len(d.StateVisits), len(d.StateVisits), moves)}.Classes()
	classes = slices.DeleteFunc(classes, func(states []int) bool {
		return !slices.ContainsFunc(states, func(s int) bool { return d.StateVisits[s] > 0 })
	})
	if len(classes) < 2 {
		return nil
	}
	return classes
}

// Within returns the data of a run that stays in one closed class.
func (t *Task) Within(d *Data, class []int) *Data {
	total := 0.0
	for _, s := range class {
		total += d.StateVisits[s]
	}
	part := &Data{Target: d.Target, Acting: d.Acting, StateVisits: make([]float64, len(d.StateVisits))}
	for _, s := range class {
		part.StateVisits[s] = d.StateVisits[s] / total
	}
	t.spread(part)
	return part
}

// spread fills in Visits from StateVisits.
func (t *Task) spread(d *Data) {
	if d.Visits = d.StateVisits; !t.Control {
		return
	}
	d.Visits = make([]float64, len(t.MDP.Pairs))
	for i, pair := range t.MDP.Pairs {
		d.Visits[i] = d.StateVisits[pair.State] * d.Acting[i]
	}
}
