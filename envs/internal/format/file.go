// Package format reads environments from files. Each reader fills in a [build.Draft], which does
// the checks that all formats share.
package format

import (
	"bytes"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
)

// A File is an environment file or a Gymnasium table that has been parsed.
type File struct {
	path     string
	text     []byte
	document *input.Value // nil for a table
}

// Parse takes the contents of the file at path.
func Parse(path string, data []byte) (*File, error) {
	text, err := input.Decode(path, data)
	if err != nil {
		return nil, err
	}
	f := &File{path: path, text: text}
	if strings.EqualFold(filepath.Ext(path), ".json") || bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return f, nil
	}
	if f.document, err = input.ParseTOML(path, text); err != nil {
		return nil, err
	}
	if _, ok := input.Match("experiment", f.document.Data.(*input.Table).Keys); ok {
		return nil, input.Place{File: path}.Errorf("is an experiment file, not an environment: run it with `triad run %s`", path)
	}
	return f, nil
}

// ParamNames lists the file's parameters.
func (f *File) ParamNames() []string { return nil }

// Open checks the file and returns its MDP.
func (f *File) Open(params map[string]any) (*mdp.MDP, error) {
	if len(params) > 0 {
		return nil, input.Errorf("params.%s: only built-in environments have parameters: edit %s instead", slices.Sorted(maps.Keys(params))[0], f.path)
	}
	base := filepath.Base(f.path)
	r := reader{build.New(strings.TrimSuffix(base, filepath.Ext(base)), math.NaN()), f.text}
	r.File = input.Place{File: f.path}
	switch {
	case f.document == nil && r.addGymnasium(f.path, f.text):
		r.Assume(mdp.DefaultStart, r.File, nil)
	case f.document == nil || !r.readFile(r.record(f.document, "", FileKeys)):
		return nil, r.Faults.Err()
	}
	return r.Finish()
}

// A reader fills in a draft from a file.
type reader struct {
	*build.Draft
	text []byte
}
