package triad

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/note"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/experiment"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/result"
)

// A Plan is experiments multiplied out into cells, checked and ready to run.
type Plan struct {
	outline result.Set
	cells   []planned
	notes   []result.Note
}

// A planned cell knows its place among the results.
type planned struct {
	*experiment.Planned
	index      int
	experiment string
	points     int // of its curve that are kept; 0 for all
}

// NewPlan opens the experiments' environments and checks every cell. Its error lists the faults.
// A cell that its method cannot run is no fault, unless there is no other.
func NewPlan(experiments ...Experiment) (*Plan, error) {
	var faults input.Faults
	var budget experiment.Budget
	var opened []*experiment.Opened
	experiments = slices.Clone(experiments)
	for i := range experiments {
		experiments[i].Name = cmp.Or(experiments[i].Name, fmt.Sprintf("experiment-%d", i+1))
		o, err := experiment.Open(experiments[i])
		if err != nil {
			faults.Add(err)
			continue
		}
		opened = append(opened, o)
		if err := budget.Count(o); err != nil {
			faults.Add(err)
			break
		}
	}
	faults.Add(experiment.CheckNames(experiments))
	if faults.Any() {
		return nil, faults.Err()
	}

	p := &Plan{outline: result.Set{Version: result.Version}}
	for _, o := range opened {
		var cells []*experiment.Planned
		for _, env := range o.Environments {
			more, err := budget.Expand(o, env)
			faults.Add(err)
			cells = append(cells, more...)
		}
		views, err := o.Views(cells, curvePoints(len(cells)) == 0)
		faults.Add(err)
		p.add(o, cells, views)
	}
	if faults.Any() {
		return nil, faults.Err()
	}
	p.dropRepeats()
	return p, p.checkRunnable()
}

func (p *Plan) add(o *experiment.Opened, cells []*experiment.Planned, views []result.View) {
	used, seen := map[string]bool{}, map[*cell.Approximator]bool{nil: true}
	for _, c := range cells {
		p.cells = append(p.cells, planned{c, len(p.cells), o.Name, curvePoints(len(cells))})
		for name := range c.Values {
			used[name] = true
		}
		if !seen[c.Approximator] {
			seen[c.Approximator] = true
			if err := c.Approximator.NotCompiled(); err != nil {
				p.notes = append(p.notes, note.New(result.RunsOnTape, note.Values{"approximator": c.Settings.Approximator, "reason": err.Error()}))
			}
		}
	}
	swept := map[string]bool{}
	for _, env := range o.Environments {
		p.outline.Environments = append(p.outline.Environments, env.Record)
		p.notes = append(append(p.notes, env.TargetNotes...), env.MDP.Notes...)
		for name, choice := range env.Choices {
			if len(choice.Values) > 1 && used[name] && !slices.Contains(setting.Switches, name) {
				swept[name] = true
			}
		}
	}
	for _, spec := range o.Specs {
		if _, given := o.Choices[spec.Name]; given && !used[spec.Name] {
			p.notes = append(p.notes, note.New(result.UnusedSetting, note.Values{"experiment": input.Printable(o.Name), "setting": spec.Name}))
		}
	}
	p.outline.Experiments = append(p.outline.Experiments, result.Experiment{
		Name: o.Name, Description: o.Description, Swept: o.InOrder(maps.Keys(swept)), Cells: len(cells), Source: o.Source(), Views: views,
		ByEnv: experiment.CellsByEnv(cells), Inputs: o.Inputs(),
	})
}

// curvePoints thins the curves of a sweep, whose figures show only how each cell ended.
func curvePoints(cells int) int {
	switch {
	case cells <= 500:
		return 0
	case cells <= 10_000:
		return 21
	}
	return 3
}

// dropRepeats keeps each environment and each note once.
func (p *Plan) dropRepeats() {
	seen := map[any]bool{}
	repeated := func(key any) bool {
		defer func() { seen[key] = true }()
		return seen[key]
	}
	p.notes = slices.DeleteFunc(p.notes, func(n result.Note) bool { return repeated(fmt.Sprint(n)) })
	p.outline.Environments = slices.DeleteFunc(p.outline.Environments, func(e result.Environment) bool { return repeated(e.Key) })
}

func (p *Plan) checkRunnable() error {
	if len(p.cells) == 0 {
		return input.Errorf("there is no experiment to run")
	}
	if slices.ContainsFunc(p.cells, func(c planned) bool { return c.Skip == "" }) {
		return nil
	}
	return p.noneCanRun(p.cells[0].Skip)
}

func (p *Plan) noneCanRun(reason string) error {
	return p.cells[0].Environment.Choices["method"].Place.Errorf("no cell can run: %s", reason)
}

// Size returns the number of cells, and of the updates that they make if no run stops early.
func (p *Plan) Size() (cells int, updates float64) {
	for _, c := range p.cells {
		updates += c.updates()
	}
	return len(p.cells), updates
}

func (c planned) runs() int { return c.Approximator.Runs(&c.Settings) }

func (c planned) updates() float64 {
	if c.Skip != "" {
		return 0
	}
	return float64(c.runs()) * float64(c.Settings.Steps)
}

// Notes returns what the user should know of how the input was read.
func (p *Plan) Notes() []result.Note { return slices.Clone(p.notes) }

// IDs returns the id of every cell, in the order of the results.
func (p *Plan) IDs() []string {
	ids := make([]string, len(p.cells))
	for i, c := range p.cells {
		ids[i] = c.ID
	}
	return ids
}

// Outline returns the results' experiments and environments, without any row.
func (p *Plan) Outline() *result.Set {
	outline := p.outline
	outline.Results = []result.Row{}
	return &outline
}
