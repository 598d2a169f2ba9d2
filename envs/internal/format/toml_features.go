package format

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/internal/data"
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

// readFeatures reads the file's own features key: a generator, a row for each state, or a file of such rows.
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
	if _, isArray := v.Data.(*data.Array); isArray || namesArray(v) {
		r.BadFeatures = !r.readFeatureArray(v)
		return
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

// readFeatureArray gives each state the row with its name, or else the row at its position.
func (r reader) readFeatureArray(v *input.Value) bool {
	a := r.array("features", v)
	if a == nil {
		return false
	}
	if len(a.Shape) == 0 || len(a.Shape) > 2 || a.Shape[0] != len(r.Details) {
		r.Fail(v.Place, "features has the shape %s, but there are %d states: give one row for each", a, len(r.Details))
		return false
	}
	byName := a.Labels != nil && (!isRowNumbers(a.Labels) || !slices.ContainsFunc(a.Labels, func(label string) bool { return !r.isState(label) }))
	if !byName {
		r.checkOrder(v, "features", &r.StateNames)
	}
	width := len(a.Numbers) / a.Shape[0]
	for row := range a.Shape[0] {
		s, at := row, a.Place(row*width)
		if byName {
			s = r.Find("state", &r.StateNames, build.Name{Text: a.Labels[row], At: at})
		}
		if s < 0 {
			return false
		}
		if r.Details[s].Features != nil {
			r.Fail(at, "state %q has features already, on line %d: keep one of the two", r.StateNames.List[s], r.Details[s].Features.At.Line)
			return false
		}
		r.Details[s].Features = &build.FeatureRow{At: at, Vector: sparse.Dense(a.Numbers[row*width : (row+1)*width])}
	}
	return true
}

// isRowNumbers reports whether labels count the rows, from 0 or from 1.
func isRowNumbers(labels []string) bool {
	first, _ := strconv.Atoi(labels[0])
	for k, label := range labels {
		if first > 1 || label != strconv.Itoa(first+k) {
			return false
		}
	}
	return true
}

// readActionFeatures reads the file's own action_features key, an array by state and action.
func (r reader) readActionFeatures(v *input.Value) {
	if v == nil {
		return
	}
	a, actions := r.array("action_features", v), r.ActionNames.List
	if a == nil {
		return
	}
	if len(a.Shape) != 3 || !a.Has(len(r.Details), len(actions), a.Shape[2]) {
		r.Fail(v.Place, "action_features has the shape %s: expected [state][action][feature], for %d states and %d actions", a, len(r.Details), len(actions))
		return
	}
	for k := range len(r.Details) * len(actions) {
		if s, action, first := k/len(actions), k%len(actions), k*a.Shape[2]; r.Offers(s, action) {
			row := build.FeatureRow{At: a.Place(first), Action: actions[action], Vector: sparse.Dense(a.Numbers[first : first+a.Shape[2]])}
			r.Details[s].ActionFeatures = append(r.Details[s].ActionFeatures, row)
		}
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
