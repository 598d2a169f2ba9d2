package result

import (
	"reflect"
	"strings"
)

// A Measure describes one Summary of a Row. It is declared by the tags of that field:
//
//	json   its name, in JSON, CSV and curves
//	title  its name in tables and on axes
//	unit   see Unit
//	column "true" if every table of rows that have it shows it
type Measure struct {
	Name, Title string
	Unit        Unit
	Column      bool
	// Optional reports that only some rows have it.
	Optional bool

	index []int // of the field
}

// A Unit says what kind of number a measure is, and so how to write and draw it.
type Unit string

// The units. The first two are those of the rewards, so they compare with a Row's Scale.
const (
	Size   Unit = "size"   // never negative, and read on a logarithmic axis
	Signed Unit = "signed" // of either sign
	Share  Unit = "share"  // from 0 to 1
	Rate   Unit = "rate"   // of either sign, per unit of α × steps
)

// Measures lists the measures, in the order of a Row's fields.
var Measures = declaredMeasures()

func declaredMeasures() (list []Measure) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Row]()) {
		if title, ok := field.Tag.Lookup("title"); ok {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			list = append(list, Measure{
				Name: name, Title: title, Unit: Unit(field.Tag.Get("unit")), Column: field.Tag.Get("column") == "true",
				Optional: field.Type.Kind() == reflect.Pointer || len(field.Index) > 1, index: field.Index,
			})
		}
	}
	return list
}

// MeasureNamed returns the measure of a name, and whether there is one.
func MeasureNamed(name string) (Measure, bool) {
	for _, m := range Measures {
		if m.Name == name {
			return m, true
		}
	}
	return Measure{}, false
}

// Of returns a row's summary of the measure, or NoSummary and false if the row does not have it.
func (m Measure) Of(r *Row) (Summary, bool) {
	field, err := reflect.ValueOf(r).Elem().FieldByIndexErr(m.index)
	if err != nil || field.Kind() == reflect.Pointer && field.IsNil() {
		return NoSummary, false
	}
	return *reflect.Indirect(field).Addr().Interface().(*Summary), true
}

// Set gives a row its summary of the measure.
func (m Measure) Set(r *Row, s Summary) {
	field := reflect.ValueOf(r).Elem()
	for _, i := range m.index {
		field = field.Field(i)
		if field.Kind() == reflect.Pointer {
			if field.IsNil() {
				field.Set(reflect.New(field.Type().Elem()))
			}
			field = field.Elem()
		}
	}
	*field.Addr().Interface().(*Summary) = s
}

// ClearMeasures marks the measures that every row has as not taken.
func (r *Row) ClearMeasures() {
	for _, m := range Measures {
		if !m.Optional {
			m.Set(r, NoSummary)
		}
	}
}
