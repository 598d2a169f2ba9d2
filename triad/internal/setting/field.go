package setting

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad/learn"
)

// A Field says which values a setting takes, and ties it to its place in Settings. Outside
// Settings, a value is a bool, a string or a float64.
type Field struct {
	// Numeric marks a number from Min to Max. It may be given as a range.
	Numeric, Whole bool
	Min, Max       float64
	// Words lists the values of a setting that chooses among words.
	Words []string

	methods []*learn.Method // behind the Words of the setting method
	read    func(*input.Value) (any, error)
	get     func(*Settings) any
	set     func(*Settings, any)
}

// stored returns f, keeping its values in a field of type T.
func stored[V, T any](f Field, at func(*Settings) *T, to func(V) T, from func(T) V) Field {
	f.get = func(s *Settings) any { return from(*at(s)) }
	f.set = func(s *Settings, value any) { *at(s) = to(value.(V)) }
	return f
}

// optional returns f for a setting that is unset while its field is "" or 0.
func optional(f Field) Field {
	get := f.get
	f.get = func(s *Settings) any {
		if value := get(s); value != "" && value != 0.0 {
			return value
		}
		return nil
	}
	return f
}

func same[T any](value T) T { return value }

func readBool(v *input.Value) (any, error) { return v.Bool() }

func flag(at func(*Settings) *bool) Field { return stored(Field{read: readBool}, at, same, same) }

// double is a flag with a third value, "inverse".
func double() Field {
	const inverse = "inverse"
	return Field{
		read: func(v *input.Value) (any, error) {
			if text, _ := v.Text(); input.Key(text) == inverse {
				return inverse, nil
			}
			on, err := v.Bool()
			if err != nil {
				err = v.Errorf(`%s: expected true, false or "inverse"`, v)
			}
			return on, err
		},
		get: func(s *Settings) any {
			if s.Inverse {
				return inverse
			}
			return s.Double
		},
		set: func(s *Settings, value any) { s.Double, s.Inverse = value != false, value == inverse },
	}
}

// either is a choice between two words, kept as whether it is the second.
func either(first, second string, at func(*Settings) *bool) Field {
	return stored(oneOf([]string{first, second}), at, func(word string) bool { return word == second }, func(on bool) string {
		if on {
			return second
		}
		return first
	})
}

func word[T ~string](known []T, at func(*Settings) *T) Field {
	words := make([]string, len(known))
	for i, word := range known {
		words[i] = string(word)
	}
	return stored(oneOf(words), at, func(word string) T { return T(word) }, func(word T) string { return string(word) })
}

func method(known []*learn.Method) Field {
	names := make([]string, len(known))
	for i, m := range known {
		names[i] = m.Name
	}
	f := oneOf(names)
	f.methods = known
	f.get = func(s *Settings) any { return s.Method.Name }
	f.set = func(s *Settings, name any) { s.setMethod(known[slices.Index(names, name.(string))]) }
	return f
}

func oneOf(words []string) Field {
	return Field{Words: words, read: func(v *input.Value) (any, error) {
		text, err := v.Text()
		if err != nil {
			return nil, err
		}
		if name, ok := input.Match(text, words); ok {
			return name, nil
		}
		return nil, v.Errorf("%s: the nearest known value is %q (all: %s)", v, input.Nearest(text, words), strings.Join(words, ", "))
	}}
}

// number is whole if its field is.
func number[T float64 | int | int64](lowest, highest float64, at func(*Settings) *T) Field {
	_, fractional := any(T(0)).(float64)
	return stored(between(lowest, highest, !fractional), at, func(x float64) T { return T(x) }, func(x T) float64 { return float64(x) })
}

func between(lowest, highest float64, whole bool) Field {
	return Field{Numeric: true, Whole: whole, Min: lowest, Max: highest, read: func(v *input.Value) (any, error) {
		x, err := v.Number()
		switch {
		case err != nil:
			return nil, err
		case x < lowest && math.IsInf(highest, 1):
			return nil, v.Errorf("%s: must be at least %s", v, input.Of(lowest))
		case x < lowest || x > highest:
			return nil, v.Errorf("%s: must be from %s to %s", v, input.Of(lowest), input.Of(highest))
		case whole:
			_, err = v.Int()
		}
		return x + 0, err // −0 + 0 is 0
	}}
}

func positive(at func(*Settings) *float64) Field {
	f := number(0, math.Inf(1), at)
	f.read = func(v *input.Value) (any, error) {
		x, err := v.Number()
		if err == nil && x <= 0 {
			err = v.Errorf("%s: must be above 0 (try 0.01)", v)
		}
		return x, err
	}
	return f
}

// maxDataset is the most transitions that each seed may draw.
const maxDataset = 1e6

// dataset is a number of transitions, or the path of a log.
func dataset() Field {
	size := optional(number(0, maxDataset, func(s *Settings) *int { return &s.DatasetSize }))
	f := size
	f.read = func(v *input.Value) (any, error) {
		if _, err := v.Number(); err == nil {
			return size.read(v)
		}
		if path, isText := v.Data.(string); isText && path != "" {
			return path, nil
		}
		return nil, v.Errorf("%s: give a number of transitions, or the path of a CSV log", v)
	}
	f.get = func(s *Settings) any {
		if s.DatasetFile != "" {
			return s.DatasetFile
		}
		return size.get(s)
	}
	f.set = func(s *Settings, value any) {
		count, _ := value.(float64)
		s.DatasetFile, _ = value.(string)
		s.DatasetSize = int(count)
	}
	return f
}

// parameter is the Field of an environment's parameters, which the environment checks.
var parameter = Field{Numeric: true, read: func(v *input.Value) (any, error) {
	_, err := v.Text()
	return v.Plain(), err
}}

const maxWidth = 4096

// layers is the widths of hidden layers, which users write as "32x32".
func layers(at func(*Settings) *[]int) Field {
	parse := func(text string) (widths []int) {
		for part := range strings.SplitSeq(strings.NewReplacer("X", "x", "×", "x", " ", "").Replace(text), "x") {
			width, _ := strconv.Atoi(part) // 0 or huge, if it is no number
			widths = append(widths, width)
		}
		return widths
	}
	format := func(widths []int) string {
		parts := make([]string, len(widths))
		for i, width := range widths {
			parts[i] = strconv.Itoa(width)
		}
		return strings.Join(parts, "x")
	}
	read := func(v *input.Value) (any, error) {
		text, err := v.Text()
		widths := parse(text)
		if err == nil && (slices.Min(widths) < 1 || slices.Max(widths) > maxWidth) {
			err = v.Errorf(`%s: expected widths from 1 to %d joined by x, as in "32x32"`, v, maxWidth)
		}
		return format(widths), err
	}
	return stored(Field{read: read}, at, parse, format)
}
