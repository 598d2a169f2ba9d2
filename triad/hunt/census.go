package hunt

import (
	"context"
	"slices"
	"sync"

	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/experiment"
	"example.com/triadlab.git/triad/internal/parallel"
	"example.com/triadlab.git/triad/internal/predict"
	"example.com/triadlab.git/triad/internal/setting"
)

// A Tally counts the random MDPs on which one cell is unstable at every step size.
type Tally struct {
	Approximation bool   `json:"approximation"`
	Bootstrapping bool   `json:"bootstrapping"`
	OffPolicy     bool   `json:"off_policy"`
	Rule          string `json:"rule"`
	Skipped       string `json:"skipped,omitempty"` // why the cell has no count

	Unstable int `json:"unstable"`
	Count    int `json:"count"` // of the MDPs whose spectrum could be found
}

// batch is how many MDPs a worker takes at a time.
const batch = 128

// census fills in the tallies. It returns the first few MDPs on which the searched cell is unstable.
func (h *hunt) census(ctx context.Context) (unstable []int, err error) {
	cells, err := h.single.Cells()
	if err != nil {
		return nil, err
	}
	for _, e := range cells {
		v := e.Settings
		t := Tally{Approximation: v.Approximation, Bootstrapping: v.Bootstrapping, OffPolicy: v.OffPolicy, Rule: v.Rule()}
		t.Skipped = e.Skip
		if t.Skipped == "" {
			c, err := e.Cell()
			if err != nil {
				return nil, err
			}
			if f := predict.Under(c, predict.FirstGreedy(c)); f.Unknown != nil {
				t.Skipped = f.Unknown.Error()
			}
		}
		h.Census = append(h.Census, t)
	}
	var mu sync.Mutex
	o, done := h.options, 0
	err = parallel.For(ctx, o.Workers, (o.Count+batch-1)/batch, func(ctx context.Context, k int) error {
		from, to := k*batch, min((k+1)*batch, o.Count)
		tallies, found := h.classify(ctx, cells, from, to)
		mu.Lock()
		defer mu.Unlock()
		for i, t := range tallies {
			h.Census[i].Count += t.Count
			h.Census[i].Unstable += t.Unstable
		}
		unstable = append(unstable, found...)
		slices.Sort(unstable)
		unstable = unstable[:min(len(unstable), climbers)]
		done += to - from
		if o.Progress != nil {
			o.Progress(float64(done), float64(o.Count))
		}
		return nil
	})
	return unstable, err
}

// classify counts over some of the MDPs. It also lists those on which the last cell is unstable.
func (h *hunt) classify(ctx context.Context, cells []*experiment.Planned, from, to int) (tallies []Tally, found []int) {
	// Cells that ask the same TaskSpec share a Task, which the first of them holds.
	owner := make([]int, len(cells))
	for i, e := range cells {
		owner[i] = slices.IndexFunc(cells, func(other *experiment.Planned) bool {
			return cell.TaskSpecOf(&other.Settings) == cell.TaskSpecOf(&e.Settings)
		})
	}
	tallies, tasks := make([]Tally, len(cells)), make([]*cell.Task, len(cells))
	for index := from; index < to && ctx.Err() == nil; index++ {
		d := h.options.draw(index)
		m, greedy := d.mdp(h.taskSpec.Gamma), d.greedy()
		for i, e := range cells {
			if owner[i] == i {
				var err error
				tasks[i], err = cell.NewTask(m, cell.TaskSpecOf(&e.Settings))
				if err != nil {
					tasks[i] = nil
				}
			}
			if h.Census[i].Skipped != "" || tasks[owner[i]] == nil {
				continue
			}
			u, err := unstableUpdate(tasks[owner[i]], e.Settings, greedy)
			if err != nil {
				continue
			}
			tallies[i].Count++
			if u != nil {
				tallies[i].Unstable++
			}
			if u != nil && i == len(cells)-1 {
				found = append(found, index)
			}
		}
	}
	return tallies, found
}

// unstableUpdate returns the analysed mean update on a task if that grows at every small step, and
// otherwise nil.
func unstableUpdate(t *cell.Task, v setting.Settings, greedy []int) (*predict.Update, error) {
	u, err := predict.UpdateOn(t, v, greedy)
	if err != nil || u.Certified() {
		return nil, err
	}
	if err := u.Analyze(nil); err != nil || !u.Structural() {
		return nil, err
	}
	return u, nil
}
