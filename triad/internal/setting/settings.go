// Package setting declares the settings of an experiment, reads their values, and multiplies
// them out into cells.
//
// A setting is a field of Settings, and one entry in declare.go. Parsing, keys, cell ids and the
// list that users see all follow from that entry.
package setting

import (
	"cmp"
	"maps"
	"strconv"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad/learn"
)

// Settings holds one value for each setting of a cell. One that the cell does not use keeps
// the value that it has in the variable unset. A copy is independent of the original.
type Settings struct {
	learn.Config   // those that a rule may read
	approx.Options // those that shape the approximator

	Approximation, Bootstrapping bool
	Approximator                 string
	startLabel                   string        // names Options.Start
	Method                       *learn.Method // Monte Carlo in a cell that does not bootstrap

	Gamma  float64
	Params map[string]any // of the environment

	Behavior              string // empty where the behavior plays no part
	EvaluateBehavior      bool   // on-policy means learning the behavior's values
	Rollout               bool   // Monte Carlo returns come from rolling the target out
	Mix                   float64
	Epsilon, EpsilonDecay float64

	// Offline data is so many transitions that each seed draws, or those of a file.
	DatasetSize int
	DatasetFile string
	Log         *Log // what that file holds

	AlphaDecay float64
	// Under the setting episodes, Steps is the number that a run is expected to take.
	Steps, Episodes, Seeds int
	Seed                   int64
}

// A Log is the steps of a dataset's file, as read for one environment.
type Log struct {
	Steps  []envs.Step
	Digest string // of the steps
}

// Offline reports that the cell learns from a dataset.
func (s *Settings) Offline() bool { return s.DatasetSize > 0 || s.DatasetFile != "" }

// unset is a cell before any setting is chosen.
var unset = Settings{Method: learn.MonteCarlo, Config: learn.Config{N: 1}}

// Rule names the rule that the cell runs.
func (s *Settings) Rule() string { return s.Method.RuleName(s.Config) }

// Length returns how long a run is: in episodes if it is counted in those, and otherwise in steps.
func (s *Settings) Length() int { return cmp.Or(s.Episodes, s.Steps) }

// Specs returns the settings that the cell uses.
func (s *Settings) Specs() []*Spec {
	specs := make([]*Spec, 0, 32)
	for _, list := range [][]*Spec{shared(), ownSpecs(s.Method)} {
		for _, spec := range list {
			if spec.Used(s) && spec.get(s) != nil {
				specs = append(specs, spec)
			}
		}
	}
	return specs
}

// Values returns the settings that the cell uses, as users write them: by name, each a bool, a
// string or a float64.
func (s *Settings) Values() map[string]any {
	specs := s.Specs()
	values := make(map[string]any, len(specs)+len(s.Params))
	for _, spec := range specs {
		values[spec.Name] = spec.get(s)
	}
	for name, value := range s.Params {
		values[Params+name] = value
	}
	return values
}

// Key returns a text that is equal for two cells of one environment exactly if their settings are.
// To leave a setting out, zero it in a copy first.
func (s Settings) Key() string {
	text := make([]byte, 0, 256)
	for _, spec := range s.Specs() {
		text = AppendValue(append(text, spec.Name...), spec.get(&s))
	}
	return string(text)
}

// AppendValue appends a setting's value as "=value ". Cell ids are made from this form.
func AppendValue(text []byte, value any) []byte {
	text = append(text, '=')
	switch value := value.(type) {
	case bool:
		text = strconv.AppendBool(text, value)
	case float64:
		text = strconv.AppendFloat(text, value, 'g', -1, 64)
	case string:
		text = strconv.AppendQuote(text, value)
	}
	return append(text, ' ')
}

// setMethod chooses the method, and leaves each of its own settings unset.
func (s *Settings) setMethod(m *learn.Method) {
	s.Method, s.Own = m, nil
	for _, own := range m.Own {
		s.setOwn(own.Name, nil)
	}
}

// setOwn replaces the map of the method's own settings, which copies of s may share.
func (s *Settings) setOwn(name string, value any) {
	own := map[string]any{}
	maps.Copy(own, s.Own)
	own[name] = value
	s.Own = own
}
