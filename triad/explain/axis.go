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
	from, to float64
	whole    bool
	ofRule   bool // it means nothing to other rules, or something else
}

// An endless range is scanned up to farthest, in equal ratios down to about nearest.
const farthest, nearest = 1e3, 1e-4

// longestBackup is the largest n that is scanned.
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
func (s *study) axes() []axis {
	axes := []axis{{name: "gamma", to: 1}, {name: "lambda", to: 1}, {name: "off_policy_mix", to: 1}}
	m, method := s.World.MDP, s.Settings.Method()
	for _, builtin := range envs.Catalog() {
		for _, p := range builtin.Params {
			_, continuous := p.Default.(float64)
			if _, has := m.Params[p.Name]; has && builtin.Name == m.Name && continuous && p.Min < p.Max && !math.IsInf(p.Min, -1) {
				axes = append(axes, axis{name: setting.Params + p.Name, from: p.Min, to: p.Max})
			}
		}
	}
	if !s.Bootstraps() || direct(s.forecast) {
		return axes
	}
	for _, a := range []axis{{"n", 1, longestBackup, true, true}, {"ridge", 0, math.Inf(1), false, true}, {"eta", 0, math.Inf(1), false, true}} {
		if slices.Contains(method.Uses, a.name) {
			axes = append(axes, a)
		}
	}
	for _, own := range method.Own {
		if _, isSwitch := own.Default.(bool); !isSwitch && !own.Whole && own.Min < own.Max && !math.IsInf(own.Min, -1) {
			axes = append(axes, axis{name: method.Name + "." + own.Name, from: own.Min, to: own.Max, ofRule: true})
		}
	}
	return axes
}
