package setting

import (
	"math"
	"slices"
	"sync"

	"example.com/triadlab.git/triad/learn"
)

// A Role says which part of a cell a setting belongs to.
type Role string

// The roles.
const (
	Problem Role = "problem" // what is to be learned
	Data    Role = "data"    // where the transitions come from
	Learner Role = "learner" // the approximator and the rule
	Run     Role = "run"     // how long and how often it is trained, and on what engine
)

// A Spec declares one setting.
type Spec struct {
	Name, Doc string
	Symbol    string // for captions and axes, if not the name
	Role      Role
	Default   any // a value, a list of them, or nil if there is none or it depends on the cell
	// Stated marks a setting that a caption gives even at its default.
	Stated bool
	// Scanned marks a number along which explain looks for the edge of stability.
	Scanned bool
	// Single marks a setting that may not be a list.
	Single bool
	Field

	used     func(*Settings) bool // given the settings before it; nil means always
	fallback func(*Settings) any  // in place of Default
}

// Used reports whether a cell uses the setting.
func (spec *Spec) Used(s *Settings) bool { return spec.used == nil || spec.used(s) }

// Set gives the setting a value that Read has checked, or that lies within its range.
func (spec *Spec) Set(s *Settings, value any) { spec.set(s, value) }

// Specs is a list of settings, in the order in which they multiply out.
type Specs []*Spec

// All returns every setting but env and its parameters, for the registered methods and any others.
func All(others ...*learn.Method) Specs {
	var methods []*learn.Method
	for _, name := range learn.Names() {
		methods = append(methods, learn.Lookup(name))
	}
	methods = append(methods, others...)
	specs := declare(methods)
	var own Specs
	for _, m := range methods {
		own = append(own, ownSpecs(m)...)
	}
	return slices.Insert(specs, slices.Index(specs, specs.Find("alpha_decay")), own...)
}

// shared holds the settings that belong to no one method. It only reads cells, and so needs no methods.
var shared = sync.OnceValue(func() Specs { return declare(nil) })

// Methods returns those that the setting method may name.
func (specs Specs) Methods() []*learn.Method { return specs.Find("method").methods }

// Find returns the setting of that name, or nil.
func (specs Specs) Find(name string) *Spec {
	for _, spec := range specs {
		if spec.Name == name {
			return spec
		}
	}
	return nil
}

// ownSpecs returns a method's own settings, which users write as method.setting.
func ownSpecs(m *learn.Method) (specs Specs) {
	for _, own := range m.Own {
		spec := &Spec{
			Name: m.Name + "." + own.Name, Role: Learner, Doc: own.Doc, Default: own.Default,
			used: func(s *Settings) bool { return s.Method == m },
		}
		highest := own.Max
		if own.Min == 0 && own.Max == 0 {
			highest = math.Inf(1)
		}
		spec.Field = between(own.Min, highest, own.Whole)
		spec.Scanned = !own.Whole && own.Min < own.Max
		switch value := own.Default.(type) {
		case bool:
			spec.Field, spec.Scanned = Field{read: readBool}, false
		case int:
			spec.Default = float64(value)
		}
		spec.get = func(s *Settings) any { return s.Own[own.Name] }
		spec.set = func(s *Settings, value any) { s.setOwn(own.Name, value) }
		specs = append(specs, spec)
	}
	return specs
}
