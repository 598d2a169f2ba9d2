package envs

import (
	"slices"
	"strconv"
	"strings"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/input"
)

// readFeatureRow reads a list of numbers, or a table of those that are not zero.
func (r reader) readFeatureRow(key string, v *input.Value) *featureRow {
	table, ok := v.Data.(*input.Table)
	if !ok {
		return &featureRow{at: v.Place, Vector: sparse.Dense(r.numbers(key, v))}
	}
	index, values := []int32{}, []float64{}
	for k, name := range table.Keys {
		j, err := strconv.Atoi(name)
		if err != nil || j < 0 || j >= MaxFeatures {
			r.fail(v.Place, "%s = %s: expected a list, or a table from numbers below %d to values, as in { 0 = 1, 7 = 0.5 }", key, v, MaxFeatures)
			break
		}
		if x := r.number(key, table.Values[k]); finite(x) {
			index, values = append(index, int32(j)), append(values, x)
		}
	}
	return &featureRow{at: v.Place, Vector: sparse.Listed(index, values)}
}

// readFeatures reads the file's own features key: a generator, or a row for each state.
func (r reader) readFeatures(v *input.Value) {
	if v == nil {
		return
	}
	set := func(s int, row *input.Value) {
		if r.details[s].features != nil {
			r.fail(row.Place, "state %q has features already, on line %d: keep one of the two", r.states.List[s], r.details[s].features.at.Line)
		}
		r.details[s].features = r.readFeatureRow("features", row)
	}
	switch data := v.Data.(type) {
	case []*input.Value:
		if len(data) != len(r.details) {
			r.fail(v.Place, "features has %d rows, but there are %d states: give one row for each, in order", len(data), len(r.details))
			r.badFeatures = true
			return
		}
		r.checkOrder(v, "features", &r.states)
		for s, row := range data {
			set(s, row)
		}
	case *input.Table:
		if _, hasKind := input.Match("kind", data.Keys); hasKind || !slices.ContainsFunc(data.Keys, r.isState) {
			r.readGenerator(v)
			return
		}
		for k, name := range data.Keys {
			if s := r.find("state", &r.states, word{name, data.Values[k].Place}); s >= 0 {
				set(s, data.Values[k])
			}
		}
	default:
		r.readGenerator(&input.Value{Place: v.Place, Data: &input.Table{Keys: []string{"kind"}, Values: []*input.Value{v}}})
	}
}

func (r reader) isState(name string) bool {
	_, ok := r.states.Find(name)
	return ok
}

func (r reader) readGenerator(v *input.Value) {
	table, kinds := v.Data.(*input.Table), sortedKeys(generatorOptions)
	typed, at := "", v.Place
	if key, ok := input.Match("kind", table.Keys); ok {
		value := table.Values[slices.Index(table.Keys, key)]
		typed, _ = value.Text()
		at = value.Place
	}
	kind, ok := input.Match(typed, kinds)
	if !ok {
		r.fail(at, "features = %s: expected a kind, as in { kind = %q }; the kinds are %s", v, input.Nearest(typed, kinds), strings.Join(kinds, ", "))
		r.badFeatures = true
		return
	}
	options := r.record(v, kind+" ", append([]string{"kind"}, generatorOptions[kind]...))
	r.generator = &generator{v.Place, kind, map[string]int{}}
	for _, name := range generatorOptions[kind] {
		least, most := 1, MaxFeatures
		if name == "seed" {
			least, most = 0, maxSeed
		}
		if options.get(name) != nil {
			r.generator.options[name] = options.whole(name, least, most)
		}
	}
}
