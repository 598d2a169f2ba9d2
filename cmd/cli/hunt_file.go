package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/triadlab.git/internal/escape"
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
	folder := filepath.Clean(out)
	if namesFile(out) {
		folder = filepath.Dir(out)
	}
	stem := escape.FileName(name)
	path, err := filepath.Join(folder, stem+".toml"), os.MkdirAll(folder, 0o777)
	switch {
	case err != nil:
	case namesFile(out):
		path, err = out, createFile(out, text)
	default:
		for n := 2; ; n++ {
			err = createFile(path, text)
			if !errors.Is(err, fs.ErrExist) {
				break
			}
			if old, err := input.ReadFile(path); err == nil && string(old) == text {
				return path, nil
			}
			path = filepath.Join(folder, fmt.Sprintf("%s-%d.toml", stem, n))
		}
	}
	if err != nil {
		return "", fmt.Errorf("the find could not be written (%w): name another place with --out", err)
	}
	return path, nil
}
