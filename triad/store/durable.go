package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// A dirtyDirs is the set of folders whose entries have changed. Syncing a file saves only its
// contents: its name, or a rename, survives a power cut only once its folder is synced too.
type dirtyDirs map[string]bool

// mkdirAll is os.MkdirAll.
func (d dirtyDirs) mkdirAll(path string) error {
	for dir := filepath.Clean(path); dir != filepath.Dir(dir) && !exists(dir); dir = filepath.Dir(dir) {
		d[filepath.Dir(dir)] = true
	}
	return os.MkdirAll(path, 0o777)
}

// move renames a file, and makes the folder that it goes to.
func (d dirtyDirs) move(from, to string) error {
	if err := d.mkdirAll(filepath.Dir(to)); err != nil {
		return err
	}
	d[filepath.Dir(from)], d[filepath.Dir(to)] = true, true
	return os.Rename(from, to)
}

// sync syncs the folders that still exist, and empties the set.
func (d dirtyDirs) sync() error {
	for dir := range d {
		if err := syncDir(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	clear(d)
	return nil
}

// syncDir does nothing where a folder cannot be synced: on Windows, on some network file systems,
// and without leave to read it. It is a variable so that a test can watch it.
var syncDir = func(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	dir, err := os.Open(path)
	if err == nil {
		defer dir.Close()
		err = dir.Sync()
	}
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
