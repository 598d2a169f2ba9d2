// Package catalog holds the built-in environments. Each has a file of its own, and registers itself.
package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
)

// A Builtin is an environment that is found by name.
type Builtin struct {
	Name    string
	Summary string // what it shows, in one line
	Source  string // where it was published
	Params  []Param
	// Build receives every parameter, checked and with defaults filled in, and returns a new MDP.
	Build func(Args) (*mdp.MDP, error)
}

// A Param is a parameter of a Builtin.
type Param struct {
	Name, Doc string
	Default   any      // a bool, string, float64, or an int if only whole numbers will do
	Min, Max  float64  // a number's range, unless both are 0
	Choices   []string // the values that a string may take, unless nil
}

// Args holds parameters by name: each a bool, string or float64.
type Args map[string]any

// Float returns a parameter that is a number.
func (a Args) Float(name string) float64 { return a[name].(float64) }

// Int returns a parameter that is a whole number.
func (a Args) Int(name string) int { return int(a.Float(name)) }

// Text returns a parameter that is a string.
func (a Args) Text(name string) string { return a[name].(string) }

// Bool returns a parameter that is true or false.
func (a Args) Bool(name string) bool { return a[name].(bool) }

var registry struct {
	sync.RWMutex
	list []Builtin // in order of name
}

// Register adds an environment to the catalog. It panics if the name is empty or taken, if there
// is no Build, or if a parameter's default is not one of its values.
func Register(b Builtin) {
	registry.Lock()
	defer registry.Unlock()
	i, taken := slices.BinarySearchFunc(registry.list, b.Name, func(b Builtin, name string) int { return cmp.Compare(b.Name, name) })
	if taken || b.Name == "" || b.Build == nil {
		panic(fmt.Sprintf("envs: Register(%q): an environment needs a name of its own and a Build function", b.Name))
	}
	if _, err := b.args(nil); err != nil {
		panic(fmt.Sprintf("envs: Register(%q): %v", b.Name, err))
	}
	registry.list = slices.Insert(registry.list, i, b)
}

// All returns the built-in environments in order of name.
func All() []Builtin {
	registry.RLock()
	defer registry.RUnlock()
	return slices.Clone(registry.list)
}

// Names lists the built-in environments.
func Names() []string {
	var names []string
	for _, b := range All() {
		names = append(names, b.Name)
	}
	return names
}

// Lookup returns the environment that ref stands for, however it is capitalised.
func Lookup(ref string) (Builtin, bool) {
	name, _ := input.Match(ref, Names())
	for _, b := range All() {
		if b.Name == name {
			return b, true
		}
	}
	return Builtin{}, false
}

// ParamNames lists the parameters.
func (b Builtin) ParamNames() []string {
	var names []string
	for _, p := range b.Params {
		names = append(names, p.Name)
	}
	return names
}

// Open builds the environment. Parameters that are left out take their defaults.
func (b Builtin) Open(params map[string]any) (*mdp.MDP, error) {
	args, err := b.args(params)
	if err != nil {
		return nil, err
	}
	built, err := b.Build(args)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", b.Name, err)
	}
	m := *built
	m.Name, m.Summary, m.Source, m.Params = b.Name, cmp.Or(b.Summary, m.Summary), cmp.Or(b.Source, m.Source), args
	return &m, nil
}

func (b Builtin) args(params map[string]any) (Args, error) {
	var faults input.Faults
	given := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(params)) {
		if name, ok := input.Match(key, b.ParamNames()); ok {
			given[name] = params[key]
		} else {
			faults.Add(input.Place{}.Unknown(b.Name+" parameter", key, b.ParamNames()))
		}
	}
	args := Args{}
	for _, p := range b.Params {
		value, ok := given[p.Name]
		if !ok {
			value = p.Default
		}
		var err error
		args[p.Name], err = p.read(input.Of(value))
		faults.Add(input.Named(b.Name+": params."+p.Name, err))
	}
	return args, faults.Err()
}

// read converts v to the kind of value that the default is.
func (p Param) read(v *input.Value) (any, error) {
	switch input.Of(p.Default).Data.(type) {
	case bool:
		return v.Bool()
	case string:
		text, err := v.Text()
		if choice, ok := input.Match(text, p.Choices); ok {
			return choice, nil
		} else if p.Choices != nil {
			return nil, v.Errorf("%s: must be one of %s", v, strings.Join(p.Choices, ", "))
		}
		return text, err
	case int64:
		if _, err := v.Int(); err != nil {
			return nil, err
		}
	}
	x, err := v.Number()
	if err == nil && (p.Min != 0 || p.Max != 0) && (x < p.Min || x > p.Max) {
		return nil, v.Errorf("%s: must be from %s to %s", v, input.Of(p.Min), input.Of(p.Max))
	}
	return x, err
}
