package format

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
)

// readShares reads a distribution over states or actions: a table of probabilities, a name, a
// keyword or a list. A policy for all states may instead be a list by state, which goes to the states.
func (r reader) readShares(v *input.Value, key string, forAllStates bool) *build.Distribution {
	if v == nil {
		return nil
	}
	known := &r.StateNames
	if key == "behavior" || key == "target" {
		known = &r.ActionNames
	}
	sh := &build.Distribution{At: v.Place}
	switch data := v.Data.(type) {
	case *input.Table:
		for k, name := range data.Keys {
			value := data.Values[k]
			if _, ok := known.Find(name); !ok && slices.Contains(FileKeys, name) {
				r.misplaced(name, value)
				continue
			}
			sh.Names = append(sh.Names, build.Name{Text: name, At: value.Place})
			sh.Values = append(sh.Values, r.number(key+": "+input.Key(name), value))
		}
		return sh
	case string:
		if _, ok := known.Find(data); !ok {
			keyword := strings.ToLower(strings.TrimSpace(data))
			sh.Uniform, sh.Optimal = keyword == "uniform" || keyword == mdp.All, keyword == "optimal" && key == "target"
			if sh.Uniform || sh.Optimal {
				return sh
			}
		}
	case []*input.Value:
		if len(data) > 0 {
			return r.readList(v, key, known, forAllStates)
		}
	default:
		if l := inspect(v, known); key == "weighting" && l.known && l.numbers != nil && l.numbers[0] > 0 && len(known.List) > 1 {
			r.ambiguous(v, key, meaning{"that state alone", l.names[0]}, meaning{"the same weight everywhere", "uniform"})
		}
	}
	return r.equalShares(v, key)
}

func (r reader) equalShares(v *input.Value, key string) *build.Distribution {
	names := r.words(key, v)
	if len(names) == 0 {
		return nil
	}
	return &build.Distribution{At: v.Place, Names: names, Values: slices.Repeat([]float64{1 / float64(len(names))}, len(names))}
}

func (r reader) sharesInOrder(v *input.Value, key string, known *input.Names) *build.Distribution {
	if len(v.List()) != len(known.List) {
		r.Fail(v.Place, "%s = %s: expected %d probabilities, one for each in order, or { name = probability }", key, v, len(known.List))
		return nil
	}
	r.checkOrder(v, key, known)
	sh := &build.Distribution{At: v.Place, Values: r.numbers(key, v)}
	for _, name := range known.List {
		sh.Names = append(sh.Names, build.Name{Text: name, At: v.Place})
	}
	return sh
}

// readList takes a list in the one meaning that fits it.
func (r reader) readList(v *input.Value, key string, known *input.Names, forAllStates bool) *build.Distribution {
	if _, nested := v.List()[0].Data.([]*input.Value); nested && forAllStates {
		r.readByState(v, key, func(row *input.Value) *build.Distribution { return r.sharesInOrder(row, key, known) })
		return nil
	}
	l := inspect(v, known)
	inProportion := key == "weighting" || key == "behavior" && l.repeats
	inOrder := l.fits && (l.sumsToOne() || inProportion && floats.Sum(l.numbers) > 0)
	surelyInOrder := inOrder && (l.decimal || len(l.names) == 1)
	names := l.known && !surelyInOrder
	equal := names && (!l.repeats || l.numbers == nil && known == &r.StateNames)
	byState := names && forAllStates && len(l.names) == len(r.Details) && len(l.names) > 1 &&
		(key == "target" || l.repeats || l.numbers != nil) // a behavior explores, so ["left", "right"] means both
	if l.numbers != nil && slices.Contains(arrayFiles, extension(v.File)) { // an array goes by position
		equal, inOrder = equal && !inOrder && !byState, inOrder && !byState
	}
	var meanings []meaning
	if equal && (inOrder || byState) {
		meanings = append(meanings, l.asNames())
	}
	if inOrder && (equal || byState) {
		meanings = append(meanings, l.asProbabilities(known))
	}
	if byState && (equal || inOrder) {
		meanings = append(meanings, l.asActions(known))
	}
	switch {
	case meanings != nil:
		r.ambiguous(v, key, meanings...)
	case byState || forAllStates && l.known && l.repeats && !l.fits:
		r.readByState(v, key, func(action *input.Value) *build.Distribution { return r.equalShares(action, key) })
	case equal || !l.known && !l.fits && !l.decimal && !l.repeats:
		return r.equalShares(v, key)
	default:
		return r.sharesInOrder(v, key, known)
	}
	return nil
}

// readByState gives each state its item of a list as its policy, unless it has its own.
func (r reader) readByState(v *input.Value, key string, read func(item *input.Value) *build.Distribution) {
	if len(v.List()) != len(r.Details) {
		r.Fail(v.Place, "%s = %s: has %d items, but there are %d states: give an action or a row of probabilities for each, "+
			"or { action = probability } for all", key, v, len(v.List()), len(r.Details))
		return
	}
	r.checkOrder(v, key, &r.StateNames)
	for s, item := range v.List() {
		own := &r.Details[s].Behavior
		if key == "target" {
			own = &r.Details[s].Target
		}
		if *own == nil {
			*own = read(item)
		}
	}
}
