package envs

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"example.com/triadlab.git/envs/internal/catalog"
	"example.com/triadlab.git/envs/internal/format"
	"example.com/triadlab.git/internal/input"
)

// A Source is a built-in environment, or a file that has been read: it makes an MDP for any
// choice of its parameters.
type Source interface {
	ParamNames() []string
	// Open leaves Gamma NaN if a file gives no discount; supply one with WithGamma.
	Open(params map[string]any) (*MDP, error)
}

// Find returns what ref names: a built-in, or else the file at that path, relative to dir.
func Find(ref, dir string) (Source, error) {
	if b, ok := catalog.Lookup(ref); ok {
		return b, nil
	}
	path := input.Resolve(ref, dir)
	if _, err := os.Stat(path); strings.TrimSpace(ref) == "" || errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(ref, `./\`) {
		if _, err := os.Stat(path + ".toml"); err == nil {
			return nil, input.Errorf("unknown environment %q: for the file, write %q", ref, ref+".toml")
		}
		return nil, input.Place{}.Unknown("environment", ref, catalog.Names())
	}
	data, err := input.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return format.Parse(path, data)
}

// Open returns the MDP of what [Find] finds, under one choice of its parameters.
func Open(ref, dir string, params map[string]any) (*MDP, error) {
	source, err := Find(ref, dir)
	if err != nil {
		return nil, err
	}
	return source.Open(params)
}
