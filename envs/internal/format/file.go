// Package format reads environments from files, and writes them. Every file becomes a table of the
// keys of an environment file, from which a reader fills in a [build.Draft].
package format

import (
	"bytes"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/internal/data"
	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
)

// A File is a file that has been parsed, together with the one that it names for its transitions.
type File struct {
	path string
	text []byte // of a TOML file, for the lines of its grid
	// layers holds the keys of the named file, if there is one, and then this one's, which replace them.
	layers []*input.Value
}

// A reader fills in a draft from a file.
type reader struct {
	*build.Draft
	text []byte
}

// The extensions of the files that hold only data. Any other file is tried as TOML.
var (
	sheetFiles = []string{".csv", ".tsv"}
	arrayFiles = []string{".json", ".npz"}
)

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// Load reads and parses the file at path.
func Load(path string) (*File, error) {
	contents, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, contents)
}

func readFile(path string) ([]byte, error) {
	if slices.Contains(slices.Concat(sheetFiles, arrayFiles, []string{".npy"}), extension(path)) {
		return input.ReadFileUpTo(path, data.MaxFileSize)
	}
	return input.ReadFile(path)
}

// Parse takes the contents of the file at path.
func Parse(path string, contents []byte) (*File, error) {
	f := &File{path: path}
	keys, err := f.parse(path, contents)
	if err != nil {
		return nil, err
	}
	f.layers = []*input.Value{keys}
	table := keys.Data.(*input.Table)
	if _, ok := input.Match("experiment", table.Keys); ok {
		return nil, input.Place{File: path}.Errorf("is an experiment file, not an environment: run it with `triad run %s`", path)
	}
	for k, typed := range table.Keys {
		key, _ := input.Match(typed, []string{"transitions", "gymnasium"})
		if _, isPath := table.Values[k].Data.(string); key != "" && isPath {
			named, err := parseNamed(key, table.Values[k])
			table.Keys, table.Values = slices.Delete(table.Keys, k, k+1), slices.Delete(table.Values, k, k+1)
			f.layers = []*input.Value{named, keys}
			return f, err
		}
	}
	return f, nil
}

// parse returns the keys of a file of any format.
func (f *File) parse(path string, contents []byte) (*input.Value, error) {
	if extension(path) == ".npz" {
		return aliased(data.ReadNPZ(path, contents, arrayKind))
	}
	text, err := input.Decode(path, contents)
	switch {
	case err != nil:
		return nil, err
	case slices.Contains(sheetFiles, extension(path)):
		return parseSheet(path, text)
	case extension(path) == ".json" || bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")):
		return parseJSON(path, text)
	}
	f.text = text
	keys, err := input.ParseTOML(path, text)
	if err != nil && !slices.Contains([]string{"", ".toml"}, extension(path)) && !bytes.Contains(text, []byte("gamma =")) {
		return nil, unknownFormat(path)
	}
	return keys, err
}

func unknownFormat(path string) error {
	return input.Place{File: path}.Errorf("is in no format that triad reads: those are an environment file (.toml), " +
		"MDP Toolbox arrays (.npz or .json), a Gymnasium table (.json), and transitions or a log of experience (.csv)")
}

// named reads the file whose path is the value of a key. The path is relative to where it was written.
func named(key string, v *input.Value) (path string, contents []byte, err error) {
	path = v.Data.(string)
	if v.Line > 0 {
		path = input.Resolve(path, filepath.Dir(v.File))
	}
	if contents, err = readFile(path); err != nil {
		return "", nil, v.Errorf("%s = %s: %v", key, v, err)
	}
	return path, contents, nil
}

func parseNamed(key string, v *input.Value) (*input.Value, error) {
	path, contents, err := named(key, v)
	switch {
	case err != nil:
		return nil, err
	case key == "gymnasium":
		text, err := input.Decode(path, contents)
		return oneKey(key, path, gymnasiumText(text)), err
	case !slices.Contains(slices.Concat(sheetFiles, arrayFiles), extension(path)):
		return nil, v.Errorf("%s = %s: expected a list of transitions, or a .csv, .json or .npz file", key, v)
	}
	return new(File).parse(path, contents)
}

// oneKey returns a table that holds the contents of a file under a key.
func oneKey(key, path string, contents any) *input.Value {
	at := input.Place{File: path}
	return &input.Value{Place: at, Data: &input.Table{Keys: []string{key}, Values: []*input.Value{{Place: at, Data: contents}}}}
}

// Replaceable lists the keys that can be set for any environment, as if they were its parameters.
var Replaceable = []string{"features", "initial_weights", "initial_action_weights", "start", "weighting", "behavior", "target"}

// ParamNames lists the keys that Open can replace.
func (f *File) ParamNames() []string {
	if _, ok := input.Match("grid", f.layers[len(f.layers)-1].Data.(*input.Table).Keys); ok {
		return slices.Concat(gridKeys, Replaceable)
	}
	return Replaceable
}

// Open checks the file and returns its MDP. Each parameter replaces a key. A list or a table may
// be given as its text.
func (f *File) Open(params map[string]any) (*mdp.MDP, error) {
	r := f.newReader()
	return r.finish(f, params)
}

// Replace returns m with some of its keys replaced.
func Replace(m *mdp.MDP, params map[string]any) (*mdp.MDP, error) {
	f, err := Parse("", m.TOML())
	if err != nil {
		return nil, err
	}
	r := f.newReader()
	r.Grid, r.Cells, r.KeepLoops = m.Grid, make([][2]int, len(m.States)), true
	for i, row := range m.Grid {
		for j, cell := range row {
			if cell.State >= 0 {
				r.Cells[cell.State] = [2]int{i, j}
			}
		}
	}
	if m.Grid == nil {
		r.Cells = nil
	}
	replaced, err := r.finish(f, params)
	if err != nil {
		return nil, err
	}
	maps.Copy(replaced.Params, m.Params)
	return replaced, nil
}

func (f *File) newReader() reader {
	base := filepath.Base(f.path)
	r := reader{build.New(strings.TrimSuffix(base, filepath.Ext(base)), math.NaN()), f.text}
	r.File = input.Place{File: f.path}
	return r
}

func (r reader) finish(f *File, params map[string]any) (*mdp.MDP, error) {
	layers := f.layers
	if len(params) > 0 {
		layers = append(slices.Clip(layers), r.paramKeys(params, f.ParamNames()))
	}
	if r.Faults.Any() || !r.readKeys(r.stack(layers)) {
		return nil, r.Faults.Err()
	}
	return r.Finish()
}

// paramKeys returns parameters as a table of keys, and records them in the MDP.
func (r reader) paramKeys(params map[string]any, known []string) *input.Value {
	table := &input.Table{}
	r.Params = map[string]any{}
	for _, typed := range slices.Sorted(maps.Keys(params)) {
		v := input.Of(params[typed])
		key, ok := input.Match(typed, known)
		if !ok {
			r.Faults.Add(v.Unknown("environment parameter", typed, known))
			continue
		}
		switch data := v.Data.(type) {
		case []*input.Value, *input.Table:
			r.Params[key] = v.TOML()
		case string:
			r.Params[key] = data
			if strings.HasPrefix(data, "[") || strings.HasPrefix(data, "{") {
				v = r.inline(key, data, v.Place)
			}
		default:
			r.Params[key] = v.Plain()
		}
		table.Keys, table.Values = append(table.Keys, key), append(table.Values, v)
	}
	return &input.Value{Data: table}
}

func (r reader) inline(key, text string, at input.Place) *input.Value {
	v, err := input.ParseValue(text, at)
	r.Faults.Add(input.Named(key, err))
	return v
}
