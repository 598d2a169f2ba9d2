package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/triadlab.git/triad/result"
)

// A Job is the work that one Journal records.
type Job struct {
	Outline       *result.Set // the plan's Outline, with Program and Command filled in
	IDs           []string    // the plan's IDs
	Shard, Shards int         // from 1; zero for the whole plan
	Note          Note
}

// Open makes job the latest run in dir and returns its journal. It waits for any other process
// that is running the same shard there.
func Open(ctx context.Context, dir string, job Job) (*Journal, error) {
	build, err := executable()
	if err != nil {
		return nil, fmt.Errorf("cannot identify this program: %w", err)
	}
	return open(ctx, dir, job, build)
}

func open(ctx context.Context, dir string, job Job, build string) (*Journal, error) {
	j := &Journal{build: build, indexes: make(map[string]int, len(job.IDs)), found: map[string]place{}}
	for i, id := range job.IDs {
		j.indexes[id] = i
	}
	// The sources count too: a setting that no cell uses changes no ID, but may change a note.
	plan := []string{digest(job.IDs...)}
	for _, e := range job.Outline.Experiments {
		plan = append(plan, e.Source)
		for _, v := range e.Views {
			plan = append(plan, v.Source)
		}
	}
	j.run = build[:8] + "-" + digest(plan...)[:12]
	head := header{Stored{j.run, job.Outline}, max(job.Shard, 1), max(job.Shards, 1)}

	if err := begin(ctx, dir, j.run, job.Note); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, storeDir, j.run, journalName(head.Shard, head.Shards))
	var err error
	j.lock, err = lock(ctx, strings.TrimSuffix(path, ".log")+".lock", func() {
		job.Note.printf("another process is running the same cells in %s: waiting for it", dir)
	})
	if err != nil {
		return nil, err
	}
	if err := j.resume(path, head); err != nil {
		return nil, errors.Join(err, j.release())
	}
	j.indexOthers(dir, head)
	return j, nil
}

func journalName(shard, shards int) string { return fmt.Sprintf("%d-of-%d.log", shard, shards) }

// indexOthers finds the cells that this executable stored for other plans, or for other splits of
// this one. They only save time, so a journal that cannot be read is passed over.
func (j *Journal) indexOthers(dir string, head header) {
	root := filepath.Join(dir, storeDir)
	names, _ := fs.Glob(os.DirFS(root), head.build()+"-*/*.log")
	for _, name := range names {
		if strings.HasPrefix(name, j.run) && strings.HasSuffix(name, fmt.Sprintf("-of-%d.log", head.Shards)) {
			continue
		}
		file, err := os.Open(filepath.Join(root, name))
		if err != nil {
			continue
		}
		before := len(j.found)
		_, _ = j.index(file)
		if len(j.found) > before {
			j.others = append(j.others, file)
		} else {
			file.Close()
		}
	}
}

// index notes where each of a file's records lies, and reports whether its last line is cut short.
func (j *Journal) index(file *os.File) (torn bool, err error) {
	return scan(file, func(r record) error {
		if _, ok := j.found[r.key]; !ok {
			j.found[r.key] = place{file, r.offset, len(r.json)}
		}
		return nil
	})
}

// resume opens the journal itself, and starts a fresh line if the last one was cut short.
func (j *Journal) resume(path string, head header) (err error) {
	j.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	if err := syncDir(filepath.Dir(path)); err != nil {
		return err
	}
	torn, err := j.index(j.file)
	if err == nil && torn {
		_, err = j.file.WriteString("\n")
	}
	if err != nil || j.found[headerKey].file == j.file {
		return err
	}
	return j.append(headerKey, head)
}
