package store

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"example.com/triadlab.git/internal/input"
)

const (
	pendingDir = storeDir + "/pending"   // files that are written but not yet in place
	asideDir   = storeDir + "/set-aside" // files that were replaced while the index was lost
)

// A folder is an output folder while this process holds its lock.
type folder struct {
	dir string
	index
	note   Note
	staged int // how many files have been written to pendingDir
	dirty  dirtyDirs
}

// change calls do with dir locked. Locks end with their process, so a crash leaves none behind.
func change(ctx context.Context, dir string, note Note, do func(*folder) error) error {
	f := &folder{dir: dir, note: note, dirty: dirtyDirs{}}
	if err := f.dirty.mkdirAll(f.path(storeDir)); err != nil {
		if errors.Is(err, syscall.ENOSPC) {
			return err
		}
		return input.Errorf("cannot store results in %s (%v): choose another folder", dir, errors.Unwrap(err))
	}
	held, err := lock(ctx, f.path(storeDir+"/index.lock"), func() {})
	if err != nil {
		return err
	}
	defer held.Close()
	f.index, err = readIndex(dir)
	if err != nil {
		return err
	}
	// A crash may have left staged files.
	if err := errors.Join(os.RemoveAll(f.path(pendingDir)), os.Mkdir(f.path(pendingDir), 0o777)); err != nil {
		return err
	}
	return errors.Join(do(f), os.RemoveAll(f.path(pendingDir)), f.dirty.sync())
}

// lock takes the lock at path, and calls waiting first if another process has it.
func lock(ctx context.Context, path string, waiting func()) (*flock.Flock, error) {
	// NFS grants an exclusive lock only on a file that is open for writing.
	l := flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	held, err := l.TryLock()
	if !held && err == nil {
		waiting()
		_, err = l.TryLockContext(ctx, 50*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", path, err)
	}
	return l, nil
}

// begin makes run the latest, unless its results would have nowhere to go.
func begin(ctx context.Context, dir, run string, note Note) error {
	return change(ctx, dir, note, func(f *folder) error {
		if !f.Lost && f.foreign(resultsFile) {
			return input.Errorf("%s was edited or is not triad's, and would be overwritten: "+
				"move it, or choose another folder", f.path(resultsFile))
		}
		if err := f.turnTo(run); err != nil {
			return err
		}
		return f.dirty.mkdirAll(f.path(storeDir + "/" + run))
	})
}

// turnTo makes run the latest. An earlier run's results.json moves to that run's folder. Its
// report is removed, since it can be drawn again from those results.
func (f *folder) turnTo(run string) error {
	if f.Latest == run {
		return nil
	}
	if f.Lost && f.Latest == "" {
		f.note.printf("%s is damaged or missing, so it is written anew: the stored cells are reused, and any file that is replaced is kept in %s",
			f.path(indexFile), f.path(asideDir))
	}
	if err := f.setAside(resultsFile); err != nil {
		return err
	}
	if f.Latest != "" {
		earlier := f.path(storeDir + "/" + f.Latest)
		if f.ours(resultsFile) {
			if err := f.dirty.move(f.path(resultsFile), filepath.Join(earlier, resultsFile)); err != nil {
				return err
			}
		}
		if exists(earlier) {
			f.note.printf("%s held results of %s: they are kept in %s", f.dir, difference(f.Latest, run), earlier)
		}
	}
	f.Latest = run
	return f.keepOnly(map[string][]string{})
}

// setAside moves a file that may be the user's out of the way, if the index is lost.
func (f *folder) setAside(name string) error {
	if !f.Lost || !f.foreign(name) {
		return nil
	}
	sum := f.digest(name)
	if sum == "" {
		return nil
	}
	return f.dirty.move(f.path(name), f.path(asideDir+"/"+sum[:8]+"-"+filepath.Base(name)))
}

// keepOnly removes our files except the given ones, and saves those as the index's Files.
func (f *folder) keepOnly(files map[string][]string) error {
	for _, name := range slices.Sorted(maps.Keys(f.Files)) {
		if files[name] != nil || !f.ours(name) {
			continue
		}
		if err := os.Remove(f.path(name)); err != nil {
			return err
		}
		parent := filepath.Dir(name)
		for parent != "." {
			if err := syscall.Rmdir(f.path(parent)); err != nil { // it is not empty
				break
			}
			parent = filepath.Dir(parent)
		}
		f.dirty[f.path(parent)] = true
	}
	f.Files = files
	return f.saveIndex()
}

// saveIndex replaces the index. On disk, that comes after every earlier change and before any later one.
func (f *folder) saveIndex() error {
	if err := f.dirty.sync(); err != nil {
		return err
	}
	temporary, _, err := f.stage(func(w io.Writer) error { return json.NewEncoder(w).Encode(f.index) })
	if err != nil {
		return err
	}
	return errors.Join(f.dirty.move(temporary, f.path(indexFile)), f.dirty.sync())
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

// digest returns the digest of a file, or "" unless it is a regular file that can be read.
func (f *folder) digest(name string) string {
	if info, err := os.Lstat(f.path(name)); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	sum, err := digestFile(f.path(name))
	if err != nil {
		return ""
	}
	return sum
}

// ours reports whether name is still as we wrote it.
func (f *folder) ours(name string) bool {
	sum := f.digest(name)
	return sum != "" && slices.Contains(f.Files[name], sum)
}

// foreign reports whether writing name would destroy someone else's work.
func (f *folder) foreign(name string) bool { return exists(f.path(name)) && !f.ours(name) }

// stage writes and syncs a file in pendingDir, from where it can be renamed into place.
func (f *folder) stage(write func(io.Writer) error) (path, digest string, err error) {
	f.staged++
	path = f.path(fmt.Sprint(pendingDir, "/", f.staged))
	file, err := os.Create(path)
	if err != nil {
		return "", "", err
	}
	hash := sha256.New()
	buffer := bufio.NewWriterSize(io.MultiWriter(file, hash), 1<<16)
	for _, step := range []func() error{func() error { return write(buffer) }, buffer.Flush, file.Sync} {
		if err := step(); err != nil {
			file.Close()
			return "", "", err
		}
	}
	return path, hex.EncodeToString(hash.Sum(nil)), file.Close()
}
