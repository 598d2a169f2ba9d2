package input

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A Value is something a user wrote, with where. Data is a bool, int64, float64, string,
// []*Value or *Table.
type Value struct {
	Place
	Data any
}

// A Table holds keys and their values in the order written.
type Table struct {
	Keys   []string
	Values []*Value
}

// Of converts a Go value: any boolean, number, string, slice or map, or a pointer to one.
// Maps are sorted by key.
func Of(x any) *Value {
	if v, ok := x.(*Value); ok && v != nil {
		return v
	}
	switch r := reflect.Indirect(reflect.ValueOf(x)); {
	case !r.IsValid():
		return &Value{Data: ""}
	case r.CanInt():
		return &Value{Data: r.Int()}
	case r.CanUint() && r.Uint() <= math.MaxInt64:
		return &Value{Data: int64(r.Uint())}
	case r.CanUint():
		return &Value{Data: float64(r.Uint())}
	case r.CanFloat():
		return &Value{Data: r.Float()}
	case r.Kind() == reflect.Bool:
		return &Value{Data: r.Bool()}
	case r.Kind() == reflect.Slice || r.Kind() == reflect.Array:
		list := make([]*Value, r.Len())
		for i := range list {
			list[i] = Of(r.Index(i).Interface())
		}
		return &Value{Data: list}
	case r.Kind() == reflect.Map:
		t, values := &Table{}, map[string]*Value{}
		for key, value := range r.Seq2() {
			t.Keys = append(t.Keys, fmt.Sprint(key))
			values[fmt.Sprint(key)] = Of(value.Interface())
		}
		slices.Sort(t.Keys)
		for _, key := range t.Keys {
			t.Values = append(t.Values, values[key])
		}
		return &Value{Data: t}
	default:
		return &Value{Data: fmt.Sprint(r)}
	}
}

// At gives v and all its parts one place, and returns v.
func (v *Value) At(place Place) *Value {
	v.Place = place
	parts, _ := v.Data.([]*Value)
	if table, ok := v.Data.(*Table); ok {
		parts = table.Values
	}
	for _, part := range parts {
		part.At(place)
	}
	return v
}

// Plain returns v as a bool, float64, string, []any or map[string]any.
func (v *Value) Plain() any {
	switch data := v.Data.(type) {
	case int64:
		return float64(data)
	case []*Value:
		list := make([]any, len(data))
		for i, item := range data {
			list[i] = item.Plain()
		}
		return list
	case *Table:
		table := make(map[string]any, len(data.Keys))
		for i, key := range data.Keys {
			table[key] = data.Values[i].Plain()
		}
		return table
	}
	return v.Data
}

// Number returns a finite number, which may be in quotes or a fraction such as "1/7".
// Like those of Int, Bool and Text, its error begins with the value, so that Named can label it.
func (v *Value) Number() (float64, error) {
	var x float64
	switch data := v.Data.(type) {
	case int64:
		x = float64(data)
	case float64:
		x = data
	case string:
		if strings.Contains(data, ",") {
			return 0, v.Errorf("%s: expected a number: write decimals with a point, and a list in square brackets", v)
		}
		top, bottom, isFraction := strings.Cut(data, "/")
		if !isFraction {
			bottom = "1"
		}
		numerator, err1 := strconv.ParseFloat(strings.TrimSpace(top), 64)
		denominator, err2 := strconv.ParseFloat(strings.TrimSpace(bottom), 64)
		if err1 != nil || err2 != nil || math.IsInf(denominator, 0) {
			return 0, v.Errorf(`%s: expected a number such as 0.25 or "1/4"`, v)
		}
		x = numerator / denominator
	default:
		return 0, v.Errorf("%s: expected a number", v)
	}
	if !Finite(x) {
		return 0, v.Errorf("%s: expected a finite number", v)
	}
	return x, nil
}

// Int returns a whole number, which may be written as 1e5.
func (v *Value) Int() (int, error) {
	if n, ok := v.Data.(int64); ok {
		return int(n), nil
	}
	x, err := v.Number()
	switch {
	case err != nil || x != math.Trunc(x):
		return 0, v.Errorf("%s: expected a whole number", v)
	case math.Abs(x) >= math.MaxInt:
		return 0, v.Errorf("%s: too large for a whole number", v)
	}
	return int(x), nil
}

// Bool returns true or false, which may be in quotes, or written as yes and no, on and off, or 1 and 0.
func (v *Value) Bool() (bool, error) {
	text, _ := v.Text()
	switch fold(text) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, v.Errorf("%s: expected true or false", v)
}

// Text returns a string. A number or a boolean serves as a name.
func (v *Value) Text() (string, error) {
	switch data := v.Data.(type) {
	case string:
		return data, nil
	case []*Value, *Table:
		return "", v.Errorf("%s: expected one name or text in quotes", v)
	}
	return v.TOML(), nil
}

// List returns the items of a list. Anything else is a list of one.
func (v *Value) List() []*Value {
	if list, ok := v.Data.([]*Value); ok {
		return list
	}
	return []*Value{v}
}

// Named turns a conversion's error, "value: reason", into "key = value: reason". Nil stays nil.
func Named(key string, err error) error {
	if bad, ok := errors.AsType[*Error](err); ok {
		return bad.Errorf("%s = %s", key, bad.Message)
	}
	return err
}

// Finite reports whether x is neither infinite nor NaN.
func Finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
