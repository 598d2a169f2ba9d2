package explain

import (
	"math"
	"slices"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad/internal/setting"
)

// An axis is the range over which a setting is scanned.
type axis struct {
	name     string
	spec     *setting.Spec // nil for a parameter of the environment
	from, to float64
	whole    bool
	ofRule   bool // it means nothing to other rules, or something else
}

// An endless range is scanned up to farthest, in equal ratios down to about nearest.
const farthest, nearest = 1e3, 1e-4

// longestBackup is the largest whole number, such as n, that is scanned.
const longestBackup = 64

// value maps [0, 1] onto the axis.
func (a axis) value(x float64) float64 {
	switch {
	case a.whole:
		return math.Round(a.from + x*(a.to-a.from))
	case !math.IsInf(a.to, 1):
		return min(a.from+x*(a.to-a.from), a.to)
	case x == 1:
		return a.from + farthest
	}
	return a.from + nearest*math.Expm1(x*math.Log1p(farthest/nearest))
}

// axes lists the three that every cell has, then the numbers of its environment and of its rule.
func (s *Study) axes() []axis {
	var axes []axis
	always, m := []string{"gamma", "lambda", "off_policy_mix"}, s.single.MDP
	for _, name := range always {
		axes = append(axes, axisOf(s.single.Specs.Find(name), false))
	}
	for _, builtin := range envs.Catalog() {
		for _, p := range builtin.Params {
			_, continuous := p.Default.(float64)
			if _, has := m.Params[p.Name]; has && builtin.Name == m.Name && continuous && p.Min < p.Max && !math.IsInf(p.Min, -1) {
				axes = append(axes, axis{name: setting.Params + p.Name, from: p.Min, to: p.Max})
			}
		}
	}
	if !s.cell.Settings.Bootstrapping || direct(s.forecast) {
		return axes
	}
	for _, spec := range s.single.Specs {
		if spec.Scanned && spec.Used(&s.cell.Settings) && !slices.Contains(always, spec.Name) {
			axes = append(axes, axisOf(spec, true))
		}
	}
	return axes
}

func axisOf(spec *setting.Spec, ofRule bool) axis {
	a := axis{name: spec.Name, spec: spec, from: spec.Min, to: spec.Max, whole: spec.Whole, ofRule: ofRule}
	if math.IsInf(a.from, -1) { // a typed rule does not say which values make sense
		usual, _ := spec.Default.(float64)
		a.from = min(0, 10*usual)
	}
	if a.whole {
		a.to = min(a.to, longestBackup)
	}
	return a
}
