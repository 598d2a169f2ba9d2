package experiment

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad/internal/setting"
)

// An Opened is an Experiment whose settings have been checked, and whose environments are open.
type Opened struct {
	Experiment
	Specs        setting.Specs   // the settings that there are
	Choices      setting.Choices // and those that it gives
	Environments []*Environment
}

// Open checks every setting of e, whether a file or a program put it there, and opens its environments.
func Open(e Experiment) (*Opened, error) {
	table := &input.Table{}
	for _, key := range slices.Sorted(maps.Keys(e.Settings)) {
		value := e.written[key].Value
		if value == nil || !reflect.DeepEqual(value.Plain(), e.Settings[key]) {
			value = input.Of(e.Settings[key])
		}
		table.Keys, table.Values = append(table.Keys, key), append(table.Values, value)
	}
	e.Settings, e.written = nil, nil
	specs, err := Specs(e.Methods)
	if err != nil {
		return nil, err
	}
	if err := e.read(specs, table, false); err != nil {
		return nil, err
	}
	o := &Opened{Experiment: e, Specs: specs, Choices: setting.Choices{}}
	for name, read := range e.written {
		o.Choices[name] = read.choice
	}
	return o, o.openEnvironments()
}

// Environment returns the experiment's one environment, with its parameters and gamma applied.
func (e Experiment) Environment() (*envs.MDP, error) {
	o, err := Open(e)
	if err != nil {
		return nil, err
	}
	gammas := o.Environments[0].Choices["gamma"].Values
	if len(o.Environments) > 1 || len(gammas) > 1 {
		return nil, input.Errorf("this needs one environment: give env, gamma and each parameter a single value")
	}
	return o.Environments[0].MDP.WithGamma(gammas[0].(float64)), nil
}

// Source writes the experiment as an experiment file, with the methods that it runs.
func (o *Opened) Source() string {
	var b strings.Builder
	fmt.Fprintf(&b, "[[experiment]]\nname = %s\n", input.Of(o.Name).TOML())
	if o.Description != "" {
		fmt.Fprintf(&b, "description = %s\n", input.Of(o.Description).TOML())
	}
	for _, name := range o.InOrder(maps.Keys(o.Choices)) {
		fmt.Fprintf(&b, "%s = %s\n", name, o.written[name].TOML())
	}
	for _, m := range o.Specs.Methods() {
		named := func(env *Environment) bool { return slices.Contains(env.Choices["method"].Values, any(m.Name)) }
		if block := o.definition(m.Name); block != "" && slices.ContainsFunc(o.Environments, named) {
			b.WriteString("\n" + block)
		}
	}
	return b.String()
}

// InOrder sorts the names of settings: env, its parameters, and the others as they are declared.
func (o *Opened) InOrder(names iter.Seq[string]) []string {
	order := map[string]int{setting.Env: -1}
	for i, spec := range o.Specs {
		order[spec.Name] = i + 1
	}
	return slices.SortedFunc(names, func(a, b string) int { return cmp.Or(order[a]-order[b], cmp.Compare(a, b)) })
}
