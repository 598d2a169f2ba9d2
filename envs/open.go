package envs

import (
	"io"
	"slices"
	"strings"

	"example.com/triadlab.git/envs/internal/catalog"
	"example.com/triadlab.git/envs/internal/format"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/note"
)

// A Source is a built-in environment, or a file that has been read: it makes an MDP for any
// choice of its parameters. Those are a built-in's own, a grid's numbers, and for any environment
// the keys features, initial_weights, initial_action_weights, start, weighting, behavior and target.
type Source interface {
	ParamNames() []string
	// Open leaves Gamma NaN if a file gives no discount; supply one with WithGamma.
	Open(params map[string]any) (*MDP, error)
}

// Find returns what ref names: a built-in, or else the file at that path, relative to dir.
func Find(ref, dir string) (Source, error) {
	if b, ok := catalog.Lookup(ref); ok {
		return builtin{b}, nil
	}
	path := input.Resolve(ref, dir)
	if strings.TrimSpace(ref) == "" || !input.Exists(path) && !strings.ContainsAny(ref, `./\`) {
		if input.Exists(path + ".toml") {
			return nil, input.Errorf("unknown environment %q: for the file, write %q", ref, ref+".toml")
		}
		return nil, input.Place{}.Unknown("environment", ref, catalog.Names())
	}
	return format.Load(path)
}

// SourceOf returns the Source of an MDP that is already made. Its parameters are the keys that
// any environment has.
func SourceOf(m *MDP) Source { return made{m} }

type made struct{ *MDP }

func (made) ParamNames() []string { return slices.Clone(format.Replaceable) }

func (m made) Open(params map[string]any) (*MDP, error) {
	if len(params) == 0 {
		return m.MDP, nil
	}
	return format.Replace(m.MDP, params)
}

// builtin gives a built-in environment the keys that can be replaced, beside its own parameters.
type builtin struct{ catalog.Builtin }

func (b builtin) ParamNames() []string {
	own := b.Builtin.ParamNames()
	return append(own, slices.DeleteFunc(slices.Clone(format.Replaceable), func(key string) bool { return slices.Contains(own, key) })...)
}

func (b builtin) Open(params map[string]any) (*MDP, error) {
	own, keys := map[string]any{}, map[string]any{}
	for name, value := range params {
		_, isOwn := input.Match(name, b.Builtin.ParamNames())
		if _, isKey := input.Match(name, format.Replaceable); isKey && !isOwn {
			keys[name] = value
		} else {
			own[name] = value
		}
	}
	m, err := b.Builtin.Open(own)
	if err != nil {
		return nil, err
	}
	return SourceOf(m).Open(keys)
}

// Open returns the MDP of what [Find] finds, under one choice of its parameters.
func Open(ref, dir string, params map[string]any) (*MDP, error) {
	source, err := Find(ref, dir)
	if err != nil {
		return nil, err
	}
	return source.Open(params)
}

// A Step is one row of a log of experience.
type Step = format.Step

// ReadLog reads the steps of a CSV log, which must keep to the states and actions of m.
func ReadLog(path string, m *MDP) ([]Step, error) { return format.ReadLog(path, m) }

// ReadNumbers returns the numbers of a setting that is a list, or that names a .npy or CSV file.
func ReadNumbers(v *input.Value) ([]float64, error) { return format.ReadNumbers(v) }

// Write writes m as "toml", "csv", "json" or "npz", in a form that Open reads back. The notes say
// what arrays could not hold.
func Write(w io.Writer, m *MDP, kind string) ([]note.Note, error) { return format.Write(w, m, kind) }
