package triad

import (
	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad/internal/experiment"
	"example.com/triadlab.git/triad/result"
)

// Drawable returns what figures need of an MDP: its diagram and its grid, if it is small enough.
func Drawable(m *envs.MDP) result.Environment { return experiment.Drawable(m) }
