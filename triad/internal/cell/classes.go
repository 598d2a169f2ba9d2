package cell

import (
	"slices"

	"example.com/triadlab.git/envs/sparse"
)

// Classes returns the states of each closed class that d gives time to, if there are several.
// A trajectory then stays in one of them, so no single run sees d.
func (t *Task) Classes(d *Data) [][]int {
	if !t.HasTrajectories() {
		return nil
	}
	if d == &t.Data && t.ownClasses != nil {
		return t.ownClasses()
	}
	return t.findClasses(d)
}

func (t *Task) findClasses(d *Data) [][]int {
	m, restarts := t.MDP, false
	moves := sparse.ByRows(len(m.States), len(m.States), t.Outcomes(), func(s int, row []sparse.Entry) []sparse.Entry {
		for i := m.First[s]; i < m.First[s+1] && d.StateVisits[s] > 0 && !restarts; i++ {
			for _, o := range m.Pairs[i].Outcomes {
				if d.Acting[i] > 0 {
					row, restarts = append(row, sparse.Entry{Col: o.Next, Value: 1}), restarts || o.Done
				}
			}
		}
		return row
	})
	if restarts {
		return nil // restarts connect all the visited states
	}
	classes := sparse.Chain{Moves: moves}.Classes()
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
	d.Visits = d.StateVisits
	if !t.Control {
		return
	}
	d.Visits = make([]float64, len(t.MDP.Pairs))
	for i, pair := range t.MDP.Pairs {
		d.Visits[i] = d.StateVisits[pair.State] * d.Acting[i]
	}
}
