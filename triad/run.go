package triad

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/interrupt"
	"example.com/triadlab.git/triad/internal/judge"
	"example.com/triadlab.git/triad/internal/parallel"
	"example.com/triadlab.git/triad/result"
)

// Options say how to run a Plan. None of them changes a cell's results.
type Options struct {
	// Workers is the number of goroutines that train; one for each processor if 0.
	Workers int
	// Shard, from 1 to Shards, picks one of that many even shares of the cells. All run if Shards is 0.
	Shard, Shards int
	// Store, if set, is asked for each cell before it is trained, and given each as it finishes.
	Store Store
	// NoFigures leaves out of each Record the curves that only figures show: all but that of the
	// value error. It has no effect with a Store.
	NoFigures bool
	// Progress, if set, is told now and then how many of the updates have been made.
	Progress func(done, total float64)
}

// A Store keeps finished cells. Several goroutines call it at once. A key covers everything
// that decides a row, but for the program itself.
type Store interface {
	Load(key string) (result.Row, bool)
	Save(key string, row result.Row) error
}

// Run plans experiments and runs them on every processor.
func Run(ctx context.Context, experiments ...Experiment) (*result.Set, error) {
	var p *Plan
	err := interrupt.Do(ctx, 0, func() (err error) {
		p, err = NewPlan(experiments...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return p.Run(ctx, Options{})
}

// A session is one run of a Plan.
type session struct {
	Options
	rows      []result.Row // by the cells' index
	forecasts *forecasts
	updates   atomic.Int64
	watch     func(Checkpoint)

	saving sync.RWMutex
	over   bool // Run has returned, so a worker that it left behind must not use the Store
}

// Run trains the cells and returns a row for each. Divergence is a result, not an error.
// The rows share their Settings with the Plan, so change neither. If ctx ends, Run returns within
// a second; a long computation may then finish in the background, and is discarded.
func (p *Plan) Run(ctx context.Context, o Options) (*result.Set, error) {
	if o.Shards != 0 && (o.Shard < 1 || o.Shard > o.Shards) {
		return nil, input.Errorf("shard %d/%d: shards count from 1 up to their number", o.Shard, o.Shards)
	}
	s := &session{Options: o, rows: make([]result.Row, len(p.cells))}
	if s.Workers <= 0 {
		s.Workers = runtime.GOMAXPROCS(0)
	}
	var pending []planned
	for _, c := range p.shard(o.Shard, o.Shards) {
		if !s.load(c) {
			pending = append(pending, c)
		}
	}
	err := s.work(ctx, pending)
	s.saving.Lock()
	s.over = true
	s.saving.Unlock()
	if err != nil {
		return nil, err
	}
	set := p.Outline()
	set.Results = slices.DeleteFunc(s.rows, func(row result.Row) bool { return row.ID == "" })
	if len(set.Results) == len(p.cells) && !slices.ContainsFunc(set.Results, func(row result.Row) bool { return row.Verdict != result.Skipped }) {
		return nil, p.noneCanRun(set.Results[0].Notes[0].Text) // some cells are found unable to run only once they have started
	}
	return set, nil
}

func (c planned) key() string { return fmt.Sprintf("%s/%d%v", c.ID, c.points, c.Notes) }

func (s *session) load(c planned) bool {
	if s.Store == nil {
		return false
	}
	row, ok := s.Store.Load(c.key())
	ok = ok && row.Record != nil
	if ok {
		record := *row.Record
		record.Index, row.Record = c.index, &record
		s.rows[c.index] = row
	}
	return ok
}

func (s *session) save(c planned, row result.Row) error {
	s.saving.RLock()
	defer s.saving.RUnlock()
	s.rows[c.index] = row
	if s.Store == nil || s.over {
		return nil
	}
	return s.Store.Save(c.key(), row)
}

// newRow names a cell, and leaves its results open.
func (c planned) newRow() result.Row {
	v := &c.Settings
	return result.Row{
		ID: c.ID, Experiment: c.experiment, Env: c.Environment.Name, Rule: v.Rule(),
		Approximation: v.Approximation, Bootstrapping: v.Bootstrapping, OffPolicy: v.OffPolicy,
		Settings: c.Values, Notes: slices.Clone(c.Notes),
		Record: &result.Record{Index: c.index, Environment: c.Environment.Record.Key, Equation: v.Method.EquationUnder(v.Config)},
	}
}

func (s *session) skip(c planned, reason string) error {
	row := c.newRow()
	judge.Skip(&row, reason)
	return s.save(c, row)
}

// work trains the cells on all workers. Jobs start in order, so few are in memory at once.
func (s *session) work(ctx context.Context, cells []planned) error {
	total := 0.0
	for _, c := range cells {
		total += c.updates()
		if c.Skip != "" {
			if err := s.skip(c, c.Skip); err != nil {
				return err
			}
		}
	}
	defer s.report(total)()
	s.forecasts = newForecasts(cells)
	type chunk struct {
		job   *job
		first int
	}
	var chunks []chunk
	for _, j := range s.jobs(cells) {
		for first := 0; first < j.runs; first += j.chunk {
			chunks = append(chunks, chunk{j, first})
		}
	}
	return parallel.For(ctx, s.Workers, len(chunks), func(ctx context.Context, i int) error {
		return chunks[i].job.train(ctx, chunks[i].first)
	})
}

// report tells Progress of the updates, until the returned function is called.
func (s *session) report(total float64) (stop func()) {
	if s.Progress == nil {
		return func() {}
	}
	done := make(chan struct{})
	go func() {
		for ticks := time.Tick(100 * time.Millisecond); ; {
			select {
			case <-ticks:
				s.Progress(float64(s.updates.Load()), total)
			case <-done:
				return
			}
		}
	}()
	return func() {
		done <- struct{}{}
		s.Progress(float64(s.updates.Load()), total)
	}
}
