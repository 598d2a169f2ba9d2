package format

import (
	"math"
	"slices"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/note"
)

// A record is a table whose keys have been matched to the known ones.
type record struct {
	r      reader
	at     input.Place
	keys   []string
	values []*input.Value // by key; nil where it is absent
}

// record reads a table. what begins the name of its keys in messages, and is empty for the file.
func (r reader) record(v *input.Value, what string, keys []string) record {
	rec := record{r, v.Place, keys, make([]*input.Value, len(keys))}
	table := v.Data.(*input.Table)
	var ignored []string
	for k, typed := range table.Keys {
		value := table.Values[k]
		key, ok := input.Match(typed, keys)
		switch i := slices.Index(keys, key); {
		case r.Stopped():
			return rec
		case value.Data == nil: // a file of arrays may hold others
			ignored = append(ignored, typed)
		case ok && rec.values[i] != nil:
			r.Fail(value.Place, "%q is already set on line %d: keep one of the two", typed, rec.values[i].Line)
		case ok:
			rec.values[i] = value
		case what != "" && value.Line != v.Line && slices.Contains(FileKeys, typed):
			r.misplaced(typed, value)
		case what == "" && slices.Contains([]string{"task", "alpha", "steps", "seeds", "method", "epsilon"}, typed):
			r.Fail(value.Place, "%s is a setting of the experiment: move it under [defaults], at the end of the file", typed)
		default:
			r.Faults.Add(value.Unknown(what+"key", typed, keys))
		}
	}
	if ignored != nil {
		r.Assume(mdp.Ignored, v.Place, note.Values{"names": input.Of(ignored).String()})
	}
	return rec
}

func (rec record) remove(key string) {
	if i := slices.Index(rec.keys, key); i >= 0 {
		rec.values[i] = nil
	}
}

// requires records a fault for each of the others that is given without key.
func (rec record) requires(key, what string, others []string) {
	for _, other := range others {
		if v := rec.get(other); v != nil && rec.get(key) == nil {
			rec.r.Fail(v.Place, "%s belongs to %s, and this file has none: add %s, or remove %[1]s", other, what, key)
		}
	}
}

func (rec record) get(key string) *input.Value { return rec.values[slices.Index(rec.keys, key)] }

// exclude records a fault for each of the others that is given together with key.
func (rec record) exclude(key string, others ...string) {
	for _, other := range others {
		if v := rec.get(other); v != nil && rec.get(key) != nil {
			rec.r.Fail(v.Place, "%s cannot be given together with %s: keep one of the two", other, key)
		}
	}
}

func (rec record) word(key string) build.Name {
	v := rec.get(key)
	if v == nil {
		return build.Name{At: rec.at}
	}
	text, err := v.Text()
	rec.r.Faults.Add(input.Named(key, err))
	return build.Name{Text: text, At: v.Place}
}

// number returns fallback if the key is absent or faulty.
func (rec record) number(key string, fallback float64) float64 {
	if v := rec.get(key); v != nil {
		if x := rec.r.number(key, v); !math.IsNaN(x) {
			return x
		}
	}
	return fallback
}

// whole returns 0 if the key is absent, and least if it is faulty.
func (rec record) whole(key string, least, most int) int {
	v := rec.get(key)
	if v == nil {
		return 0
	}
	n, err := v.Int()
	if err == nil && (n < least || n > most) {
		err = v.Errorf("%s: must be from %d to %d", v, least, most)
	}
	if err != nil {
		rec.r.Faults.Add(input.Named(key, err))
		return least
	}
	return n
}

func (rec record) flag(key string) bool {
	v := rec.get(key)
	if v == nil {
		return false
	}
	set, err := v.Bool()
	rec.r.Faults.Add(input.Named(key, err))
	return set
}

// number returns NaN after recording a fault.
func (r reader) number(key string, v *input.Value) float64 {
	x, err := v.Number()
	if err != nil {
		r.Faults.Add(input.Named(key, err))
		return math.NaN()
	}
	return x
}

// numbers reads a list, or one number. Faulty items are 0.
func (r reader) numbers(key string, v *input.Value) []float64 {
	list := make([]float64, len(v.List()))
	for k, item := range v.List() {
		x := r.number(key, item)
		if math.IsNaN(x) {
			break // one fault a list is enough
		}
		list[k] = x
	}
	return list
}

// words reads a list of names, or one name.
func (r reader) words(key string, v *input.Value) []build.Name {
	if len(v.List()) == 0 {
		r.Fail(v.Place, "%s = []: expected at least one name", key)
	}
	names := make([]build.Name, 0, len(v.List()))
	for _, item := range v.List() {
		text, err := item.Text()
		if err != nil {
			r.Faults.Add(input.Named(key, err))
			break
		}
		names = append(names, build.Name{Text: text, At: item.Place})
	}
	return names
}
