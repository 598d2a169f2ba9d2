package format

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/internal/input"
)

// Numbers serve as names, so a list such as [0, 1] has several possible meanings: some states or
// actions, a probability for each in order, or an action for each state. The readers take the one
// meaning that fits, and refuse a list that more than one fits.

// A list is what can be told of a list by comparing it with the names of the states or actions.
type list struct {
	names   []string
	numbers []float64 // nil unless all items are numbers, and none is a name in quotes
	known   bool      // every item is a name
	repeats bool      // a name occurs twice
	decimal bool      // an item has a decimal point, as names seldom do
	fits    bool      // there is a number for each name
}

func inspect(v *input.Value, known *input.Names) list {
	l, numeric, seen := list{known: true}, true, map[int]bool{}
	for _, item := range v.List() {
		text, _ := item.Text()
		i, isName := known.Find(text)
		x, err := item.Number()
		_, quoted := item.Data.(string)
		numeric = numeric && err == nil && (!quoted || !isName)
		l.names, l.numbers = append(l.names, text), append(l.numbers, x)
		l.known, l.repeats, l.decimal = l.known && isName, l.repeats || isName && seen[i], l.decimal || isDecimal(item)
		seen[i] = seen[i] || isName
	}
	if !numeric {
		l.numbers = nil
	}
	l.fits = l.numbers != nil && len(l.numbers) == len(known.List)
	return l
}

func isDecimal(v *input.Value) bool {
	_, ok := v.Data.(float64)
	return ok
}

func (l list) sumsToOne() bool { return math.Abs(floats.Sum(l.numbers)-1) <= 0.01 }

// A meaning is one way to read a list, with a spelling that has no other.
type meaning struct {
	what     string
	spelling any
}

func (l list) asNames() meaning {
	shares := map[string]float64{}
	for _, name := range l.names {
		shares[name]++
	}
	fractions := map[string]string{}
	for name, count := range shares {
		fractions[name] = fmt.Sprintf("%v/%d", count, len(l.names))
	}
	return meaning{"names with equal shares", fractions}
}

func (l list) asProbabilities(known *input.Names) meaning {
	shares := map[string]float64{}
	for k, x := range l.numbers[:min(len(l.numbers), len(known.List))] {
		if x != 0 {
			shares[known.List[k]] = x / floats.Sum(l.numbers)
		}
	}
	return meaning{"probabilities in order", shares}
}

func (l list) asActions(actions *input.Names) meaning {
	rows := make([][]float64, len(l.names))
	for s, name := range l.names {
		a, _ := actions.Find(name)
		rows[s] = make([]float64, len(actions.List))
		rows[s][a] = 1
	}
	return meaning{"an action for each state", rows}
}

func (r reader) ambiguous(v *input.Value, key string, meanings ...meaning) {
	var ways []string
	for _, m := range meanings {
		ways = append(ways, "for "+m.what+" write "+key+" = "+input.Of(m.spelling).String())
	}
	r.Fail(v.Place, "%s = %s can be read in more than one way: %s", key, v, strings.Join(ways, "; "))
}

// checkOrder refuses a list that goes by the order of states or actions, if these are numbers
// that the transitions happen to bring up out of order.
func (r reader) checkOrder(v *input.Value, key string, known *input.Names) {
	kind, listed := "states", !r.InferredStates
	if known == &r.ActionNames {
		kind, listed = "actions", r.ListedActions
	}
	if listed {
		return
	}
	numbers := make([]int, len(known.List))
	for k, name := range known.List {
		var err error
		if numbers[k], err = strconv.Atoi(name); err != nil {
			return
		}
	}
	if !slices.IsSorted(numbers) {
		r.Fail(v.Place, "%s goes by the order of the %s, which is not given: write %[2]s = %s for the order of their numbers, or %[2]s = %[4]s for that of the transitions",
			key, kind, input.Of(slices.Sorted(slices.Values(numbers))), input.Of(numbers))
	}
}
