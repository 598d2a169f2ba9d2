// Package note holds remarks as data. The laboratory says what it found, and package reports words it.
package note

import (
	"encoding/json"
	"math"
)

// A Kind says what a Note is about. The package that makes a note declares its Kind.
type Kind string

// Quoted is the Kind of a note that is only its Text: the reason that a user's rule gave, say, or
// a sentence that was stored in results of format 1.
const Quoted Kind = "quoted"

// Values holds the numbers and names of a Note. Each is a float64 or a string.
type Values map[string]any

// A Note is a remark: its kind, and the values that go into its sentence.
type Note struct {
	Kind   Kind   `json:"kind"`
	Values Values `json:"values,omitempty"`
	// Text is the sentence. Only a Quoted note and printed JSON have one.
	Text string `json:"text,omitempty"`
}

// New makes a Note. It keeps values as they read back from JSON: an int becomes a float64, and a
// number that is not finite becomes nil.
func New(kind Kind, values Values) Note {
	for name, value := range values {
		switch x := value.(type) {
		case int:
			values[name] = float64(x)
		case float64:
			if math.IsNaN(x) || math.IsInf(x, 0) {
				values[name] = nil
			}
		}
	}
	return Note{Kind: kind, Values: values}
}

// Quote makes a Quoted note.
func Quote(text string) Note { return Note{Kind: Quoted, Text: text} }

// UnmarshalJSON reads a Note, or the bare sentence that format 1 stored.
func (n *Note) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		n.Kind = Quoted
		return json.Unmarshal(data, &n.Text)
	}
	type fields Note // has no UnmarshalJSON to call again
	return json.Unmarshal(data, (*fields)(n))
}
