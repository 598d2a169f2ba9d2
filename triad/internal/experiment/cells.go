package experiment

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/result"
)

// MaxRuns bounds the runs of all cells together, since each leaves a record.
const MaxRuns = 50_000_000

// A Planned is a cell that has been checked, and is waiting to run.
type Planned struct {
	ID          string
	Environment *Environment
	Settings    setting.Settings
	Values      map[string]any // the Settings as users write them
	Notes       []result.Note

	// Skip says why the cell cannot run, if it cannot. Its Approximator may then be nil.
	Skip         string
	Approximator *cell.Approximator

	task *cell.Task // nil if it was too large to keep
}

// Cell returns the cell, with its exact values.
func (p *Planned) Cell() (c *cell.Cell, err error) {
	c = &cell.Cell{Settings: p.Settings, Task: p.task, Approximator: p.Approximator}
	if c.Task == nil {
		c.Task, err = cell.NewTask(p.Environment.MDP, cell.TaskSpecOf(&p.Settings))
	}
	return c, err
}

// A Budget is what has been planned so far, over all experiments.
type Budget struct{ cells, runs, kept int }

// maxKept bounds the bytes of the Tasks that a plan holds on to. The others are solved again.
const maxKept = 32 << 20

// Count adds the cells of an experiment to the Budget, and refuses too many at once.
func (b *Budget) Count(o *Opened) error {
	for _, env := range o.Environments {
		for s := range o.Specs.Cells(env.Choices) {
			b.cells, b.runs = b.cells+1, b.runs+s.Seeds
			switch {
			case b.cells > setting.MaxCells:
				return o.place.Errorf("experiment %q: the settings multiply out to more than the limit of %d cells: shorten a list or a range", o.Name, setting.MaxCells)
			case b.runs > MaxRuns:
				return o.place.Errorf("experiment %q: cells × seeds is above the limit of %d runs: use fewer of either", o.Name, MaxRuns)
			}
		}
	}
	return nil
}

// Expand returns the cells of an experiment in one of its environments.
func (b *Budget) Expand(o *Opened, env *Environment) ([]*Planned, error) {
	env.record()
	x := &expansion{
		Budget: b, experiment: o, env: env, changed: o.Specs.Changed(env.Choices),
		tasks: map[cell.TaskSpec]*cell.Task{}, approximators: map[string]built{}, logs: map[string]*setting.Log{},
		slug: strings.Trim(unsafeInID.ReplaceAllString(strings.ToLower(fmt.Sprintf("%.32s", env.Name)), "-"), "-"),
	}
	var cells []*Planned
	seen := map[string]bool{}
	for s := range o.Specs.Cells(env.Choices) {
		p, err := x.plan(s)
		if err != nil {
			return nil, err
		}
		if !seen[p.ID] {
			seen[p.ID], cells = true, append(cells, p)
		}
	}
	return cells, nil
}

var unsafeInID = regexp.MustCompile(`[^a-z0-9]+`)

// An expansion holds what the cells of one environment share.
type expansion struct {
	*Budget
	experiment *Opened
	slug       string
	env        *Environment
	changed    setting.Specs // the settings that are not at their defaults
	predicts   bool          // some cell so far is of prediction

	tasks         map[cell.TaskSpec]*cell.Task
	latest        *cell.Task
	approximators map[string]built
	logs          map[string]*setting.Log // by path
}

type built struct {
	approximator *cell.Approximator
	err          error
}

// plan checks one cell.
func (x *expansion) plan(s setting.Settings) (*Planned, error) {
	if err := x.readLog(&s); err != nil {
		return nil, err
	}
	task, kept, err := x.task(cell.TaskSpecOf(&s))
	if err != nil {
		return nil, x.locate(err)
	}
	if !s.Control && !x.predicts {
		x.predicts, x.env.TargetNotes = true, task.MDP.TargetNotes()
	}
	s.Params = x.env.MDP.Params
	if s.WeighsReturns() && task.Independent {
		s.Rollout = true // there is no trajectory to take returns from
	}
	if s.Episodes > 0 {
		s.Steps = int(min(math.Ceil(float64(s.Episodes)*task.EpisodeLength()), 2*setting.MaxSteps))
	}
	p := &Planned{Environment: x.env, Settings: s, Values: s.Values(), Notes: notesOn(&s, task, x.changed)}
	contents := x.experiment.definition(s.Method.Name)
	if s.Log != nil {
		contents += s.Log.Digest
	}
	p.ID = x.id(p.Values, contents)
	if kept {
		p.task = task
	}

	approximator, err := x.approximator(&s)
	switch {
	case input.IsError(err):
		p.Skip = err.Error()
	case err != nil:
		return nil, err
	default:
		c := cell.Cell{Settings: s, Task: task, Approximator: approximator}
		p.Approximator, p.Skip = approximator, c.Obstacle()
	}
	return p, nil
}

// readLog gives s the steps of its dataset's file, if it has one. Each file is read once.
func (x *expansion) readLog(s *setting.Settings) error {
	if s.DatasetFile == "" {
		return nil
	}
	if x.logs[s.DatasetFile] == nil {
		at := x.env.Choices["dataset"].Place
		steps, err := envs.ReadLog(input.Resolve(s.DatasetFile, folder(at)), x.env.MDP)
		if bad, ok := errors.AsType[*input.Error](err); ok && bad.Line == 0 {
			return at.Errorf("dataset: %s", bad)
		} else if err != nil {
			return err
		}
		x.logs[s.DatasetFile] = &setting.Log{Steps: steps, Digest: digest(fmt.Sprint(steps))}
	}
	s.Log = x.logs[s.DatasetFile]
	return nil
}

// id returns a name such as baird-111-4c182ee611ac4312: the environment, the switches, and a
// digest of all that decides the cell, with the contents of a typed method and of a log.
func (x *expansion) id(values map[string]any, contents string) string {
	switches, settings := "", make([]byte, 0, 512)
	for _, name := range setting.Switches {
		digit := "0"
		if values[name] == true {
			digit = "1"
		}
		switches += digit
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		settings = setting.AppendValue(append(settings, name...), values[name])
	}
	return strings.TrimPrefix(x.slug+"-"+switches+"-"+digest(x.experiment.Name, x.env.Record.Key, string(settings)+contents), "-")
}

// locate gives a Task's fault the place of gamma, or else of env, if it has none.
func (x *expansion) locate(err error) error {
	bad, ok := errors.AsType[*input.Error](err)
	if !ok || bad.File != "" {
		return err
	}
	at := x.env.Choices["gamma"].Place
	if at.File == "" {
		at = x.env.Choices[setting.Env].Place
	}
	return at.Errorf("%s (environment %s)", bad.Message, x.env.Name)
}

// task solves each Task once, and keeps it while the Budget lasts.
func (x *expansion) task(spec cell.TaskSpec) (task *cell.Task, kept bool, err error) {
	if known := x.tasks[spec]; known != nil {
		return known, true, nil
	}
	if x.latest == nil || x.latest.TaskSpec != spec {
		if task, err = cell.NewTaskAfter(x.latest, x.env.MDP, spec); err != nil {
			return nil, false, err
		}
		x.latest = task
	}
	size := 1000 + 40*len(x.env.MDP.Pairs)
	if d := x.latest.Dataset; d != nil {
		size += 64*len(d.Steps) + 32*x.latest.Outcomes()
	}
	if x.kept+size <= maxKept {
		x.tasks[spec], x.kept, kept = x.latest, x.kept+size, true
	}
	return x.latest, kept, nil
}

// approximator builds each approximator once.
func (x *expansion) approximator(s *setting.Settings) (*cell.Approximator, error) {
	key := fmt.Sprintf("%t %q %#v", s.Control, s.Approximator, s.Options)
	b, known := x.approximators[key]
	if !known {
		b.approximator, b.err = cell.NewApproximator(x.env.MDP, s.Control, s.Approximator, s.Options)
		x.approximators[key] = b
	}
	if b.err != nil {
		return nil, b.err
	}
	return b.approximator.For(s)
}
