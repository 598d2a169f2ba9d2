package study

import (
	"maps"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/triad/result"
)

// A filter admits the rows whose level of a factor is one of a set.
type filter struct {
	Factor
	admitted map[int]bool
}

// describe says which of all the rows are the chosen ones, as in "off-policy, α from 0.3 to 1".
// It returns "" if they are all of them, or if no short conjunction picks out exactly those.
func describe(chosen, all Rows, factors []Factor) string {
	filters := make([]filter, len(factors))
	for i, f := range factors {
		filters[i] = filter{f, map[int]bool{}}
		for _, row := range chosen {
			filters[i].admitted[f.Level(row)] = true
		}
	}
	exact := func(filters []filter) bool {
		return len(chosen) == len(all.Where(func(row *result.Row) bool {
			return !slices.ContainsFunc(filters, func(c filter) bool { return !c.admitted[c.Level(row)] })
		}))
	}
	if len(chosen) == 0 || !exact(filters) {
		return ""
	}
	for i := len(filters) - 1; i >= 0; i-- {
		if fewer := slices.Delete(slices.Clone(filters), i, i+1); exact(fewer) {
			filters = fewer
		}
	}
	parts := make([]string, len(filters))
	for i, c := range filters {
		parts[i] = c.String()
		if parts[i] == "" {
			return ""
		}
	}
	return strings.Join(parts, ", ")
}

// String returns "" for a filter that has no short wording.
func (c filter) String() string {
	levels := slices.Sorted(maps.Keys(c.admitted))
	first, last := levels[0], levels[len(levels)-1]
	switch {
	case first < 0:
		return ""
	case c.Numeric && len(levels) > 2 && last-first == len(levels)-1:
		return c.Symbol() + " from " + c.Text(c.Levels[first]) + " to " + c.Text(c.Levels[last])
	case len(levels) > 6:
		return ""
	}
	words := []string{c.phrase(c.Levels[first])}
	for _, level := range levels[1:] {
		words = append(words, c.Text(c.Levels[level]))
	}
	return notation.List(words)
}
