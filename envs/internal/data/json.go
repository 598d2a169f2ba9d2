package data

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"example.com/triadlab.git/internal/input"
)

// A member is the text of one value of a JSON object. Unlike json.RawMessage it is not a copy,
// so its capacity tells where in the document it lies.
type member []byte

func (m *member) UnmarshalJSON(text []byte) error {
	*m = text
	return nil
}

// ReadJSON reads an object as ReadNPZ does an archive. A null is left out.
func ReadJSON(path string, text []byte, kind func(name string) (known, bulky bool)) (*input.Value, error) {
	lines := &input.Lines{File: path, Text: text}
	var members map[string]member
	if err := json.Unmarshal(text, &members); err != nil {
		offset := 0
		if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = int(bad.Offset)
		}
		return nil, lines.At(offset).Errorf("not valid JSON: %v: write it with json.dump, with finite numbers only", err)
	}
	offset := func(name string) int { return cap(text) - cap(members[name]) }
	table := &input.Table{}
	for name, m := range members {
		if string(m) != "null" {
			table.Keys = append(table.Keys, name)
		}
	}
	slices.SortFunc(table.Keys, func(a, b string) int { return cmp.Compare(offset(a), offset(b)) })
	listed := 0
	for _, name := range table.Keys {
		v, m := &input.Value{Place: lines.At(offset(name))}, members[name]
		table.Values = append(table.Values, v)
		known, bulky := kind(name)
		if bulky {
			if a := scanArray(m, v.Place); a != nil {
				v.Data = a
				continue
			}
		}
		if !known {
			continue
		}
		listed += bytes.Count(m, []byte(",")) + bytes.Count(m, []byte("["))
		if listed > input.MaxValues {
			return nil, v.Errorf("%s: is no block of up to %d numbers, and lists more than %d values, which is the limit", input.Key(name), MaxNumbers, input.MaxValues)
		}
		decoder := json.NewDecoder(bytes.NewReader(m))
		decoder.UseNumber()
		*v = *jsonValue(decoder, func() input.Place { return lines.At(offset(name) + int(decoder.InputOffset())) })
	}
	return &input.Value{Place: input.Place{File: path}, Data: table}, nil
}

// jsonValue reads the next value of a document that is known to be valid.
func jsonValue(decoder *json.Decoder, place func() input.Place) *input.Value {
	token, _ := decoder.Token()
	v := &input.Value{Place: place(), Data: token}
	switch token := token.(type) {
	case nil:
		v.Data = "null"
	case json.Number:
		var err error
		if v.Data, err = token.Int64(); err != nil {
			v.Data, _ = token.Float64() // one that is too large is infinite, which readers refuse
		}
	case json.Delim:
		table := &input.Table{}
		for decoder.More() {
			if token == '{' {
				key, _ := decoder.Token()
				table.Keys = append(table.Keys, fmt.Sprint(key))
			}
			table.Values = append(table.Values, jsonValue(decoder, place))
		}
		_, _ = decoder.Token()
		v.Data = table
		if token == '[' {
			v.Data = table.Values
		}
	}
	return v
}

// scanArray reads valid JSON that is a block of numbers, in the memory of those numbers alone.
// It returns nil for anything else.
func scanArray(text []byte, at input.Place) *Array {
	count := bytes.Count(text, []byte(",")) + 1
	if text[0] != '[' || count > MaxNumbers {
		return nil
	}
	a := &Array{Numbers: make([]float64, 0, count), at: at}
	var lengths []int // of the lists that are open
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\n':
			at.Line++
		case ' ', '\t', '\r', ',':
		case '[':
			lengths = append(lengths, 0)
			if len(a.Numbers) == 0 {
				a.Shape = append(a.Shape, 0)
			}
		case ']':
			depth := len(lengths) - 1
			if lengths[depth] == 0 || a.Shape[depth] != 0 && a.Shape[depth] != lengths[depth] {
				return nil
			}
			a.Shape[depth], lengths = lengths[depth], lengths[:depth]
			if depth > 0 {
				lengths[depth-1]++
			}
		default:
			word := text[i : i+max(0, bytes.IndexAny(text[i:], ",] \t\r\n"))]
			x, err := strconv.ParseFloat(string(word), 64)
			if string(word) == "true" {
				x = 1
			} else if err != nil && string(word) != "false" {
				return nil
			}
			if len(lengths) != len(a.Shape) {
				return nil
			}
			lengths[len(lengths)-1]++
			if lengths[len(lengths)-1] == 1 {
				a.lines = append(a.lines, at.Line)
			}
			a.Numbers, i = append(a.Numbers, x), i+len(word)-1
		}
		if len(lengths) > len(a.Shape) {
			return nil
		}
	}
	return a
}
