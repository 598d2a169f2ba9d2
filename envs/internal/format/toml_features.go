package format

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/input"
)

// readFeatureRow reads a list of numbers, or a table of those that are not zero.
func (r reader) readFeatureRow(key string, v *input.Value) *build.FeatureRow {
	table, ok := v.Data.(*input.Table)
	if !ok {
		return &build.FeatureRow{At: v.Place, Vector: sparse.Dense(r.numbers(key, v))}
	}
	index, values := []int32{}, []float64{}
	for k, name := range table.Keys {
		j, err := strconv.Atoi(name)
		if err != nil || j < 0 || j >= build.MaxFeatures {
			r.Fail(v.Place, "%s = %s: expected a list, or a table from numbers below %d to values, as in { 0 = 1, 7 = 0.5 }", key, v, build.MaxFeatures)
			break
		}
		if x := r.number(key, table.Values[k]); input.Finite(x) {
			index, values = append(index, int32(j)), append(values, x)
		}
	}
	return &build.FeatureRow{At: v.Place, Vector: sparse.Listed(index, values)}
}

// readFeatures reads the file's own features key: a generator, or a row for each state.
func (r reader) readFeatures(v *input.Value) {
	if v == nil {
		return
	}
	set := func(s int, row *input.Value) {
		if r.Details[s].Features != nil {
			r.Fail(row.Place, "state %q has features already, on line %d: keep one of the two", r.StateNames.List[s], r.Details[s].Features.At.Line)
		}
		r.Details[s].Features = r.readFeatureRow("features", row)
	}
	switch data := v.Data.(type) {
	case []*input.Value:
		if len(data) != len(r.Details) {
			r.Fail(v.Place, "features has %d rows, but there are %d states: give one row for each, in order", len(data), len(r.Details))
			r.BadFeatures = true
			return
		}
		r.checkOrder(v, "features", &r.StateNames)
		for s, row := range data {
			set(s, row)
		}
	case *input.Table:
		if _, hasKind := input.Match("kind", data.Keys); hasKind || !slices.ContainsFunc(data.Keys, r.isState) {
			r.readGenerator(v)
			return
		}
		for k, name := range data.Keys {
			if s := r.Find("state", &r.StateNames, build.Name{Text: name, At: data.Values[k].Place}); s >= 0 {
				set(s, data.Values[k])
			}
		}
	default:
		r.readGenerator(&input.Value{Place: v.Place, Data: &input.Table{Keys: []string{"kind"}, Values: []*input.Value{v}}})
	}
}

func (r reader) isState(name string) bool {
	_, ok := r.StateNames.Find(name)
	return ok
}

func (r reader) readGenerator(v *input.Value) {
	table, kinds := v.Data.(*input.Table), slices.Sorted(maps.Keys(build.GeneratorOptions))
	typed, at := "", v.Place
	if key, ok := input.Match("kind", table.Keys); ok {
		value := table.Values[slices.Index(table.Keys, key)]
		typed, _ = value.Text()
		at = value.Place
	}
	kind, ok := input.Match(typed, kinds)
	if !ok {
		r.Fail(at, "features = %s: expected a kind, as in { kind = %q }; the kinds are %s", v, input.Nearest(typed, kinds), strings.Join(kinds, ", "))
		r.BadFeatures = true
		return
	}
	options := r.record(v, kind+" ", append([]string{"kind"}, build.GeneratorOptions[kind]...))
	r.Generator = &build.Generator{At: v.Place, Kind: kind, Options: map[string]int{}}
	for _, name := range build.GeneratorOptions[kind] {
		least, most := 1, build.MaxFeatures
		if name == "seed" {
			least, most = 0, build.MaxSeed
		}
		if options.get(name) != nil {
			r.Generator.Options[name] = options.whole(name, least, most)
		}
	}
}
