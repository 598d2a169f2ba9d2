package study

import (
	"cmp"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/triad/learn"
	"example.com/triadlab.git/triad/result"
)

// A Factor is a switch or a setting that takes several values.
type Factor struct {
	Name    string
	Levels  []any // numbers rising, other values as they first appear
	Numeric bool

	index  map[any]int
	titles map[any]string // of the methods that an experiment file defines
	digits int            // enough to tell the levels apart
}

// factors returns those of the names that vary among rows.
func factors(rows Rows, names []string) []Factor {
	var found []Factor
	for _, name := range names {
		if f := NewFactor(rows, name); len(f.Levels) > 1 {
			found = append(found, f)
		}
	}
	return found
}

// NewFactor collects the values that name takes among rows.
func NewFactor(rows Rows, name string) Factor {
	f := Factor{Name: name, Numeric: true, index: map[any]int{}, digits: 3}
	for _, row := range rows {
		value := Value(row, name)
		if _, seen := f.index[value]; value != nil && !seen {
			_, isNumber := value.(float64)
			f.Numeric = f.Numeric && isNumber
			f.index[value], f.Levels = len(f.Levels), append(f.Levels, value)
		}
	}
	if name == Method {
		f.titles = ownTitles(rows)
	}
	if !f.Numeric {
		return f
	}
	slices.SortFunc(f.Levels, func(a, b any) int { return cmp.Compare(a.(float64), b.(float64)) })
	for i, level := range f.Levels {
		f.index[level] = i
		for i > 0 && f.digits < 17 && f.Text(level) == f.Text(f.Levels[i-1]) {
			f.digits++
		}
	}
	return f
}

// ownTitles returns the title of each method that is not registered, if it has one that no other has.
func ownTitles(rows Rows) map[any]string {
	titles := map[any]string{}
	for _, alike := range rows.By(Rule) {
		if method, sole := alike.Common(Method).(string); sole && learn.Lookup(method) == nil {
			_, several := titles[method]
			titles[method] = alike[0].Rule
			if several {
				titles[method] = method
			}
		}
	}
	return titles
}

// Names returns the names of factors.
func Names(factors []Factor) []string {
	names := make([]string, len(factors))
	for i, f := range factors {
		names[i] = f.Name
	}
	return names
}

// IsSwitch reports whether f is one of the three ingredients.
func (f Factor) IsSwitch() bool {
	return f.Name == Approximation || f.Name == Bootstrapping || f.Name == OffPolicy
}

// tunable reports whether f belongs to the learner, so that its best value may be chosen.
// The other factors name what is compared, or change the problem, across which errors do not compare.
func (f Factor) tunable() bool {
	if f.IsSwitch() || f.Name == Method || f.Name == "approximator" || strings.HasPrefix(f.Name, "params.") {
		return false
	}
	role := declaration(f.Name).Role
	return role == "learner" || role == ""
}

// Symbol is the short name of f.
func (f Factor) Symbol() string { return cmp.Or(declaration(f.Name).Symbol, f.Name) }

// Level returns the place of row's value among the levels, or −1 if it does not use f.
func (f Factor) Level(row *result.Row) int {
	if i, ok := f.index[Value(row, f.Name)]; ok {
		return i
	}
	return -1
}

// Numbers returns the levels of a numeric factor.
func (f Factor) Numbers() []float64 {
	numbers := make([]float64, len(f.Levels))
	for i, level := range f.Levels {
		numbers[i], _ = level.(float64)
	}
	return numbers
}

// Text writes a value of f.
func (f Factor) Text(value any) string {
	switch v := value.(type) {
	case string:
		return cmp.Or(f.titles[v], v)
	case float64:
		return notation.Setting(v, max(f.digits, 3))
	case bool:
		if v {
			return "yes"
		}
		return "no"
	}
	return notation.Missing
}

// Of writes the value that row has.
func (f Factor) Of(row *result.Row) string { return f.Text(Value(row, f.Name)) }

// phrase writes a value of f so that it stands alone: "off-policy", "tdc", "α = 0.01".
func (f Factor) phrase(value any) string {
	on, isBool := value.(bool)
	pick := func(off, onWord string) string {
		if on {
			return onWord
		}
		return off
	}
	switch {
	case f.Name == Approximation:
		return pick("table", "approximation")
	case f.Name == Bootstrapping:
		return pick("Monte Carlo", "bootstrapping")
	case f.Name == OffPolicy:
		return pick("on-policy", "off-policy")
	case f.Name == Method, f.Name == Env:
		return f.Text(value)
	case isBool:
		return f.Symbol() + pick(" off", " on")
	}
	return f.Symbol() + " = " + f.Text(value)
}

// Label names row by its values of the factors, as in "tdc, α = 0.01".
func Label(row *result.Row, factors []Factor) string {
	var parts []string
	for _, f := range factors {
		if value := Value(row, f.Name); value != nil {
			parts = append(parts, f.phrase(value))
		}
	}
	return strings.Join(parts, ", ")
}

// ListLabel is a Label that can stand in a list: in brackets, if it may have commas of its own.
func ListLabel(row *result.Row, factors []Factor) string {
	if len(factors) > 1 {
		return "(" + Label(row, factors) + ")"
	}
	return Label(row, factors)
}

// Approximator names what holds the values of row.
func Approximator(row *result.Row) string {
	if !row.Approximation {
		return "table"
	}
	if name, ok := Value(row, "approximator").(string); ok {
		return name
	}
	return "linear"
}

// RuleName names the rule that ran. Captions name the task, so "Monte Carlo control" need not.
func RuleName(row *result.Row) string { return strings.TrimSuffix(row.Rule, " control") }
