package experiment

import (
	"errors"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/result"
)

// maxEnvironments bounds the environments of one experiment, and maxOutcomes their transitions together.
const maxEnvironments, maxOutcomes = 100_000, 20_000_000

// An Environment is an MDP under one choice of its parameters.
type Environment struct {
	MDP *envs.MDP
	// Name is the MDP's, or its path where two files hold MDPs of one name.
	Name string
	// Choices are the experiment's, over the environment's defaults.
	Choices setting.Choices
	// Expand fills in the environment as results store it, and what its cells assume of its target policy.
	Record      result.Environment
	TargetNotes []result.Note

	ref string
}

func (o *Opened) openEnvironments() error {
	refs := o.Choices[setting.Env]
	if len(refs.Values)+len(o.MDPs) == 0 {
		return o.place.Errorf(`experiment %q has no environment: add env = "baird", or another that triad envs lists`, o.Name)
	}
	var faults input.Faults
	var known []string // the parameters of all the environments
	outcomes := 0
	add := func(source envs.Source, ref string) error {
		known = append(known, source.ParamNames()...)
		variants, err := o.variants(source)
		faults.Add(err)
		for _, params := range variants {
			m, err := source.Open(params)
			if err != nil {
				faults.Add(o.locate(err))
				break
			}
			env, err := o.newEnvironment(m, ref)
			o.Environments = append(o.Environments, env)
			faults.Add(err)
			if ref == "" && len(params) == 0 { // the caller holds it already
				continue
			}
			for _, pair := range m.Pairs {
				outcomes += len(pair.Outcomes)
			}
			if outcomes > maxOutcomes && len(o.Environments) > 1 {
				return refs.Place.Errorf("the environments of experiment %q have more than %d transitions together: run fewer at once", o.Name, maxOutcomes)
			}
		}
		return nil
	}
	for _, value := range refs.Values {
		ref, _ := input.Of(value).Text() // a name may be written as a number
		source, err := envs.Find(ref, folder(refs.Place))
		if err != nil {
			faults.Add(o.locate(err))
			continue
		}
		if err := add(source, ref); err != nil {
			return err
		}
	}
	for _, m := range o.MDPs {
		if err := add(envs.SourceOf(m), ""); err != nil {
			return err
		}
	}
	if !faults.Any() {
		faults.Add(o.checkParams(known))
		o.tellApart()
	}
	return faults.Err()
}

// folder returns what a path written at a place is relative to.
func folder(at input.Place) string {
	if at.Line == 0 {
		return ""
	}
	return filepath.Dir(at.File)
}

// locate gives an environment's fault the line that named the environment, unless it has a line.
func (o *Opened) locate(err error) error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var located []error
		for _, part := range joined.Unwrap() {
			located = append(located, o.locate(part))
		}
		return errors.Join(located...)
	}
	bad, ok := errors.AsType[*input.Error](err)
	if !ok || bad.Line > 0 {
		return err
	}
	at := o.Choices[setting.Env].Place
	if at.Line == 0 {
		return err
	}
	return at.Errorf("%s", bad)
}

func (o *Opened) params() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(o.Choices)), func(name string) bool { return !strings.HasPrefix(name, setting.Params) })
}

// variants multiplies out the parameters that an environment has.
func (o *Opened) variants(source envs.Source) ([]map[string]any, error) {
	variants := []map[string]any{{}}
	for _, key := range o.params() {
		name, ok := input.Match(strings.TrimPrefix(key, setting.Params), source.ParamNames())
		choice := o.Choices[key]
		if !ok {
			continue
		}
		if len(variants)*len(choice.Values) > maxEnvironments {
			return nil, choice.Place.Errorf("%s: the parameters multiply out to more than the limit of %d environments", key, maxEnvironments)
		}
		var longer []map[string]any
		for _, variant := range variants {
			for _, value := range choice.Values {
				longer = append(longer, maps.Clone(variant))
				longer[len(longer)-1][name] = placed(value, choice.Place)
			}
		}
		variants = longer
	}
	return variants, nil
}

// placed gives a parameter's value its line, if it has one, for the environment's messages.
func placed(value any, at input.Place) any {
	if at.Line == 0 {
		return value
	}
	return input.Of(value).At(at)
}

// checkParams refuses a parameter that none of the environments has.
func (o *Opened) checkParams(known []string) error {
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	var faults input.Faults
	for _, key := range o.params() {
		name := strings.TrimPrefix(key, setting.Params)
		if _, ok := input.Match(name, known); !ok {
			faults.Add(o.Choices[key].Place.Unknown("environment parameter", name, known))
		}
	}
	return faults.Err()
}

func (o *Opened) newEnvironment(m *envs.MDP, ref string) (*Environment, error) {
	env := &Environment{MDP: m, Name: m.Name, ref: ref, Choices: setting.Choices{}}
	var faults input.Faults
	for _, key := range slices.Sorted(maps.Keys(m.Defaults)) {
		value := input.Of(m.Defaults[key]).At(m.DefaultPlaces[key])
		name, err := o.Specs.Name(key, value.Place)
		if err == nil && (name == setting.Env || strings.HasPrefix(name, setting.Params)) {
			err = value.Errorf("%s belongs in an experiment, not in an environment's defaults", name)
		}
		if err == nil {
			env.Choices[name], err = o.Specs.Read(name, value)
		}
		faults.Add(err)
	}
	maps.Copy(env.Choices, o.Choices)
	if _, given := env.Choices["gamma"]; !given {
		env.Choices["gamma"] = setting.Choice{Values: []any{m.Gamma}}
		if math.IsNaN(m.Gamma) {
			faults.Add(input.Place{File: ref}.Errorf("the environment has no discount: give one, as in --set gamma=0.99"))
		}
	}
	return env, faults.Err()
}

// tellApart names by its path each environment whose MDP has the name of another.
func (o *Opened) tellApart() {
	refs := map[string]string{}
	shared := map[string]bool{}
	for _, env := range o.Environments {
		if ref, seen := refs[env.Name]; seen && ref != env.ref {
			shared[env.Name] = true
		}
		refs[env.Name] = env.ref
	}
	for _, env := range o.Environments {
		if shared[env.Name] && env.ref != "" {
			env.Name = env.ref
		}
	}
}
