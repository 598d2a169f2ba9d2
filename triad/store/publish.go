package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
)

// Publish puts results.json and the report, given by relative slash-separated path, at the top of
// dir, and removes what is left of an earlier report. Each file appears whole or not at all.
// Results that lack cells get the report alone.
//
// A file that someone else wrote or edited stays as it is: the error names it, and the other files
// are still written.
func Publish(ctx context.Context, dir string, results Stored, report map[string][]byte, note Note) error {
	if !isRun(results.Run) {
		return fmt.Errorf("%q cannot name a run", results.Run)
	}
	files := map[string]func(io.Writer) error{}
	for name, contents := range report {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("the report's file %q would lie outside %s", name, dir)
		}
		files[name] = func(w io.Writer) error {
			_, err := w.Write(contents)
			return err
		}
	}
	if results.whole() {
		files[resultsFile] = results.Encode
	}
	return change(ctx, dir, note, func(f *folder) error {
		if err := f.turnTo(results.Run); err != nil {
			return err
		}
		return f.replace(files)
	})
}

// replace stages every file before it touches any, so that a full disk leaves the old ones. The
// index learns the new digests before the files move, so that a crash leaves none looking foreign.
func (f *folder) replace(files map[string]func(io.Writer) error) error {
	var refusals []error
	moves := map[string]string{}
	// final is the index's Files afterwards, and both has the old digests too.
	final, both := map[string][]string{resultsFile: f.Files[resultsFile]}, map[string][]string{}
	maps.Copy(both, f.Files)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		temporary, sum, err := f.stage(files[name])
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", f.path(name), cmp.Or(errors.Unwrap(err), err))
		}
		if f.digest(name) != sum {
			if err := f.setAside(name); err != nil {
				return err
			}
			if f.foreign(name) {
				refusals = append(refusals, fmt.Errorf("%s was edited or is not triad's, so it is left as it is: "+
					"move it and run again to get a fresh one", f.path(name)))
				continue
			}
			moves[name] = temporary
		}
		final[name], both[name] = []string{sum}, append(both[name], sum)
	}
	f.Files = both
	if err := f.saveIndex(); err != nil {
		return err
	}
	for name, temporary := range moves {
		if err := f.dirty.move(temporary, f.path(name)); err != nil {
			return err
		}
	}
	f.Lost = f.Lost && files[resultsFile] == nil
	return errors.Join(append(refusals, f.keepOnly(final))...)
}
