// Package study finds the structure in a set of results: what varies, where the edges lie, which
// setting is best, and what it all shows. Tables and figures are both drawn from it.
package study

import (
	"maps"
	"slices"
	"strings"

	"example.com/triadlab.git/triad/result"
)

// An Experiment is the rows that share an experiment's name.
type Experiment struct {
	result.Experiment
	Rows    Rows
	Stated  []string // the settings that its source gives a value
	Factors []Factor // what varies, the environment aside
	Groups  []*Group // one for each environment
}

// A Group is the rows of one experiment on one environment.
type Group struct {
	Experiment  string
	Stated      []string // as its Experiment has them
	Env         string
	Environment *result.Environment // nil if it was not stored, or if its parameters vary
	Rows        Rows
	Factors     []Factor // what varies: the switches, then the settings
}

// Of arranges the rows of set, keeping their order.
func Of(set *result.Set) []*Experiment {
	rows := make(Rows, len(set.Results))
	for i := range set.Results {
		rows[i] = &set.Results[i]
	}
	described := map[string]result.Experiment{}
	for _, e := range set.Experiments {
		described[e.Name] = e
	}
	environments := map[string]*result.Environment{}
	for i, e := range set.Environments {
		environments[e.Key] = &set.Environments[i]
	}

	var experiments []*Experiment
	for _, rows := range rows.By("experiment") {
		e := &Experiment{Experiment: described[rows[0].Experiment], Rows: rows}
		e.Name = rows[0].Experiment
		e.Stated = stated(e.Source)
		names := varying(rows, e.Swept)
		e.Factors = factors(rows, names)
		for _, rows := range rows.By(Env) {
			e.Groups = append(e.Groups, &Group{
				Experiment: e.Name, Stated: e.Stated, Env: rows[0].Env, Environment: environmentOf(rows, environments),
				Rows: rows, Factors: factors(rows, names),
			})
		}
		experiments = append(experiments, e)
	}
	return experiments
}

// stated returns the keys of an experiment's source, which has one "key = value" a line.
func stated(source string) []string {
	var names []string
	source, _, _ = strings.Cut(source, "\n[[method]]\n")
	for line := range strings.Lines(source) {
		if name, _, found := strings.Cut(line, " = "); found {
			names = append(names, name)
		}
	}
	return names
}

// varying names the switches, the swept settings, and whatever else it takes to tell rows apart.
// The last is how results without a description of their experiment are read.
func varying(rows Rows, swept []string) []string {
	names := []string{Env, Approximation, Bootstrapping, OffPolicy}
	for _, name := range append([]string{Method}, swept...) {
		if slices.Contains(swept, name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	alike := ambiguous(rows.By(names...))
	others := map[string]bool{}
	for _, part := range alike {
		for _, row := range part {
			for name := range row.Settings {
				others[name] = true
			}
		}
	}
	for _, name := range append([]string{Method, "alpha"}, slices.Sorted(maps.Keys(others))...) {
		if slices.ContainsFunc(alike, func(part Rows) bool { return part.Varies(name) }) {
			names = append(names, name)
			var finer []Rows
			for _, part := range alike {
				finer = append(finer, ambiguous(part.By(name))...)
			}
			alike = finer
		}
	}
	return names[1:]
}

func ambiguous(parts []Rows) []Rows {
	return slices.DeleteFunc(parts, func(part Rows) bool { return len(part) == 1 })
}

func environmentOf(rows Rows, byKey map[string]*result.Environment) *result.Environment {
	first := rows[0].Record
	for _, row := range rows {
		if row.Record == nil || row.Record.Environment != first.Environment {
			return nil
		}
	}
	return byKey[first.Environment]
}

// HasSwitches reports whether g compares several of the eight cells.
func (g *Group) HasSwitches() bool { return len(g.Factors) > 0 && g.Factors[0].IsSwitch() }

// OnlySwitches reports whether g has at most one row for each of the eight cells.
func (g *Group) OnlySwitches() bool { return len(g.Rows.ByCell()) == len(g.Rows) }

// Listed reports whether g is small enough to read row by row.
func (g *Group) Listed() bool { return listable(len(g.Rows), g.Factors) }

// Variants returns the rows that differ only in their environment, if e compares methods on
// several environments and has few enough variants for a matrix.
func (e *Experiment) Variants() []Rows {
	if len(e.Groups) < 2 || !slices.Contains(Names(e.Factors), Method) {
		return nil
	}
	variants := e.Rows.By(Names(e.Factors)...)
	if !listable(len(variants), e.Factors) {
		return nil
	}
	return variants
}

// Pooled returns e as one group, if it has a single row on each of several environments.
func (e *Experiment) Pooled() *Group {
	if len(e.Groups) < 2 || len(e.Rows) > len(e.Groups) || len(e.Rows.ByCell()) > 1 || !listable(len(e.Rows), nil) {
		return nil
	}
	return &Group{Experiment: e.Name, Stated: e.Stated, Env: e.Name, Rows: e.Rows, Factors: append([]Factor{NewFactor(e.Rows, Env)}, e.Factors...)}
}

func listable(rows int, factors []Factor) bool {
	axes := axesOf(factors)
	if len(axes) == 0 {
		return rows <= 64
	}
	return rows <= 32 && len(axes[0].Levels) <= 12
}
