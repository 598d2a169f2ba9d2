package experiment

import (
	"fmt"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/input"
)

// A File is what an experiment file holds. Each experiment has all the methods.
type File struct {
	Experiments []Experiment
	Methods     []Method
}

// Parse reads the contents of an experiment file. Paths in it are relative to the file.
func Parse(file string, data []byte) (File, error) {
	f, blocks, err := parseMethods(file, data)
	if err != nil {
		return File{}, err
	}
	specs, err := Specs(f.Methods)
	if err != nil {
		return File{}, err
	}
	var faults input.Faults
	for i, key := range blocks.Keys {
		switch {
		case isMethods(key):
			continue
		case !isExperiments(key):
			faults.Add(blocks.Values[i].Errorf("unknown key %q: each experiment begins with the line [[experiment]], and its settings follow", key))
			continue
		}
		for _, item := range blocks.Values[i].List() {
			e := Experiment{Name: fmt.Sprintf("experiment-%d", len(f.Experiments)+1), Methods: f.Methods, place: item.Place}
			if table, ok := item.Data.(*input.Table); ok {
				faults.Add(e.read(specs, table, false))
			} else {
				faults.Add(item.Errorf("%s = %s: begin each experiment with the line [[experiment]]", key, item))
			}
			f.Experiments = append(f.Experiments, e)
			if faults.Full() {
				return File{}, faults.Err()
			}
		}
	}
	faults.Add(CheckNames(f.Experiments))
	return f, faults.Err()
}

func isExperiments(key string) bool {
	_, ok := input.Match(key, []string{"experiment", "experiments"})
	return ok
}

func isMethods(key string) bool {
	_, ok := input.Match(key, []string{"method", "methods"})
	return ok
}

// parseMethods reads a file's methods, and returns its blocks.
func parseMethods(file string, data []byte) (f File, blocks *input.Table, err error) {
	text, err := input.Decode(file, data)
	if err != nil {
		return f, nil, err
	}
	document, err := input.ParseTOML(file, text)
	if err != nil {
		return f, nil, err
	}
	blocks, _ = document.Data.(*input.Table)
	var faults input.Faults
	lines := strings.Split(string(text), "\n")
	for i, key := range blocks.Keys {
		if slices.Contains([]string{"transitions", "grid", "gymnasium", "P"}, key) {
			return f, nil, input.Place{File: file}.Errorf("this is an environment file: run it with --env %s", file)
		}
		if !isMethods(key) {
			continue
		}
		for _, block := range blocks.Values[i].List() {
			m, err := readMethod(block, lines)
			f.Methods = append(f.Methods, m)
			faults.Add(err)
			if faults.Full() || len(f.Methods) > MaxMethods {
				break
			}
		}
	}
	return f, blocks, faults.Err()
}

// CheckNames refuses two experiments of one name.
func CheckNames(experiments []Experiment) error {
	var faults input.Faults
	taken := map[string]bool{}
	for _, e := range experiments {
		if taken[e.Name] {
			faults.Add(e.place.Errorf("two experiments are named %q: rename one", e.Name))
		}
		taken[e.Name] = true
	}
	return faults.Err()
}
