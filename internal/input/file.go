package input

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize is the size of the largest file that ReadFile accepts, in bytes.
const MaxFileSize = 64 << 20

// ReadFile returns the contents of a regular file. Every failure is an Error.
func ReadFile(path string) ([]byte, error) { return ReadFileUpTo(path, MaxFileSize) }

// ReadFileUpTo is ReadFile with another limit.
func ReadFileUpTo(path string, limit int64) ([]byte, error) {
	at := Place{File: path}
	if files := confined.Load(); files != nil {
		if data, ok := (*files)[path]; ok {
			return data, nil
		}
		return nil, at.Errorf("no file can be read here: write the numbers in place, or use the command line")
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Stat(path + ".txt"); err == nil { // as Notepad saves it, and Explorer hides
			return nil, at.Errorf("no such file, but there is one with .txt added: rename it")
		}
		return nil, at.Errorf("no such file")
	case err != nil:
		return nil, at.Errorf("cannot be read: %v", errors.Unwrap(err))
	case info.IsDir():
		return nil, at.Errorf("is a folder: name a file in it")
	case !info.Mode().IsRegular():
		return nil, at.Errorf("is a device or a pipe: save its contents to a file")
	case info.Size() > limit:
		return nil, at.Errorf("is %.1f MB, above the limit of %d MB", float64(info.Size())/(1<<20), limit>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, at.Errorf("cannot be read: %v", errors.Unwrap(err))
	}
	return data, nil
}

// Exists reports whether there may be a file at path.
func Exists(path string) bool {
	if files := confined.Load(); files != nil {
		return (*files)[path] != nil
	}
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

var confined atomic.Pointer[map[string][]byte]

// Confine replaces the disk by some files in memory, by path, for the whole process. It may be
// called again with other files, but it cannot be undone.
func Confine(files map[string][]byte) { confined.Store(&files) }

// Decode returns a file's text as UTF-8, following its byte-order mark if it has one.
func Decode(file string, data []byte) ([]byte, error) {
	if len(data) == 0 || data[0] < 0xEF { // it has none, and a large file is not copied
		return data, nil
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, Place{File: file}.Errorf("%v: save the file as UTF-8", err)
	}
	return text, nil
}

// Resolve returns a path that was written relative to dir.
func Resolve(path, dir string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
