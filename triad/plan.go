package triad

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/note"
	"example.com/triadlab.git/triad/internal/plan"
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
	*plan.Entry
	index      int
	experiment string
	points     int // of its curve that are kept; 0 for all
}

// NewPlan opens the experiments' environments and checks every cell. Its error lists the faults.
// A cell that its method cannot run is no fault, unless there is no other.
func NewPlan(experiments ...Experiment) (*Plan, error) {
	var faults input.Faults
	var budget plan.Budget
	experiments = slices.Clone(experiments)
	requests, worlds := make([]*plan.Request, len(experiments)), make([][]*plan.World, len(experiments))
	for i := range experiments {
		var err error
		if experiments[i].Name == "" {
			experiments[i].Name = fmt.Sprintf("experiment-%d", i+1)
		}
		if requests[i], worlds[i], err = experiments[i].open(); !faults.Add(err) && faults.Add(budget.Count(requests[i], worlds[i])) {
			break
		}
	}
	if faults.Add(checkNames(experiments)); faults.Any() {
		return nil, faults.Err()
	}
	p := &Plan{outline: result.Set{Version: result.Version}}
	for i := range experiments {
		var entries []*plan.Entry
		for _, w := range worlds[i] {
			more, err := budget.Expand(requests[i], w)
			faults.Add(err)
			entries = append(entries, more...)
		}
		p.add(&experiments[i], worlds[i], entries)
	}
	if faults.Any() {
		return nil, faults.Err()
	}
	p.dropRepeats()
	return p, p.checkRunnable()
}

// open reads e's settings, in place, and opens its environments.
func (e *Experiment) open() (*plan.Request, []*plan.World, error) {
	checked, err := e.checked()
	if err != nil {
		return nil, nil, err
	}
	*e = *checked
	r := &plan.Request{Name: e.Name, Place: e.place, MDPs: e.MDPs, Choices: setting.Choices{}}
	for name, read := range e.written {
		r.Choices[name] = read.choice
	}
	worlds, err := r.Worlds()
	return r, worlds, err
}

func init() {
	plan.Open = func(experiment any) (*plan.Request, []*plan.World, error) {
		e := experiment.(Experiment)
		return e.open()
	}
}

// Environment returns the experiment's one environment, with its parameters and gamma applied.
func (e Experiment) Environment() (*envs.MDP, error) {
	_, worlds, err := e.open()
	if err != nil {
		return nil, err
	}
	gammas := worlds[0].Choices["gamma"].Values
	if len(worlds) > 1 || len(gammas) > 1 {
		return nil, input.Errorf("this needs one environment: give env, gamma and each parameter a single value")
	}
	return worlds[0].MDP.WithGamma(gammas[0].(float64)), nil
}

func (p *Plan) add(e *Experiment, worlds []*plan.World, entries []*plan.Entry) {
	used, predicted := map[string]bool{}, map[*plan.World]bool{}
	for _, entry := range entries {
		if entry.Task != nil && !entry.Task.Control && !predicted[entry.World] {
			predicted[entry.World], p.notes = true, append(p.notes, entry.Task.MDP.TargetNotes()...)
		}
		p.cells = append(p.cells, planned{entry, len(p.cells), e.Name, curvePoints(len(entries))})
		for name := range entry.Settings {
			used[name] = true
		}
	}
	swept := map[string]bool{}
	for _, w := range worlds {
		p.outline.Environments = append(p.outline.Environments, w.Record)
		p.notes = append(p.notes, w.MDP.Notes...)
		for name, choice := range w.Choices {
			if len(choice.Values) > 1 && used[name] && !slices.Contains(setting.Switches, name) {
				swept[name] = true
			}
		}
	}
	for _, name := range e.names() {
		if !used[name] && name != setting.Env && !strings.HasPrefix(name, setting.Params) {
			p.notes = append(p.notes, note.New(result.UnusedSetting, note.Values{"experiment": input.Printable(e.Name), "setting": name}))
		}
	}
	p.outline.Experiments = append(p.outline.Experiments, result.Experiment{
		Name: e.Name, Description: e.Description, Swept: inOrder(maps.Keys(swept)), Cells: len(entries), Source: e.source(),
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
	for _, c := range p.cells {
		if c.Holder != nil && !repeated(c.Holder) {
			for _, text := range c.Holder.Notes() {
				p.notes = append(p.notes, note.Quote(text))
			}
		}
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
	return p.cells[0].World.Choices["method"].Place.Errorf("no cell can run: %s", reason)
}

// Size returns the number of cells, and of the updates that they make if no run stops early.
func (p *Plan) Size() (cells int, updates float64) {
	for _, c := range p.cells {
		updates += c.updates()
	}
	return len(p.cells), updates
}

func (c planned) updates() float64 {
	if c.Skip != "" {
		return 0
	}
	return float64(c.Runs()) * c.Settings.Number("steps")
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
