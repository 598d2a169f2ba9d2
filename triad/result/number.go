package result

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/mat"
)

// A Number is a float64 that JSON can always hold: one that is not finite is written as null,
// and read back as NaN. Readers therefore treat NaN and ±Inf alike.
type Number float64

// None stands for a number that does not exist.
var None = Number(math.NaN())

// Finite reports whether n is neither NaN nor infinite.
func (n Number) Finite() bool { return math.Abs(float64(n)) <= math.MaxFloat64 }

// MarshalJSON writes the shortest digits that read back as n.
func (n Number) MarshalJSON() ([]byte, error) {
	if !n.Finite() {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, float64(n), 'g', -1, 64), nil
}

// UnmarshalJSON reads a number or null.
func (n *Number) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		*n = None
		return nil
	}
	value, err := strconv.ParseFloat(string(text), 64)
	*n = Number(value)
	return err
}

// Numbers converts a slice.
func Numbers(values []float64) []Number {
	numbers := make([]Number, len(values))
	for i, v := range values {
		numbers[i] = Number(v)
	}
	return numbers
}

// Floats converts a slice back.
func Floats(numbers []Number) []float64 {
	values := make([]float64, len(numbers))
	for i, n := range numbers {
		values[i] = float64(n)
	}
	return values
}

// Rows converts a matrix.
func Rows(m *mat.Dense) [][]Number {
	rows := make([][]Number, m.RawMatrix().Rows)
	for i := range rows {
		rows[i] = Numbers(m.RawRowView(i))
	}
	return rows
}
