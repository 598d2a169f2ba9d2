package plan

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

// maxWorlds bounds the environments of one experiment, and maxOutcomes their transitions together.
const maxWorlds, maxOutcomes = 100_000, 20_000_000

// A World is one environment under one choice of its parameters.
type World struct {
	MDP *envs.MDP
	// Name is the MDP's, or its path where two files hold MDPs of one name.
	Name string
	// Choices are the experiment's, over the environment's defaults.
	Choices setting.Choices
	Record  result.Environment

	ref string
}

// Worlds opens the environments of a Request.
func (r *Request) Worlds() ([]*World, error) {
	refs := r.Choices[setting.Env]
	if len(refs.Values)+len(r.MDPs) == 0 {
		return nil, r.Place.Errorf(`experiment %q has no environment: add env = "baird", or another that triad envs lists`, r.Name)
	}
	var faults input.Faults
	var worlds []*World
	var known []string // the parameters of all the environments
	outcomes := 0
	add := func(m *envs.MDP, ref string) {
		w, err := r.newWorld(m, ref)
		worlds = append(worlds, w)
		faults.Add(err)
		for _, pair := range m.Pairs {
			outcomes += len(pair.Outcomes)
		}
	}
	for _, value := range refs.Values {
		ref, _ := input.Of(value).Text() // a name may be written as a number
		source, err := envs.Find(ref, folder(refs.Place))
		if faults.Add(r.locate(err)) {
			continue
		}
		known = append(known, source.ParamNames()...)
		variants, err := r.variants(source)
		faults.Add(err)
		for _, params := range variants {
			m, err := source.Open(params)
			if faults.Add(r.locate(err)) {
				break
			}
			if add(m, ref); outcomes > maxOutcomes && len(worlds) > 1 {
				return nil, refs.Place.Errorf("the environments of experiment %q have more than %d transitions together: run fewer at once", r.Name, maxOutcomes)
			}
		}
	}
	for _, m := range r.MDPs {
		add(m, "")
	}
	if !faults.Any() {
		faults.Add(r.checkParams(known))
		tellApart(worlds)
	}
	return worlds, faults.Err()
}

// folder returns what a path written at a place is relative to.
func folder(at input.Place) string {
	if at.Line == 0 {
		return ""
	}
	return filepath.Dir(at.File)
}

// locate gives an environment's fault the line that named the environment, unless it has a line.
func (r *Request) locate(err error) error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var located []error
		for _, part := range joined.Unwrap() {
			located = append(located, r.locate(part))
		}
		return errors.Join(located...)
	}
	bad, ok := errors.AsType[*input.Error](err)
	if !ok || bad.Line > 0 {
		return err
	}
	at := r.Choices[setting.Env].Place
	if at.Line == 0 {
		return err
	}
	return at.Errorf("%s", bad)
}

func (r *Request) params() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.Choices)), func(name string) bool { return !strings.HasPrefix(name, setting.Params) })
}

// variants multiplies out the parameters that an environment has.
func (r *Request) variants(source envs.Source) ([]map[string]any, error) {
	variants := []map[string]any{{}}
	for _, key := range r.params() {
		name, ok := input.Match(strings.TrimPrefix(key, setting.Params), source.ParamNames())
		choice := r.Choices[key]
		if !ok {
			continue
		}
		if len(variants)*len(choice.Values) > maxWorlds {
			return nil, choice.Place.Errorf("%s: the parameters multiply out to more than the limit of %d environments", key, maxWorlds)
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
func (r *Request) checkParams(known []string) error {
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	var faults input.Faults
	for _, key := range r.params() {
		name := strings.TrimPrefix(key, setting.Params)
		if _, ok := input.Match(name, known); !ok {
			faults.Add(r.Choices[key].Place.Unknown("environment parameter", name, known))
		}
	}
	return faults.Err()
}

func (r *Request) newWorld(m *envs.MDP, ref string) (*World, error) {
	w := &World{MDP: m, Name: m.Name, ref: ref, Choices: setting.Choices{}}
	var faults input.Faults
	for _, key := range slices.Sorted(maps.Keys(m.Defaults)) {
		value := input.Of(m.Defaults[key]).At(m.DefaultPlaces[key])
		name, err := setting.Name(key, value.Place)
		if err == nil && (name == setting.Env || strings.HasPrefix(name, setting.Params)) {
			err = value.Errorf("%s belongs in an experiment, not in an environment's defaults", name)
		}
		if err == nil {
			w.Choices[name], err = setting.Read(name, value)
		}
		faults.Add(err)
	}
	maps.Copy(w.Choices, r.Choices)
	if _, given := w.Choices["gamma"]; !given {
		if w.Choices["gamma"] = (setting.Choice{Values: []any{m.Gamma}}); math.IsNaN(m.Gamma) {
			faults.Add(input.Place{File: ref}.Errorf("the environment has no discount: give one, as in --set gamma=0.99"))
		}
	}
	return w, faults.Err()
}

func tellApart(worlds []*World) {
	refs := map[string]string{}
	shared := map[string]bool{}
	for _, w := range worlds {
		if ref, seen := refs[w.Name]; seen && ref != w.ref {
			shared[w.Name] = true
		}
		refs[w.Name] = w.ref
	}
	for _, w := range worlds {
		if shared[w.Name] && w.ref != "" {
			w.Name = w.ref
		}
	}
}
