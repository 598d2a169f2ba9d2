package triad

import (
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad/internal/experiment"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/learn"
)

// An Experiment is a set of cells: every combination of the values of its settings. Its fields are
//
//	Name, Description string
//	Optional          bool           // the command line runs it only by name, or with --all
//	Settings          map[string]any // as in an experiment file, under dotted names such as "params.states"
//	MDPs              []*envs.MDP    // environments to run beside those that the setting env names
//	Methods           []Method       // rules that the setting method may name, beside the registered ones
//
// A value in Settings is a bool, a number, a string, a slice of them, or a Range. The method Set
// takes a setting as the command line does, and Environment opens the experiment's one MDP.
type Experiment = experiment.Experiment

// A Method is an update rule written as its equations, as a [[method]] block gives it. Its fields are
//
//	Name, Title string             // the title is optional
//	Settings    map[string]float64 // its own, with their defaults
//	Update      string             // the equations
//
// The method TOML writes that block, and Compile checks the equations.
type Method = experiment.Method

// Methods returns the registered methods in alphabetical order, and after them the given ones.
func Methods(own ...Method) ([]*learn.Method, error) {
	specs, err := experiment.Specs(own)
	return specs.Methods(), err
}

// MethodLike returns a registered method as one to change. It reports false for a method that is written in Go.
func MethodLike(m *learn.Method) (Method, bool) { return experiment.MethodLike(m) }

// Range returns the value of a setting that takes count values from one number to another,
// evenly spaced or, with log, in equal ratios.
func Range(from, to float64, count int, log bool) map[string]any {
	return map[string]any{"from": from, "to": to, "count": count, "log": log}
}

// ReadFile reads an experiment file. Its error lists every fault, each with its line.
func ReadFile(path string) ([]Experiment, error) {
	data, err := input.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads the contents of an experiment file. Paths in it are relative to the file.
func Parse(file string, data []byte) ([]Experiment, error) {
	f, err := experiment.Parse(file, data)
	switch {
	case err != nil:
		return nil, err
	case f.Experiments == nil && f.Methods != nil:
		return nil, input.Place{File: file}.Errorf("this file has methods but no experiments: add an [[experiment]], or try triad --env baird --methods %s --set method=%s", file, f.Methods[0].Name)
	case f.Experiments == nil:
		return nil, input.Place{File: file}.Errorf("no experiments: begin one with the line [[experiment]], or run triad init")
	}
	return f.Experiments, nil
}

// ParseMethods reads the methods that the contents of an experiment file define. It needs no experiment.
func ParseMethods(file string, data []byte) ([]Method, error) {
	f, err := experiment.Parse(file, data)
	return f.Methods, err
}

// A Setting describes one setting.
type Setting struct {
	Name, Doc string
	Default   any    // a bool, float64 or string, a list of them, or nil
	Symbol    string // for captions and axes, if not the name
	Role      string // problem, data, learner or run
	// Stated marks a setting that a caption gives even at its default.
	Stated bool
	Single bool // it may not be a list

	Words          []string // its values, if it chooses among words
	Numeric, Whole bool     // or else whether it is a number from Min to Max, and a whole one
	Min, Max       float64
}

// Settings lists every setting, those of registered methods among them.
func Settings() []Setting {
	list := []Setting{
		{Name: setting.Env, Role: string(setting.Problem), Doc: "a built-in environment's name, or the path of a file"},
		{Name: setting.Params + "NAME", Role: string(setting.Problem), Doc: "a parameter of a built-in environment"},
	}
	for _, key := range setting.EnvKeys {
		list = append(list, Setting{Name: key, Role: string(setting.Problem), Doc: setting.EnvKeyDocs[key], Single: true})
	}
	for _, s := range setting.All() {
		list = append(list, Setting{
			Name: s.Name, Doc: s.Doc, Default: s.Default, Symbol: s.Symbol, Role: string(s.Role), Stated: s.Stated, Single: s.Single,
			Words: s.Words, Numeric: s.Numeric, Whole: s.Whole, Min: s.Min, Max: s.Max,
		})
	}
	return list
}
