package learn

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"example.com/triadlab.git/triad/internal/equation"
)

// An EquationError is a mistake in the text of a rule. Its Line counts from 1 within that text, and is
// 0 for a fault in the settings.
type EquationError = equation.Error

// Define makes a Method of a rule's equations, for prediction and control alike. The title may be
// empty, and settings holds the default of each setting of its own. Its errors are of type *EquationError.
//
//	learn.Define("shrinking-td", "", map[string]float64{"kappa": 0.1}, "w += alpha*rho*(delta - kappa*v)*x")
func Define(name, title string, settings map[string]float64, update string) (Method, error) {
	m := Method{Name: name, Summary: title, Tasks: Prediction | Control, Update: update, Uses: controlTricks}
	for _, own := range slices.Sorted(maps.Keys(settings)) {
		m.Own = append(m.Own, Setting{Name: own, Doc: "a number in the equations of " + name, Default: settings[own], Min: math.Inf(-1), Max: math.Inf(1)})
	}
	if title != "" {
		m.Title = func(Config) string { return title }
	}
	if _, err := equation.Parse(update, slices.Sorted(maps.Keys(settings))); err != nil {
		return Method{}, err
	}
	m.complete()
	return m, nil
}

// updateUnder returns the equations that run under c, or "" if the rule is written in Go.
func (m *Method) updateUnder(c Config) string {
	if m.variant != nil {
		if text, ok := m.variant(c); ok {
			return text
		}
	}
	return m.Update
}

// EquationUnder returns the printed form of the rule that runs under c.
func (m *Method) EquationUnder(c Config) string {
	if m.updateUnder(c) == "" || m == MonteCarlo {
		return m.Equation
	}
	text := m.parsed(m.updateUnder(c)).Typeset(c.Control)
	if c.Control && c.OffPolicy {
		return "a′ = argmax q(s′, ·)\n" + text
	}
	return text
}

// Step returns the compiled equations that run under c, with the values of their settings.
// It returns nil if the rule is written in Go.
func (m *Method) Step(c Config) (step *equation.Step, settings []float64) {
	text := m.updateUnder(c)
	if text == "" {
		return nil, nil
	}
	rule := m.parsed(text)
	if c.Ridge > 0 {
		rule = rule.WithRidge()
	}
	for _, name := range rule.Settings {
		switch name {
		case "lambda":
			settings = append(settings, c.Lambda)
		case "eta":
			settings = append(settings, c.Eta)
		case "ridge":
			settings = append(settings, c.Ridge)
		default:
			value, _ := c.Own[name].(float64)
			settings = append(settings, value)
		}
	}
	return rule.For(settings, c.Control), settings
}

// parsed reads each text once. It panics on a mistake, which Define has ruled out for what users type.
func (m *Method) parsed(text string) *equation.Rule {
	if rule, ok := m.rules.Load(text); ok {
		return rule.(*equation.Rule)
	}
	var own []string
	for _, s := range m.Own {
		if m.variant == nil || strings.Contains(text, s.Name) {
			own = append(own, s.Name)
		}
	}
	rule, err := equation.Parse(text, own)
	if err != nil {
		panic("learn: method " + m.Name + ": " + err.Error())
	}
	first, _ := m.rules.LoadOrStore(text, rule)
	return first.(*equation.Rule)
}

// complete fills in all that follows from Update. A New, Mean or Check that is already there is kept.
func (m *Method) complete() {
	m.rules = new(sync.Map)
	rule, check := m.parsed(m.Update), m.Check
	m.Equation = rule.Typeset(!m.Serves(Prediction))
	m.Uses = slices.Concat(slices.DeleteFunc(slices.Clone(equation.SharedSettings), func(name string) bool {
		return !slices.Contains(rule.Settings, name) || slices.Contains(m.Uses, name)
	}), m.Uses)
	if !m.Serves(Prediction) {
		m.Equation = "a′ is the greedy action off-policy, and the one taken next on-policy\n" + m.Equation
	}
	m.Traced = rule.AlwaysTraces()
	if m.New == nil {
		m.New = m.newRule
	}
	if m.Mean == nil {
		m.Mean = m.derivedMean
	}
	m.Remembers = func(c Config) bool {
		step, _ := m.Step(c)
		return step == nil || c.hasTricks() || len(step.Memory()) > 0
	}
	m.Plain = func(c Config) bool { return m.updateUnder(c) != "" && !c.hasTricks() }
	m.Check = func(c Config) error {
		if check != nil {
			if err := check(c); err != nil {
				return err
			}
		}
		return m.checkTricks(c)
	}
}

func (m *Method) newRule(s *Setup) Rule {
	step, settings := m.Step(s.Config)
	s.IgnoresPolicy = !step.Reads(equation.Pi) && !step.Reads(equation.B)
	r := withTricks(s, func(l *learner) update { return newInterpreter(s, l, step, settings) })
	if s.Expected && checkMemory(step, s.Config) != nil {
		return RuleFunc(r.Learn) // hides Sweep
	}
	return r
}

// checkTricks refuses the tricks that make no sense for the rule, or with one another.
func (m *Method) checkTricks(c Config) error {
	switch {
	case c.TargetPeriod > 0 && c.Polyak > 0:
		return errors.New("target_period and polyak both move the target network: set only one")
	case c.Inverse && !c.hasTarget():
		return errors.New(`double = "inverse" lets a target network pick the action: set target_period or polyak`)
	case c.Expected && c.hasTwins():
		return errors.New("double without a target network tosses coins, so it needs sampled updates")
	}
	step, _ := m.Step(c)
	if step != nil && len(step.Memory()) > 0 && (c.Replay > 0 || c.hasTwins()) {
		return errors.New("traces and other memory (" + strings.Join(step.Memory(), ", ") + ") follow the steps in order, so they do not combine with replay, or with double without a target network")
	}
	return nil
}
