package experiment

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/internal/train"
	"example.com/triadlab.git/triad/result"
)

// A stock is what an experiment's figures can be made of.
type stock struct {
	levels map[string]map[any]bool // the values that each setting takes
	// What some cell has: a number for the whole run, a curve, and the actions of its start state.
	ends, curves, actions []string
}

func (s *stock) addCell(env string, values map[string]any) {
	add := func(name string, value any) {
		if s.levels[name] == nil {
			s.levels[name] = map[any]bool{}
		}
		s.levels[name][value] = true
	}
	add(setting.Env, env)
	for name, value := range values {
		add(name, value)
	}
}

func union(list []string, more ...string) []string {
	for _, name := range more {
		if !slices.Contains(list, name) {
			list = append(list, name)
		}
	}
	return list
}

// Views checks the figures and tables that e asks for against the cells that are about to run.
// With allCurves they will keep the curve of every measure that has one.
func (e *Experiment) Views(cells []*Planned, allCurves bool) ([]result.View, error) {
	if len(e.requests) == 0 || len(cells) == 0 {
		return nil, nil
	}
	type kind struct {
		env     *Environment
		control bool
	}
	s, seen := stock{levels: map[string]map[any]bool{}}, map[kind]bool{}
	for _, p := range cells {
		s.addCell(p.Environment.Name, p.Values)
		if k := (kind{p.Environment, p.Settings.Control}); p.Skip == "" && !seen[k] {
			seen[k] = true
			c, err := p.Cell()
			if err != nil {
				return nil, err
			}
			ends, curves, actions := train.MeasuresOf(c, allCurves)
			s.ends, s.curves, s.actions = union(s.ends, ends...), union(s.curves, curves...), union(s.actions, actions...)
		}
	}
	return e.checkRequests(s)
}

// StoredViews checks the figures and tables that e asks for against rows that have been run.
func (e *Experiment) StoredViews(rows []*result.Row) ([]result.View, error) {
	s := stock{levels: map[string]map[any]bool{}}
	for _, row := range rows {
		s.addCell(row.Env, row.Settings)
		record := cmp.Or(row.Record, &result.Record{})
		for _, m := range result.Measures {
			if summary, _ := m.Of(row); summary.Median.Finite() || summary.Start.Finite() {
				s.ends = union(s.ends, m.Name)
			}
			if len(record.Curve.Of(m.Name).Median) > 0 {
				s.curves = union(s.curves, m.Name)
			}
		}
		if len(record.Runs) > 0 {
			s.ends = union(s.ends, result.MeanError)
		}
		if len(record.Curve.Weights) > 0 {
			s.curves = union(s.curves, result.Weights)
		}
		for _, share := range record.Curve.StartActions {
			s.curves, s.actions = union(s.curves, result.StartActions), union(s.actions, share.Action)
		}
	}
	return e.checkRequests(s)
}

func (e *Experiment) checkRequests(s stock) (views []result.View, err error) {
	var faults input.Faults
	for _, r := range e.requests {
		faults.Add(r.checkSettings(s))
		faults.Add(r.checkMeasures(s))
		faults.Add(r.checkAxes(s))
		views = append(views, r.View)
	}
	return views, faults.Err()
}

// list returns the items under a key, and none if it is not given.
func (r *request) list(key string) []*input.Value {
	if r.values[key] == nil {
		return nil
	}
	return r.values[key].List()
}

// settingNamed returns the setting that a key's value stands for.
func (s stock) settingNamed(key, typed string, at input.Place) (string, error) {
	if name, ok := input.Match(typed, slices.Sorted(maps.Keys(s.levels))); ok {
		return name, nil
	}
	var varied []string
	for _, name := range slices.Sorted(maps.Keys(s.levels)) {
		if len(s.levels[name]) > 1 {
			varied = append(varied, name)
		}
	}
	return "", at.Errorf("%s = %q: no cell of the experiment has such a setting; it varies %s", key, typed, cmp.Or(strings.Join(varied, ", "), "none"))
}

// checkSettings gives x, lines, panels and only the proper names of their settings.
func (r *request) checkSettings(s stock) error {
	var faults input.Faults
	placed := map[string]string{}
	names := func(key string) (names []string) {
		for _, item := range r.list(key) {
			typed, err := item.Text()
			if err != nil {
				faults.Add(input.Named(key, err))
				continue
			}
			if _, time := input.Match(typed, []string{"step", "steps", "episode", "episodes"}); time && key == "x" {
				continue
			}
			name, err := s.settingNamed(key, typed, item.Place)
			if err == nil && placed[name] != "" {
				err = item.Errorf("%s = %q: that setting is already in %s: give it one place", key, typed, placed[name])
			}
			faults.Add(err)
			if err == nil {
				names, placed[name] = append(names, name), key
			}
		}
		return names
	}
	if r.Table {
		r.Lines, r.Panels = names("rows"), names("columns")
	} else {
		r.X, r.Lines, r.Panels = cmp.Or(names("x")...), names("lines"), names("panels")
	}
	if x := r.values["x"]; len(r.list("x")) > 1 {
		faults.Add(x.Errorf("x = %s: an axis has one setting: put the others in lines or panels", x))
	}
	for level := range s.levels[r.X] {
		if _, numeric := level.(float64); !numeric {
			faults.Add(r.values["x"].Errorf(`x = %q: an axis needs numbers: write lines = %[1]q, with x = "step" or a setting such as "alpha"`, r.X))
		}
	}
	faults.Add(r.checkOnly(s))
	return faults.Err()
}

func (r *request) checkOnly(s stock) error {
	only := r.values["only"]
	if only == nil {
		return nil
	}
	table, ok := only.Data.(*input.Table)
	if !ok {
		return only.Errorf(`only = %s: name settings and the values to keep, as in only = { method = ["td", "tdc"] }`, only)
	}
	var faults input.Faults
	r.Only = map[string][]any{}
	for typed, values := range setting.Flatten(table) {
		name, err := s.settingNamed("only", typed, values.Place)
		if err == nil && len(values.List()) == 0 {
			err = values.Errorf("only.%s = %s: give at least one value", name, values)
		}
		if err != nil {
			faults.Add(err)
			continue
		}
		for _, item := range values.List() {
			level, err := levelOf(item, s.levels[name])
			faults.Add(input.Named("only."+name, err))
			r.Only[name] = append(r.Only[name], level)
		}
	}
	return faults.Err()
}

// levelOf returns the level that a value stands for. A number needs three figures, as tables print it.
func levelOf(v *input.Value, levels map[any]bool) (any, error) {
	text, _ := v.Text()
	on, errBool := v.Bool()
	number, errNumber := v.Number()
	var words []string
	var numbers []float64
	for level := range levels {
		switch level := level.(type) {
		case float64:
			numbers = append(numbers, level)
		case string:
			words = append(words, level)
		case bool:
			words = append(words, input.Of(level).TOML())
		}
	}
	slices.Sort(words)
	slices.Sort(numbers)
	if word, ok := input.Match(text, words); ok && levels[word] {
		return word, nil
	}
	if errBool == nil && levels[on] {
		return on, nil
	}
	if len(numbers) == 0 || errNumber != nil {
		return nil, v.Errorf("%s: no cell has that value; they have %s", v, cmp.Or(strings.Join(words, ", "), input.Of(numbers).String()))
	}
	nearest := slices.MinFunc(numbers, func(a, b float64) int { return cmp.Compare(math.Abs(a-number), math.Abs(b-number)) })
	if math.Abs(nearest-number) > 0.005*math.Abs(nearest) {
		return nil, v.Errorf("%s: no cell has that value; the nearest is %.3g", v, nearest)
	}
	return nearest, nil
}

// checkMeasures makes sure that the cells have what is to be shown.
func (r *request) checkMeasures(s stock) error {
	var faults input.Faults
	overTime := !r.Table && r.X == ""
	for _, item := range r.list("measure") {
		name, err := s.measureNamed(item, overTime)
		faults.Add(input.Named("measure", err))
		if err == nil {
			r.Measures = union(r.Measures, name)
		}
	}
	switch measure := r.values["measure"]; {
	case len(r.list("measure")) > 1 && !overTime:
		faults.Add(measure.Errorf("measure = %s: only a figure over the steps of training shows several: ask once for each", measure))
	case len(r.list("measure")) > 0:
	case overTime && len(s.curves) == 0:
		faults.Add(r.place.Errorf("these results hold no curves: name a folder that --out wrote"))
	case overTime || !slices.Contains(s.ends, result.MeanError):
		r.Measures = []string{"value_error"}
	default:
		r.Measures = []string{result.MeanError}
	}

	if by := r.values["best_by"]; by != nil {
		bySeed := slices.DeleteFunc(slices.Clone(s.ends), func(name string) bool { return !result.KeptByRun(name) })
		text, _ := by.Text()
		name, ok := input.Match(text, bySeed)
		if !ok {
			faults.Add(by.Errorf("best_by = %s: settings are chosen by a measure that is kept for each seed: %s", by, cmp.Or(strings.Join(bySeed, ", "), "there is none")))
		}
		r.BestBy = name
	}
	if action := r.values["action"]; action != nil && !faults.Any() {
		text, _ := action.Text()
		name, ok := input.Match(text, s.actions)
		r.Action = name
		switch {
		case !slices.Contains(r.Measures, result.StartActions):
			faults.Add(action.Errorf("action = %s: this goes with measure = %q", action, result.StartActions))
		case !ok:
			faults.Add(action.Unknown("action", text, s.actions))
		}
	}
	for _, name := range r.Measures {
		if r.Average == result.Mean && overTime && !train.HasMeanCurve(name) {
			faults.Add(r.values["average"].Errorf(`average = "mean": the curve of %s is not kept as a mean: leave average out`, name))
		}
	}
	return faults.Err()
}

func (s stock) measureNamed(v *input.Value, overTime bool) (string, error) {
	known := []string{result.MeanError, result.Weights, result.StartActions}
	for _, m := range result.Measures {
		known = append(known, m.Name)
	}
	text, _ := v.Text()
	name, ok := input.Match(strings.ReplaceAll(strings.TrimSpace(text), " ", "_"), known)
	have := s.ends
	if overTime {
		have = s.curves
	}
	choices := cmp.Or(strings.Join(have, ", "), "none")
	switch {
	case !ok:
		return "", v.Errorf("%s: there is no such measure; here there are %s", v, choices)
	case slices.Contains(have, name):
		return name, nil
	case overTime && slices.Contains(s.ends, name):
		return "", v.Errorf("%s: these cells keep no curve of it, only of %s; show it in a table, or with a setting as x", v, choices)
	case slices.Contains(s.curves, name):
		return "", v.Errorf(`%s: this is only a curve: show it in a figure with x = "step"`, v)
	}
	return "", v.Errorf("%s: no cell of the experiment has it; they have %s", v, choices)
}

// checkAxes refuses what a logarithmic axis cannot show, and panels too small to read.
func (r *request) checkAxes(s stock) error {
	var faults input.Faults
	for key, axis := range map[string]result.Axis{"x_range": r.XAxis, "y_range": r.YAxis} {
		if axis.Scale == result.Log && axis.Range != nil && axis.Range[0] <= 0 {
			faults.Add(r.values[key].Errorf("%s = %s: a logarithmic axis starts above 0", key, r.values[key]))
		}
	}
	for _, name := range r.Measures {
		if r.YAxis.Scale == result.Log && result.UnitOf(name) != result.Size {
			faults.Add(r.values["scale"].Errorf(`scale = "log": %s may be zero or negative: write "linear"`, name))
		}
	}
	for level := range s.levels[r.X] {
		kept := r.Only[r.X] == nil || slices.Contains(r.Only[r.X], level)
		if x, numeric := level.(float64); numeric && x <= 0 && kept && r.XAxis.Scale == result.Log {
			faults.Add(r.values["x_scale"].Errorf(`x_scale = "log": %s is not always above 0: write "linear", or pick its values with only`, r.X))
		}
	}
	if r.Width > 0 && r.Width < 1.25*inch*float64(r.Columns) {
		faults.Add(r.values["columns"].Errorf("columns = %d: a panel needs 1.25in, so this width holds %d", r.Columns, int(r.Width/(1.25*inch))))
	}
	return faults.Err()
}
