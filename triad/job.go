package triad

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/judge"
	"example.com/triadlab.git/triad/internal/lanes"
	"example.com/triadlab.git/triad/internal/predict"
	"example.com/triadlab.git/triad/internal/train"
	"example.com/triadlab.git/triad/result"
)

// A job is cells that train together. Workers take its runs a chunk at a time, and whoever
// finishes the last chunk judges the cells.
type job struct {
	*session
	members     []planned
	runs, chunk int

	prepare    sync.Once
	cells      []*cell.Cell
	group      *train.Group
	unfinished atomic.Int64
	unable     atomic.Pointer[train.Unable]
}

// chunkUpdates is the least work that is worth a goroutine.
const chunkUpdates = 200_000

// jobs gathers the cells that can train together.
func (s *session) jobs(cells []planned) []*job {
	type groupKey struct {
		approximator *cell.Approximator
		key          string
	}
	var jobs []*job
	filling := map[groupKey]*job{}
	for _, c := range cells {
		if c.Skip != "" {
			continue
		}
		key, size := train.GroupKey(c.Settings, c.Approximator)
		j := filling[groupKey{c.Approximator, key}]
		if j == nil {
			j = &job{session: s, runs: c.runs()}
			jobs, filling[groupKey{c.Approximator, key}] = append(jobs, j), j
		}
		j.members = append(j.members, c)
		if len(j.members) == size {
			delete(filling, groupKey{c.Approximator, key})
		}
	}
	for _, j := range jobs {
		j.chunk = max(ceilDiv(j.runs, 4*s.Workers), chunkUpdates/(j.members[0].Settings.Steps*len(j.members)), 1)
		if train.InLanes(&j.members[0].Settings, j.members[0].Approximator) {
			unit := lanes.MaxLanes
			for unit > 8 && j.runs <= unit/2*s.Workers { // better half-filled lanes than idle workers
				unit /= 2
			}
			j.chunk = ceilDiv(j.chunk, unit) * unit
		}
		j.unfinished.Store(int64(ceilDiv(j.runs, j.chunk)))
	}
	return jobs
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// train makes one chunk of runs. A panic in a user's rule becomes an error.
func (j *job) train(ctx context.Context, first int) (err error) {
	defer func() {
		if r := recover(); r != nil {
			c := j.members[0]
			err = fmt.Errorf("method %s panicked on %s (cell %s): %v\n%s", c.Settings.Method.Name, c.Environment.Name, c.ID, r, debug.Stack())
		}
	}()
	j.prepare.Do(func() { err = j.makeGroup() })
	if j.group == nil {
		return err
	}
	err = j.group.Train(ctx, first, min(first+j.chunk, j.runs), func(updates int) { j.updates.Add(int64(updates)) })
	if unable, ok := errors.AsType[train.Unable](err); ok {
		j.unable.Store(&unable)
	} else if err != nil {
		return err
	}
	chunksLeft := j.unfinished.Add(-1)
	if chunksLeft > 0 {
		return nil
	}
	return j.finish(ctx)
}

func (j *job) makeGroup() error {
	lead, err := j.members[0].Cell()
	if err != nil {
		return err
	}
	for _, c := range j.members {
		j.cells = append(j.cells, &cell.Cell{Settings: c.Settings, Task: lead.Task, Approximator: c.Approximator})
	}
	j.group = train.NewGroup(j.cells, j.members[0].points == 0 && (!j.NoFigures || j.Store != nil))
	j.group.Watch = j.watch
	return nil
}

func (j *job) finish(ctx context.Context) error {
	defer func() { j.group, j.cells = nil, nil }()
	if unable := j.unable.Load(); unable != nil {
		return j.skip(j.members[0], unable.Error())
	}
	if err := j.trainLonger(ctx); err != nil {
		return err
	}
	for member := range j.cells {
		if err := j.group.TakeCloseup(ctx, member); err != nil {
			return err
		}
	}
	outcomes := j.group.Outcomes
	j.group = nil // its tables, which can be large, make room for those of theory
	for member, c := range j.cells {
		outcome, row := outcomes[member], j.members[member].newRow()
		judge.Measure(&row, c, outcome, j.members[member].points)
		judge.Compare(&row, c, outcome, j.forecasts.of(c, predict.EffortFor(c, row.Verdict != result.Bounded)))
		if err := errors.Join(j.save(j.members[member], row), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// trainLonger gives the cells whose verdict is still open their longer runs.
func (j *job) trainLonger(ctx context.Context) error {
	var open []*train.Outcome
	var cells []*cell.Cell
	for member, outcome := range j.group.Outcomes {
		if judge.Undecided(outcome) {
			open, cells = append(open, outcome), append(cells, j.cells[member].Lengthened(judge.LongerBy, judge.LongerRuns))
		}
	}
	if len(open) == 0 {
		return nil
	}
	longer := train.NewGroup(cells, false)
	err := longer.Train(ctx, 0, cells[0].Runs(), func(int) {})
	if _, unable := errors.AsType[train.Unable](err); unable {
		return nil
	}
	for i, outcome := range open {
		outcome.Longer = longer.Outcomes[i]
	}
	return err
}
