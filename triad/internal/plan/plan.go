// Package plan multiplies experiments out into cells, and finds every fault in them before
// anything is trained.
package plan

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/note"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/result"
)

// MaxRuns bounds the runs of all cells together, since each leaves a record.
const MaxRuns = 50_000_000

// A Request is an experiment whose settings have been read.
type Request struct {
	Name    string
	Place   input.Place
	Choices setting.Choices
	MDPs    []*envs.MDP
}

// An Entry is a planned cell.
type Entry struct {
	// Cell lacks its Task if that was too large to keep, and its Holder if that cannot be built.
	// Ready returns it whole.
	cell.Cell
	ID    string
	World *World
	Skip  string // why the cell cannot run, if it cannot
	Notes []result.Note
}

// Ready returns the cell with its Task.
func (e *Entry) Ready() (*cell.Cell, error) {
	c := e.Cell
	var err error
	if c.Task == nil {
		c.Task, err = cell.NewTask(e.World.MDP, cell.QuestionOf(c.Settings))
	}
	return &c, err
}

// A Budget is what has been planned so far, over all experiments.
type Budget struct{ cells, runs, kept int }

// maxKept bounds the bytes of the Tasks that a plan holds on to. The others are solved again.
const maxKept = 32 << 20

// Count adds the cells of a Request's worlds to the Budget, and refuses too many at once.
func (b *Budget) Count(r *Request, worlds []*World) error {
	for _, w := range worlds {
		for v := range w.Choices.Cells() {
			switch b.cells, b.runs = b.cells+1, b.runs+v.Int("seeds"); {
			case b.cells > setting.MaxCells:
				return r.Place.Errorf("experiment %q: the settings multiply out to more than the limit of %d cells: shorten a list or a range", r.Name, setting.MaxCells)
			case b.runs > MaxRuns:
				return r.Place.Errorf("experiment %q: cells × seeds is above the limit of %d runs: use fewer of either", r.Name, MaxRuns)
			}
		}
	}
	return nil
}

// Expand returns the cells of a Request in one of its worlds.
func (b *Budget) Expand(r *Request, w *World) ([]*Entry, error) {
	w.record()
	x := &expansion{
		Budget: b, request: r, world: w, seen: map[string]bool{},
		tasks: map[cell.Question]*cell.Task{}, holders: map[holderKey]builtHolder{},
		changed: w.Choices.Changed("n", "lambda", "ridge", "optimizer", "replay", "target_period", "polyak", "double"),
		slug:    strings.Trim(unsafeInID.ReplaceAllString(strings.ToLower(fmt.Sprintf("%.32s", w.Name)), "-"), "-"),
	}
	var entries []*Entry
	for v := range w.Choices.Cells() {
		e, err := x.entry(maps.Clone(v))
		if err != nil {
			return nil, err
		}
		if !x.seen[e.ID] {
			x.seen[e.ID], entries = true, append(entries, e)
		}
	}
	return entries, nil
}

var unsafeInID = regexp.MustCompile(`[^a-z0-9]+`)

// An expansion holds what the cells of one world share.
type expansion struct {
	*Budget
	request *Request
	world   *World
	slug    string
	changed []string // the settings of rules that are not at their defaults
	seen    map[string]bool

	tasks   map[cell.Question]*cell.Task
	latest  *cell.Task
	holders map[holderKey]builtHolder
}

type holderKey struct {
	control                          bool
	name, hidden, activation, engine string
}

type builtHolder struct {
	holder *cell.Holder
	err    error
}

func (x *expansion) entry(v setting.Values) (*Entry, error) {
	task, kept, err := x.task(cell.QuestionOf(v))
	if err != nil {
		return nil, x.locate(err)
	}
	if _, used := v["returns"]; used && task.Independent {
		v["returns"] = setting.Rollout // there is no trajectory to take returns from
	}
	for name, value := range x.world.MDP.Params {
		v[setting.Params+name] = value
	}
	e := &Entry{Cell: cell.Cell{Settings: v, Task: task}, World: x.world, Notes: x.notes(v, task)}
	switch e.Holder, err = x.holder(v); {
	case input.IsError(err):
		e.Holder, e.Skip = nil, err.Error()
	case err != nil:
		return nil, err
	default:
		e.Skip = e.Obstacle()
	}
	if !kept {
		e.Task = nil
	}
	switches := ""
	for _, name := range setting.Switches {
		switches += map[bool]string{false: "0", true: "1"}[v.Bool(name)]
	}
	e.ID = strings.TrimPrefix(x.slug+"-"+switches+"-"+digest(x.request.Name, x.world.Record.Key, v.Key()), "-")
	return e, nil
}

// locate gives a Task's fault the place of gamma, or else of env, if it has none.
func (x *expansion) locate(err error) error {
	bad, ok := errors.AsType[*input.Error](err)
	if !ok || bad.File != "" {
		return err
	}
	at := x.world.Choices["gamma"].Place
	if at.File == "" {
		at = x.world.Choices[setting.Env].Place
	}
	return at.Errorf("%s (environment %s)", bad.Message, x.world.Name)
}

func (x *expansion) task(q cell.Question) (task *cell.Task, kept bool, err error) {
	if task = x.tasks[q]; task != nil {
		return task, true, nil
	}
	if x.latest == nil || x.latest.Question != q {
		if task, err = cell.NewTaskAfter(x.latest, x.world.MDP, q); err != nil {
			return nil, false, err
		}
		x.latest = task
	}
	if size := 1000 + 40*len(x.world.MDP.Pairs); x.kept+size <= maxKept {
		x.tasks[q], x.kept, kept = x.latest, x.kept+size, true
	}
	return x.latest, kept, nil
}

func (x *expansion) holder(v setting.Values) (*cell.Holder, error) {
	key := holderKey{v.Control(), v.Text("approximator"), v.Text("hidden"), v.Text("activation"), v.Text("engine")}
	built, ok := x.holders[key]
	if !ok {
		built.holder, built.err = cell.NewApproximator(x.world.MDP, v)
		x.holders[key] = built
	}
	if built.err != nil {
		return nil, built.err
	}
	return built.holder.For(v)
}

// notes says where a cell is not quite what its settings suggest.
func (x *expansion) notes(v setting.Values, t *cell.Task) []result.Note {
	notes := []result.Note{}
	for _, name := range x.changed {
		switch _, used := v[name]; {
		case used:
		case name == "replay" && !t.OffPolicy:
			notes = append(notes, result.Note{Kind: result.OnPolicyIgnoresReplay})
		case name == "replay" && v.Expected():
			notes = append(notes, result.Note{Kind: result.ExpectedIgnoresReplay})
		case v.Bool("bootstrapping"):
			notes = append(notes, note.New(result.IgnoredSetting, note.Values{"method": v.Text("method"), "setting": name}))
		}
	}
	switch {
	case !t.OffPolicy:
	case !t.Control && !t.Independent && slices.Equal(t.Target, t.Acting):
		notes = append(notes, result.Note{Kind: result.BehaviorIsTarget})
	case t.Control && v.Int("n") > 1:
		notes = append(notes, result.Note{Kind: result.UncorrectedNStep})
	case t.Control && t.Explore(t.Epsilon) == 1 && slices.Contains(t.Explorer, 0):
		notes = append(notes, result.Note{Kind: result.UntakenActions})
	}
	return notes
}
