package lab

import (
	"context"
	"encoding/json"
	"errors"
	"html/template"
	"os"
	"path/filepath"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/reports/lab/internal/engine"
)

// engineFile is gzipped WebAssembly, which the page unpacks itself, as not every host would.
// Its name keeps a host from unpacking it first.
const engineFile = "engine.bin"

// Build writes the static form into a folder that is new, empty, or holds an earlier build. It needs
// the go command, and the laboratory's source in the current module. It returns the bytes written.
func Build(ctx context.Context, dir string, o Options) (size int, err error) {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 && !input.Exists(filepath.Join(dir, engineFile)) {
		return 0, input.Place{File: dir}.Errorf("holds other files, which the page could overwrite: name a new folder")
	}
	first, err := firstParts(ctx, o)
	if err != nil {
		return 0, err
	}
	files, err := site(o.Link, first)
	if err != nil {
		return 0, err
	}
	if files[engineFile], files["wasm_exec.js"], err = compile(ctx); err != nil {
		return 0, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return 0, err
	}
	for name, data := range files {
		size, err = size+len(data), errors.Join(err, os.WriteFile(filepath.Join(dir, name), data, 0o666))
	}
	return size, err
}

// firstParts answers the opening state here, so that the page has results before its engine has loaded.
func firstParts(ctx context.Context, o Options) (map[string]template.HTML, error) {
	ctx, stop := context.WithTimeoutCause(ctx, engine.MaxTime, errTooLong)
	defer stop()
	w := &worker{command: o.Worker}
	defer w.close()
	parts, faults := map[string]template.HTML{}, input.Faults{}
	faults.Add(w.ask(ctx, engine.Request{Link: o.Link, Want: engine.Page}, func(line []byte) {
		var reply engine.Reply
		faults.Add(json.Unmarshal(line, &reply))
		for id, html := range reply.Parts {
			parts[id] = template.HTML(html) // the engine has escaped it
		}
		for _, f := range reply.Faults {
			faults.Add(input.Errorf("%s", f.Message))
		}
	}))
	return parts, faults.Err()
}
