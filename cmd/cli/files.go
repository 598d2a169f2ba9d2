package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/triadlab.git/internal/escape"
)

// A newFile is one of several that share a name.
type newFile struct{ extension, content string }

// writeNew writes files in a folder without overwriting any, and returns their path without its
// extension. It numbers the name until each file is either missing or holds these very bytes.
func writeNew(folder, name string, files ...newFile) (string, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	stem := filepath.Join(folder, escape.FileName(name))
	path := stem
	taken := func(f newFile) bool {
		if _, err := os.Lstat(path + f.extension); err != nil {
			return false
		}
		old, err := os.ReadFile(path + f.extension)
		return err != nil || string(old) != f.content
	}
	for n := 2; slices.ContainsFunc(files, taken); n++ {
		path = fmt.Sprintf("%s-%d", stem, n)
	}
	for _, f := range files {
		if err := createFile(path+f.extension, f.content); err != nil && (!errors.Is(err, fs.ErrExist) || taken(f)) {
			return "", err
		}
	}
	return path, nil
}

// createFile writes a new file. If one exists it is left alone, and the error is fs.ErrExist.
func createFile(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if _, err = file.WriteString(text); err == nil {
		err = file.Close()
	}
	if err != nil {
		file.Close()
		os.Remove(path)
	}
	return err
}
