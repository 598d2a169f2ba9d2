package setting

import (
	"iter"
	"slices"
)

// Choices holds what was given for each setting.
type Choices map[string]Choice

// Cells yields every combination of the choices, with defaults for the rest. A setting that a
// cell does not use does not multiply it.
func (specs Specs) Cells(c Choices) iter.Seq[Settings] {
	return func(yield func(Settings) bool) {
		s := unset
		specs.expand(c, &s, yield)
	}
}

// expand gives s each value of the first setting in turn, and goes on to the others.
func (specs Specs) expand(c Choices, s *Settings, yield func(Settings) bool) bool {
	if len(specs) == 0 {
		return yield(*s)
	}
	spec, rest := specs[0], specs[1:]
	values := spec.values(c, s)
	if values == nil {
		return rest.expand(c, s, yield)
	}
	before := *s
	for _, value := range values {
		spec.set(s, value)
		if !rest.expand(c, s, yield) {
			return false
		}
	}
	*s = before
	return true
}

// values returns those that a setting takes in a cell: none, if the cell does not use it.
func (spec *Spec) values(c Choices, s *Settings) []any {
	list, isList := spec.Default.([]any)
	switch {
	case !spec.Used(s):
		return nil
	case c[spec.Name].Values != nil:
		return c[spec.Name].Values
	case spec.fallback != nil:
		return []any{spec.fallback(s)}
	case isList || spec.Default == nil:
		return list
	}
	return []any{spec.Default}
}

// Changed lists the settings that were given a value other than their default.
func (specs Specs) Changed(c Choices) Specs {
	return slices.DeleteFunc(slices.Clone(specs), func(spec *Spec) bool {
		return !slices.ContainsFunc(c[spec.Name].Values, func(value any) bool { return value != spec.Default })
	})
}
