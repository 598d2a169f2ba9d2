// Package experiment reads experiments, multiplies them out into cells, and finds every fault in
// them before anything is trained.
package experiment

import (
	"maps"
	"regexp"
	"strings"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad/internal/setting"
)

// An Experiment is a set of cells: every combination of the values of its settings.
type Experiment struct {
	Name        string
	Description string
	Optional    bool // the command line runs it only by name, or with --all

	// Settings holds what an experiment file would, under dotted names such as "env", "alpha" and
	// "params.states". A value is a bool, a number, a string, a slice of them, or a Range.
	Settings map[string]any
	// MDPs are environments to run beside those that the setting env names.
	MDPs []*envs.MDP
	// Methods are rules that the setting method may name, beside the registered ones.
	Methods []Method

	place    input.Place
	requests []request          // its figures and tables
	written  map[string]reading // by the names of Settings
}

// A reading is a setting as it was written, with its lines, and the values that it stands for.
type reading struct {
	*input.Value
	choice setting.Choice
}

// Set overrides one setting, given as KEY=VALUE. The value is TOML, in which words need no quotes.
// The keys figure and table add one, as in "figure={x=alpha, lines=method}".
func (e *Experiment) Set(assignment string) error {
	at := input.Place{File: "--set"}
	key, text, ok := strings.Cut(assignment, "=")
	if !ok || strings.TrimSpace(text) == "" {
		return at.Errorf("%s: expected KEY=VALUE, as in alpha=0.05", input.Of(assignment))
	}
	e.Settings, e.written = maps.Clone(e.Settings), maps.Clone(e.written) // copies of e keep theirs
	specs, err := Specs(e.Methods)
	if err != nil {
		return err
	}
	return e.read(specs, &input.Table{Keys: []string{strings.TrimSpace(key)}, Values: []*input.Value{parseValue(text, at)}}, true)
}

// token matches a quoted string, or whatever else lies between the punctuation of lists and tables.
var token = regexp.MustCompile(`\s*("(\\.|[^"\\])*"|'[^']*')\s*|[^][{},=]+=?`)

func parseValue(text string, at input.Place) *input.Value {
	text = strings.TrimSpace(text)
	value := parseTOMLValue(text)
	if value == nil && strings.ContainsAny(text[:1], "[{") {
		value = parseTOMLValue(token.ReplaceAllStringFunc(text, func(word string) string {
			word = strings.TrimSpace(word)
			if word == "" || strings.HasSuffix(word, "=") || parseTOMLValue(word) != nil {
				return word
			}
			return input.Of(word).TOML()
		}))
	}
	if value == nil {
		value = input.Of(text)
	}
	return value.At(at)
}

func parseTOMLValue(text string) *input.Value {
	document, err := input.ParseTOML("", []byte("value = "+text))
	if err != nil {
		return nil
	}
	if table, _ := document.Data.(*input.Table); len(table.Values) == 1 {
		return table.Values[0]
	}
	return nil
}

// read checks a table of keys and takes them in.
func (e *Experiment) read(specs setting.Specs, table *input.Table, override bool) error {
	if e.Settings == nil {
		e.Settings = map[string]any{}
	}
	if e.written == nil {
		e.written = map[string]reading{}
	}
	var faults input.Faults
	for key, value := range setting.Flatten(e.takeRequests(table, &faults)) {
		name, err := specs.Name(key, value.Place, "name", "description", "optional", "figure", "table")
		switch _, repeated := e.Settings[name]; {
		case err != nil:
		case name == "name":
			e.Name, err = value.Text()
			err = input.Named(name, err)
		case name == "description":
			e.Description, err = value.Text()
			err = input.Named(name, err)
		case name == "optional":
			e.Optional, err = value.Bool()
			err = input.Named(name, err)
		case repeated && !override:
			err = value.Errorf("%s is set twice: keep one", name)
		default:
			var choice setting.Choice
			choice, err = specs.Read(name, value)
			e.Settings[name], e.written[name] = value.Plain(), reading{value, choice}
		}
		faults.Add(err)
		if faults.Full() {
			break
		}
	}
	return faults.Err()
}
