// Package data reads arrays and sheets as NumPy, Python and spreadsheets save them. It knows
// nothing of MDPs.
package data

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/input"
)

// Limits on a file of data.
const (
	MaxFileSize = 256 << 20  // bytes, packed or unpacked
	MaxNumbers  = 32_000_000 // in all its arrays together
)

// An Array is a block of numbers. True and false are 1 and 0.
type Array struct {
	Shape   []int
	Numbers []float64 // with the last index running fastest
	Labels  []string  // by row, if a sheet has a column of them

	at    input.Place
	lines []int // by row: a run of numbers along the last axis
}

// String returns the shape as NumPy writes it.
func (a *Array) String() string {
	return "(" + strings.ReplaceAll(strings.Trim(fmt.Sprint(a.Shape), "[]"), " ", ", ") + ")"
}

// Has reports whether the array has the given shape.
func (a *Array) Has(shape ...int) bool { return slices.Equal(a.Shape, shape) }

// Place returns where the number at an index of Numbers was written.
func (a *Array) Place(index int) input.Place {
	if a.lines == nil {
		return a.at
	}
	return input.Place{File: a.at.File, Line: a.lines[index/(len(a.Numbers)/len(a.lines))]}
}

// ArrayOf converts a number or nested lists, which must be equally long at each depth.
func ArrayOf(v *input.Value) (*Array, error) {
	if a, ok := v.Data.(*Array); ok {
		return a, nil
	}
	a := &Array{at: v.Place}
	for first, ok := v.Data.([]*input.Value); ok && len(first) > 0; first, ok = first[0].Data.([]*input.Value) {
		a.Shape = append(a.Shape, len(first))
	}
	return a, a.fill(v, a.Shape)
}

func (a *Array) fill(v *input.Value, shape []int) error {
	if len(shape) == 0 {
		x, err := v.Number()
		if written, ok := v.Data.(float64); ok && math.IsInf(written, -1) {
			x, err = written, nil
		} else if is, ok := v.Data.(bool); ok {
			x, err = map[bool]float64{true: 1}[is], nil
		}
		a.Numbers = append(a.Numbers, x)
		return err
	}
	list, ok := v.Data.([]*input.Value)
	if !ok || len(list) != shape[0] {
		return v.Errorf("%s: expected a list of %d, like the first", v, shape[0])
	}
	if len(shape) == 1 {
		a.lines = append(a.lines, v.Line)
	}
	for _, item := range list {
		if err := a.fill(item, shape[1:]); err != nil {
			return err
		}
	}
	return nil
}

// nest returns items as nested lists of the given shape.
func nest(items []*input.Value, shape []int, at input.Place) *input.Value {
	if len(shape) == 0 {
		return items[0]
	}
	list := make([]*input.Value, shape[0])
	for i := range list {
		size := len(items) / len(list)
		list[i] = nest(items[i*size:(i+1)*size], shape[1:], at)
	}
	return &input.Value{Place: at, Data: list}
}
