package engine

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/learn"
	"example.com/triadlab.git/triad/result"
)

const (
	firstEnv        = "baird"
	environmentFile = "environment.toml" // the one file that the engine can read
	typedRule       = "my-rule"
	ruleKeys        = ruleKey + " " + ownKey + " " + typedRule + ".*" // of a link, that belong to it
	paramsKey       = "params."
)

// Unless a link says otherwise, runs are fewer and shorter than on the command line, to answer at once.
const usualSeeds, usualSteps = 5, 10_000

// A setup is a link made into the eight cells of an experiment.
type setup struct {
	link
	experiment triad.Experiment
	sets       []string // what the experiment was given, as --set takes it
	mdp        *envs.MDP
	file       string // the environment's text, unless it is a built-in as it stands

	plan   *triad.Plan
	cells  [8]triad.Cell
	rows   [8]result.Row // without a verdict until they are trained
	chosen int
}

func open(l link) (s *setup, err error) {
	s = &setup{link: l}
	if s.chosen, err = l.chosen(); err != nil {
		return nil, err
	}
	for _, stage := range []func() error{s.takeRule, s.takeSettings, s.openEnvironment, s.planCells} {
		if err := stage(); err != nil {
			return nil, s.located(err)
		}
	}
	return s, nil
}

// located takes from faults the lines of a text that edits made, as the page shows another.
func (s *setup) located(err error) error {
	if s.file == s.link[textKey] {
		return err
	}
	var list []error
	for _, f := range faults(err) {
		if f.Key == textKey {
			f.Key, f.Line = "", 0
		}
		list = append(list, f)
	}
	return errors.Join(list...)
}

func (s *setup) row() *result.Row { return &s.rows[s.chosen] }

// fullest returns the cell with every switch on, which has every choice of method and approximator.
func (s *setup) fullest() *result.Row { return &s.rows[study.FullTriad] }

func (s *setup) takeRule() error {
	if !s.has(ruleKey) {
		return nil
	}
	own, err := parseOwn(s.link[ownKey])
	if err != nil {
		return err
	}
	_, err = learn.Define(typedRule, "", own, s.link[ruleKey])
	if slip, ok := errors.AsType[*learn.EquationError](err); ok {
		return Fault{Key: ruleKey, Line: slip.Line, Message: slip.Message}
	}
	s.experiment.Methods = []triad.Method{{Name: typedRule, Settings: own, Update: s.link[ruleKey]}}
	return err
}

func (s *setup) set(key, value string) error {
	s.sets = append(s.sets, key+"="+value)
	var located []error
	for _, f := range faults(s.experiment.Set(key + "=" + value)) {
		f.Key = key
		located = append(located, f)
	}
	return errors.Join(located...)
}

func (s *setup) takeSettings() error {
	env := cmp.Or(s.link[study.Env], firstEnv)
	switch {
	case s.has(textKey):
		env = s.useFile(s.link[textKey])
	case builtin(env).Name == "":
		var names []string
		for _, b := range envs.Catalog() {
			names = append(names, b.Name)
		}
		return faultIn(study.Env, "there is no built-in environment %q, and the page reads no files: the nearest is %q", env, input.Nearest(env, names))
	}
	s.experiment.Name, s.experiment.Settings = strings.TrimSuffix(env, ".toml"), map[string]any{study.Env: env}
	var all input.Faults
	for _, key := range s.settings() {
		all.Add(s.set(key, s.link[key]))
		if all.Full() {
			break
		}
	}
	if s.has(ruleKey) {
		all.Add(s.set(study.Method, typedRule))
	}
	if s.experiment.Settings[study.Env] != env { // under another spelling
		all.Add(faultIn("", "this link is damaged: it names the environment twice"))
	}
	all.Add(checkSizes(s.experiment))
	return all.Err()
}

// useFile makes a text the only file that there is, and returns its name.
func (s *setup) useFile(text string) string {
	s.file = text
	input.Confine(map[string][]byte{environmentFile: []byte(text)})
	return environmentFile
}

func (s *setup) openEnvironment() (err error) {
	if s.mdp, err = s.experiment.Environment(); err != nil {
		return err
	}
	if err := tooMuch("", "states", float64(len(s.mdp.States)), maxStates); err != nil {
		return err
	}
	edited, err := edit(s.mdp, s.link)
	if err != nil || edited == s.mdp {
		return err
	}
	// The file now holds what the parameters made.
	s.mdp, s.experiment.Name = edited, strings.TrimSuffix(environmentFile, ".toml")
	maps.DeleteFunc(s.experiment.Settings, func(key string, _ any) bool { return strings.HasPrefix(key, paramsKey) })
	s.experiment.Settings[study.Env] = s.useFile(string(edited.TOML()))
	return nil
}

func (s *setup) planCells() (err error) {
	given := func(key string) bool { return s.experiment.Settings[key] != nil }
	if !given("seeds") {
		err = s.set("seeds", settingText(usualSeeds))
	}
	steps, unstated := input.Of(s.mdp.Defaults["steps"]).Number()
	if !given("steps") && !given("episodes") && s.mdp.Defaults["episodes"] == nil && (unstated != nil || steps > usualSteps) {
		err = errors.Join(err, s.set("steps", settingText(usualSteps)))
	}
	for _, name := range switches {
		if s.mdp.Defaults[name] != nil {
			err = errors.Join(err, s.set(name, "[false,true]"))
		}
	}
	if err != nil {
		return err
	}
	if s.plan, err = triad.NewPlan(s.experiment); err != nil {
		return err
	}
	cells := s.plan.Cells()
	for _, c := range cells[:min(len(cells), 8)] {
		if err := checkWork(c); err != nil {
			return err
		}
		row := c.Row()
		s.cells[study.CellIndex(&row)], s.rows[study.CellIndex(&row)] = c, row
	}
	if len(cells) != 8 || slices.ContainsFunc(s.rows[:], func(row result.Row) bool { return row.ID == "" }) {
		return faultIn("", "the page takes one value for each setting: to sweep a list or a range, use triad run")
	}
	return nil
}

// ofChosen returns the experiment with only the chosen cell.
func (s *setup) ofChosen() triad.Experiment {
	e := s.experiment
	e.Settings = maps.Clone(e.Settings)
	for _, name := range switches {
		e.Settings[name] = s.row().Settings[name]
	}
	return e
}

// environmentText returns the environment as a file. A built-in's summary is left out, as it need
// not hold once the text is changed.
func (s *setup) environmentText() string {
	if s.file != "" {
		return s.file
	}
	m := *s.mdp
	m.Summary = ""
	return string(m.TOML())
}
