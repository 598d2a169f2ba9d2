package experiment

import (
	"maps"
	"slices"

	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/setting"
)

// A Single is an experiment on one environment, in which only the switches have several values.
type Single struct {
	*Environment
	Specs      setting.Specs
	experiment *Opened
}

// OpenSingle opens an experiment for a command that studies one choice of its settings.
func OpenSingle(e Experiment, command string) (*Single, error) {
	o, err := Open(e)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(o.Choices)) {
		if choice := o.Choices[name]; len(choice.Values) > 1 && !slices.Contains(setting.Switches, name) {
			return nil, choice.Place.Errorf("%s has %d values, and %s takes one: to sweep it, use triad run", name, len(choice.Values), command)
		}
	}
	if len(o.Environments) > 1 {
		return nil, o.place.Errorf("there are %d environments, and %s takes one", len(o.Environments), command)
	}
	return &Single{o.Environments[0], o.Specs, o}, nil
}

// Given reports whether the experiment itself sets a setting.
func (s *Single) Given(name string) bool { return s.experiment.Choices[name].Values != nil }

// Cells returns a cell for each choice of the switches, the one with most switched on last.
func (s *Single) Cells() ([]*Planned, error) {
	return s.expand(s.switches(false, true))
}

// Fullest returns the cell with every switch on that the experiment allows. It is an error if the
// cell cannot run.
func (s *Single) Fullest() (*Planned, *cell.Cell, error) {
	cells, err := s.expand(s.switches(true))
	if err != nil {
		return nil, nil, err
	}
	if cells[0].Skip != "" {
		return nil, nil, s.Choices["method"].Place.Errorf("this cell cannot run: %s", cells[0].Skip)
	}
	c, err := cells[0].Cell()
	return cells[0], c, err
}

// Under returns the Fullest cell once under each of some methods. It may be skipped.
func (s *Single) Under(methods ...string) ([]*Planned, error) {
	choices, choice := s.switches(true), setting.Choice{}
	for _, name := range methods {
		choice.Values = append(choice.Values, name)
	}
	choices["method"], choices["bootstrapping"] = choice, setting.Choice{Values: []any{true}}
	return s.expand(choices)
}

// With returns the Fullest cell with one setting changed. It may be skipped.
func (s *Single) With(name string, value any) (*Planned, error) {
	choices := s.switches(true)
	choices[name] = setting.Choice{Values: []any{value}}
	cells, err := s.expand(choices)
	if err != nil {
		return nil, err
	}
	return cells[0], nil
}

// switches gives some values to each switch that the experiment leaves open.
func (s *Single) switches(values ...any) setting.Choices {
	choices := setting.Choices{}
	for _, name := range setting.Switches {
		if len(s.Choices[name].Values) != 1 {
			choices[name] = setting.Choice{Values: values}
		}
	}
	return choices
}

func (s *Single) expand(overrides setting.Choices) ([]*Planned, error) {
	env := *s.Environment
	env.Choices = maps.Clone(env.Choices)
	maps.Copy(env.Choices, overrides)
	return new(Budget).Expand(s.experiment, &env)
}
