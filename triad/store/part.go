package store

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad/result"
)

// A part is what one file holds of a run: a shard's journal, or results.json as shard 1 of 1.
type part struct {
	header
	path    string
	ended   int             // the cells that the finished shard had, or −1 if it did not finish
	kernels map[string]bool // the instruction sets that its cells ran on
}

// readParts reads a file, an output folder's latest run, or the folder of one run.
func readParts(path string) ([]*part, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, input.Errorf("%s: %v: name a folder that --out wrote", path, errors.Unwrap(err))
	}
	files := []string{path}
	if info.IsDir() {
		files, err = storedFiles(path)
		if err != nil {
			return nil, err
		}
	}
	var parts []*part
	for _, file := range files {
		p, err := readPart(file)
		if err != nil {
			return nil, input.Errorf("%s cannot be read as stored results: %v", file, err)
		}
		if p != nil {
			parts = append(parts, p)
		}
	}
	if len(parts) == 0 {
		return nil, input.Errorf("%s holds no stored results: name a folder that --out wrote", path)
	}
	return parts, nil
}

// storedFiles lists results.json, which is always whole, or else the journals.
func storedFiles(dir string) ([]string, error) {
	path := filepath.Join(dir, resultsFile)
	if exists(path) {
		return []string{path}, nil
	}
	ix, err := readIndex(dir)
	if err != nil {
		return nil, err
	}
	if ix.Latest == "" && ix.Lost {
		runs := storedRuns(dir)
		if len(runs) > 1 {
			return nil, input.Errorf("%s is damaged or missing, so the latest run is not known: name the folder of one, from %s in %s",
				filepath.Join(dir, indexFile), strings.Join(runs, ", "), filepath.Join(dir, storeDir))
		}
		ix.Latest = strings.Join(runs, "")
	}
	if ix.Latest != "" {
		return storedFiles(filepath.Join(dir, storeDir, ix.Latest))
	}
	names, err := fs.Glob(os.DirFS(dir), "*-of-*.log")
	for i, name := range names {
		names[i] = filepath.Join(dir, name)
	}
	return names, err
}

// readPart returns nil for a journal that was cut short before its header.
func readPart(path string) (*part, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	p := &part{path: path, ended: -1, kernels: map[string]bool{}}
	if filepath.Ext(path) == ".log" {
		return p.readJournal(file)
	}
	p.Stored, err = decodeResults(file)
	if err != nil {
		return nil, err
	}
	p.Shard, p.Shards, p.ended = 1, 1, p.planned()
	if !isRun(p.Run) {
		sum, err := digestFile(path)
		if err != nil {
			return nil, err
		}
		p.Run = sum[:20]
	}
	return p, nil
}

func (p *part) readJournal(file *os.File) (*part, error) {
	var rows []result.Row
	_, err := scan(file, func(r record) error {
		switch r.key {
		case headerKey:
			return p.readHeader(r.json)
		case endKey:
			return json.Unmarshal(r.json, &p.ended)
		}
		kernels, _, _ := strings.Cut(r.key, ":")
		p.kernels[kernels] = true
		rows = append(rows, result.Row{})
		return json.Unmarshal(r.json, &rows[len(rows)-1])
	})
	if err != nil || p.Set == nil {
		return nil, err
	}
	p.Results = inOrder(rows)
	return p, nil
}

func (p *part) readHeader(text []byte) error {
	var format struct{ Version json.RawMessage }
	if err := json.Unmarshal(text, &format); err != nil {
		return err
	}
	if err := checkVersion(string(format.Version)); err != nil {
		return err
	}
	return json.Unmarshal(text, &p.header)
}
