package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/result"
)

// syncDelay bounds what a power cut can lose. A killed process loses nothing that it has saved.
const syncDelay = time.Second

// A header is a journal's first record: results.json without rows, and which shard this is.
type header struct {
	Stored
	Shard  int `json:"shard"`
	Shards int `json:"shards"`
}

// A Journal is the append-only file of one shard's finished cells. It serves as a triad.Store,
// and is safe for concurrent use.
type Journal struct {
	run     string
	build   string
	indexes map[string]int // by cell ID
	lock    *flock.Flock
	file    *os.File
	others  []*os.File
	found   map[string]place // by key; fixed once Open returns

	mu     sync.Mutex
	timer  *time.Timer // set while a sync is due
	err    error       // the first failure to write, after which nothing more is written
	reused int
}

// A place is where a cell's JSON lies.
type place struct {
	file   *os.File
	offset int64
	length int
}

// Run returns the name of the run, for Stored.
func (j *Journal) Run() string { return j.run }

// Reused returns the number of cells that Load has found.
func (j *Journal) Reused() int {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.reused
}

// cellKey adds to a plan's key what else decides a result's bytes. The instruction set is not
// hashed, so that a merge can tell when processors differed.
func (j *Journal) cellKey(key string) string {
	return kernel.Level.String() + ":" + digest(j.build, key)[:32]
}

// Load returns the row that this executable saved under key. One from another journal is copied
// into this one, which therefore holds its whole shard.
func (j *Journal) Load(key string) (result.Row, bool) {
	at, ok := j.found[j.cellKey(key)]
	if !ok {
		return result.Row{}, false
	}
	var row result.Row
	text := make([]byte, at.length)
	if _, err := at.file.ReadAt(text, at.offset); err != nil || json.Unmarshal(text, &row) != nil || row.Record == nil {
		return result.Row{}, false
	}
	row.Record.Index = j.indexes[row.ID]
	if at.file != j.file {
		_ = j.Save(key, row) // a failure is kept for the next Save, and for Close
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.reused++
	return row, true
}

// Save appends a finished cell.
func (j *Journal) Save(key string, row result.Row) error { return j.append(j.cellKey(key), row) }

// End records that the shard is finished, with so many cells.
func (j *Journal) End(cells int) error {
	if j.found[endKey].file == j.file {
		return nil
	}
	return j.append(endKey, cells)
}

func (j *Journal) append(key string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	line := record{key: key, json: text}.line()
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.err == nil {
		_, j.err = j.file.Write(line)
	}
	if j.timer == nil {
		j.timer = time.AfterFunc(syncDelay, j.sync)
	}
	return j.err
}

// sync waits for the disk without holding the mutex, so that workers can go on saving.
func (j *Journal) sync() {
	j.mu.Lock()
	if j.timer != nil {
		j.timer.Stop()
		j.timer = nil
	}
	j.mu.Unlock()
	if err := j.file.Sync(); err != nil {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.err = cmp.Or(j.err, err)
	}
}

// Close waits for the disk, and returns the first failure to write.
func (j *Journal) Close() error {
	j.sync()
	j.mu.Lock()
	defer j.mu.Unlock()
	return cmp.Or(j.err, j.release())
}

func (j *Journal) release() error {
	for _, file := range j.others {
		file.Close()
	}
	var err error
	if j.file != nil {
		err = j.file.Close()
	}
	return errors.Join(err, j.lock.Unlock())
}
