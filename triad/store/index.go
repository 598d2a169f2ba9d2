package store

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const indexFile = storeDir + "/index.json"

// An index says what the top of an output folder holds.
type index struct {
	Latest string `json:"latest"` // a Run
	// Files holds the digests under which a file counts as ours: two while it is being replaced.
	Files map[string][]string `json:"files"`
	// Lost is set from when an index is found damaged or deleted until whole results are next
	// published. Meanwhile a file that is not in Files may be ours or the user's.
	Lost bool `json:"lost,omitempty"`
}

// readIndex returns an empty index for a new folder, and a Lost one if it cannot be trusted.
func readIndex(dir string) (index, error) {
	text, err := os.ReadFile(filepath.Join(dir, indexFile))
	if errors.Is(err, fs.ErrNotExist) {
		return index{Lost: len(storedRuns(dir)) > 0}, nil
	}
	if err != nil {
		return index{}, err
	}
	var ix index
	valid := json.Unmarshal(text, &ix) == nil && isRun(ix.Latest)
	for name := range ix.Files {
		valid = valid && filepath.IsLocal(name)
	}
	if !valid {
		return index{Lost: true}, nil
	}
	return ix, nil
}

// storedRuns lists the runs that have a folder in dir's store.
func storedRuns(dir string) []string {
	names, _ := fs.Glob(os.DirFS(filepath.Join(dir, storeDir)), "*")
	return slices.DeleteFunc(names, func(name string) bool { return !isRun(name) })
}

// isRun reports whether name is made of digests, and so is safe as a run's folder.
func isRun(name string) bool { return name != "" && strings.Trim(name, "0123456789abcdef-") == "" }
