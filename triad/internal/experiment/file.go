package experiment

import (
	"fmt"
	"slices"

	"example.com/triadlab.git/internal/input"
)

// Parse reads the contents of an experiment file. Paths in it are relative to the file.
func Parse(file string, data []byte) ([]Experiment, error) {
	text, err := input.Decode(file, data)
	if err != nil {
		return nil, err
	}
	document, err := input.ParseTOML(file, text)
	if err != nil {
		return nil, err
	}
	top, _ := document.Data.(*input.Table)
	for _, key := range []string{"transitions", "grid", "gymnasium"} {
		if slices.Contains(top.Keys, key) {
			return nil, input.Place{File: file}.Errorf("this is an environment file: run it with --env %s", file)
		}
	}
	var faults input.Faults
	var experiments []Experiment
	for i, key := range top.Keys {
		if _, ok := input.Match(key, []string{"experiment", "experiments"}); !ok {
			faults.Add(top.Values[i].Errorf("unknown key %q: each experiment begins with the line [[experiment]], and its settings follow", key))
			continue
		}
		for _, item := range top.Values[i].List() {
			e := Experiment{Name: fmt.Sprintf("experiment-%d", len(experiments)+1), place: item.Place}
			if table, ok := item.Data.(*input.Table); ok {
				faults.Add(e.read(table, false))
			} else {
				faults.Add(item.Errorf("%s = %s: begin each experiment with the line [[experiment]]", key, item))
			}
			experiments = append(experiments, e)
			if faults.Full() {
				return nil, faults.Err()
			}
		}
	}
	faults.Add(CheckNames(experiments))
	if len(experiments) == 0 && !faults.Any() {
		return nil, input.Place{File: file}.Errorf("no experiments: begin one with the line [[experiment]], or run triad init")
	}
	if faults.Any() {
		return nil, faults.Err()
	}
	return experiments, nil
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
