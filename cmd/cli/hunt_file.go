package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/triadlab.git/internal/input"
)

func namesFile(out string) bool { return strings.EqualFold(filepath.Ext(out), ".toml") }

// checkFree refuses an --out that could only be written by overwriting a file.
func checkFree(out string) error {
	if info, err := os.Stat(out); err == nil && (namesFile(out) || !info.IsDir()) {
		return input.Errorf("--out %s: it exists, and is left as it is: choose another name", out)
	}
	return nil
}

// writeFind writes an environment file and returns its path. In a folder it takes the first name
// that is free, or that holds these very bytes.
func writeFind(out, name, text string) (string, error) {
	var path string
	var err error
	if namesFile(out) {
		path, err = out, cmp.Or(os.MkdirAll(filepath.Dir(out), 0o777), createFile(out, text))
	} else {
		path, err = writeNew(filepath.Clean(out), name, newFile{".toml", text})
		path += ".toml"
	}
	if err != nil {
		return "", fmt.Errorf("the find could not be written (%w): name another place with --out", err)
	}
	return path, nil
}
