package triad

import (
	"context"
	"errors"
	"runtime"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad/internal/train"
	"example.com/triadlab.git/triad/result"
)

// A Cell is one cell of a Plan, for a program that runs them one at a time.
type Cell struct{ planned planned }

// Cells returns the cells in the order of the results.
func (p *Plan) Cells() []Cell {
	cells := make([]Cell, len(p.cells))
	for i, c := range p.cells {
		cells[i] = Cell{c}
	}
	return cells
}

// Key is equal for cells that give equal rows. It is the key that a Store is given.
func (c Cell) Key() string { return c.planned.key() }

// Row returns the cell's names and settings, without results.
func (c Cell) Row() result.Row { return c.planned.newRow() }

// Size returns the number of its weights, and of the updates that it makes if no run stops early.
func (c Cell) Size() (weights int, updates float64) {
	if c.planned.Skip != "" {
		return 0, 0
	}
	return c.planned.Approximator.Size(), c.planned.updates()
}

// Run trains the cell on every processor, and returns the row that its Plan would give. If watch is
// not nil, the goroutines that train call it as they go.
func (c Cell) Run(ctx context.Context, watch func(Checkpoint)) (result.Row, error) {
	s := &session{Options: Options{Workers: runtime.GOMAXPROCS(0)}, rows: make([]result.Row, c.planned.index+1), watch: watch}
	if err := s.work(ctx, []planned{c.planned}); err != nil {
		return result.Row{}, err
	}
	return s.rows[c.planned.index], nil
}

// Follow starts one of the cell's runs, which count from 0, to be made a step at a time.
func (c Cell) Follow(run int) (*Follower, error) {
	if c.planned.Skip != "" {
		return nil, input.Errorf("this cell cannot run: %s", c.planned.Skip)
	}
	solved, err := c.planned.Cell()
	if err != nil {
		return nil, err
	}
	f, err := train.Follow(solved, run)
	return f, asInput(err)
}

// asInput reports a rule that cannot run its cell as a fault in the input.
func asInput(err error) error {
	if unable, ok := errors.AsType[train.Unable](err); ok {
		return input.Errorf("%v", unable)
	}
	return err
}

// A Checkpoint is the value error of one run at one time. Its fields are
//
//	Run, Runs    int // its number from 0, and how many there are
//	Time, Length int // in steps, or in episodes if the cell counts those
//	ValueError   float64
type Checkpoint = train.Checkpoint

// A Follower makes one run a step at a time. Next makes an Update and Skip many, while Running;
// Read gives the weights and the values.
type Follower = train.Follower

// An Update is one step of a run: its transition, and the numbers from before it.
type Update = train.Update
