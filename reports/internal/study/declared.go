package study

import (
	"slices"
	"sync"

	"example.com/triadlab.git/triad"
)

// declared lists the program's settings, those with a symbol first.
var declared = sync.OnceValue(func() []triad.Setting {
	var first, rest []triad.Setting
	for _, s := range triad.Settings() {
		if s.Symbol != "" {
			first = append(first, s)
		} else {
			rest = append(rest, s)
		}
	}
	return append(first, rest...)
})

// declaration returns the zero Setting for a name that the program does not declare, such as an
// environment's parameter, or a setting of a method that only made the stored results.
func declaration(name string) triad.Setting {
	if i := slices.IndexFunc(declared(), func(s triad.Setting) bool { return s.Name == name }); i >= 0 {
		return declared()[i]
	}
	return triad.Setting{}
}
