package envs

import (
	"bytes"
	"math"
	"path/filepath"
	"strings"

	"example.com/triadlab.git/internal/input"
)

var (
	gridKeys = []string{"slip", "step_reward", "goal_reward", "pit_reward"}
	fileKeys = append([]string{
		"name", "summary", "source", "gamma", "states", "actions", "transitions", "gymnasium", "grid", "shape",
		"start", "weighting", "behavior", "target", "features", "feature_count", "action_feature_count",
		"initial_weights", "initial_action_weights", "defaults",
	}, gridKeys...)
)

// parse reads an environment file or a Gymnasium table.
func parse(path string, data []byte) (*MDP, error) {
	text, err := input.Decode(path, data)
	if err != nil {
		return nil, err
	}
	base := filepath.Base(path)
	d := newDraft(strings.TrimSuffix(base, filepath.Ext(base)), math.NaN())
	d.origin = input.Place{File: path}
	if strings.EqualFold(filepath.Ext(path), ".json") || bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		if !d.addGymnasium(path, text) {
			return nil, d.faults.Err()
		}
		d.noteTableStart()
		return d.finish()
	}
	document, err := input.ParseTOML(path, text)
	if err != nil {
		return nil, err
	}
	if _, ok := input.Match("experiment", document.Data.(*input.Table).Keys); ok {
		return nil, d.origin.Errorf("is an experiment file, not an environment: run it with `triad run %s`", path)
	}
	r := reader{d, text}
	if !r.readFile(r.record(document, "", fileKeys)) {
		return nil, d.faults.Err()
	}
	return d.finish()
}

// A reader fills a draft from an environment file.
type reader struct {
	*draft
	text []byte
}

// readFile reports whether enough could be read for the draft's own checks to mean something.
func (r reader) readFile(file record) bool {
	if name := file.word("name").text; strings.TrimSpace(name) != "" {
		r.Name = name
	}
	r.Summary, r.Source = file.word("summary").text, file.word("source").text
	if v := file.get("gamma"); v != nil {
		r.Gamma, r.gammaPlace = r.number("gamma", v), v.Place
	}
	r.readDefaults(file.get("defaults"))
	r.featureCount = file.whole("feature_count", 1, MaxFeatures)
	r.actionFeatureCount = file.whole("action_feature_count", 1, MaxFeatures)
	r.weights, r.actionWeights = r.readWeights(file, "initial_weights"), r.readWeights(file, "initial_action_weights")
	states, ok := r.readDynamics(file)
	if !ok || r.stopped() {
		return false
	}
	for _, state := range states {
		r.readState(state)
	}
	r.start, r.weighting = r.readShares(file.get("start"), "start", false), r.readShares(file.get("weighting"), "weighting", false)
	r.behavior, r.target = r.readShares(file.get("behavior"), "behavior", true), r.readShares(file.get("target"), "target", true)
	r.readShape(file.get("shape"))
	r.readFeatures(file.get("features"))
	return true
}

// readDynamics adds the states, actions and outcomes from whichever source the file has.
func (r reader) readDynamics(file record) (states []stateRecord, ok bool) {
	file.exclude("grid", "transitions", "gymnasium", "actions", "shape")
	file.exclude("gymnasium", "transitions")
	for _, key := range gridKeys {
		if v := file.get(key); v != nil && file.get("grid") == nil {
			r.fail(v.Place, "%s belongs to a grid, and this file has none: add grid, or remove %[1]s", key)
		}
	}
	states = r.stateRecords(file.get("states"))
	switch {
	case file.get("grid") != nil:
		ok = r.addGrid(r.readGrid(file))
	case file.get("gymnasium") != nil:
		ok = r.readGymnasium(file)
	default:
		return states, r.readTransitions(file, states)
	}
	return states, ok
}

func (r reader) readGymnasium(file record) bool {
	name := file.word("gymnasium")
	path := resolvePath(name.text, filepath.Dir(r.origin.File))
	text, err := input.ReadFile(path)
	if err == nil {
		text, err = input.Decode(path, text)
	}
	if err != nil {
		r.fail(name.at, "gymnasium = %q: %v", name.text, err)
		return false
	}
	if !r.addGymnasium(path, text) {
		return false
	}
	if file.get("start") == nil {
		r.noteTableStart()
	}
	if v, count := file.get("actions"), len(r.actions.List); v != nil {
		r.actions = input.Names{}
		if r.listActions(r.readActions(v)); len(r.actions.List) != count {
			r.fail(v.Place, "actions names %d, but the table has %d: name each, in the table's order", len(r.actions.List), count)
			return false
		}
	}
	return true
}

// readShape lays the states out on a grid, row by row, for the generators of features.
func (r reader) readShape(v *input.Value) {
	if v == nil {
		return
	}
	count, sides := len(r.details), r.numbers("shape", v)
	if len(sides) != 2 || sides[0]*sides[1] != float64(count) || sides[0] < 1 || sides[0] != math.Trunc(sides[0]) || sides[1] != math.Trunc(sides[1]) {
		r.fail(v.Place, "shape = %s: expected [rows, columns] with a product of %d, the number of states", v, count)
		return
	}
	r.cells = make([][2]int, count)
	for s := range r.cells {
		r.cells[s] = [2]int{s / int(sides[1]), s % int(sides[1])}
	}
}

func (r reader) readDefaults(v *input.Value) {
	if v == nil {
		return
	}
	table, ok := v.Data.(*input.Table)
	if !ok {
		r.fail(v.Place, "defaults = %s: expected a table of settings, as in { alpha = 0.01 }", v)
		return
	}
	for k, key := range table.Keys {
		known, _ := input.Match(key, fileKeys)
		if _, isText := table.Values[k].Data.(string); known == "" || known == "gamma" || known == "behavior" && isText {
			r.setDefaults(key, table.Values[k])
		} else {
			r.misplaced(key, table.Values[k])
		}
	}
}

// misplaced reports a key of the file that was written after a [header], and so fell into its table.
func (r reader) misplaced(key string, v *input.Value) {
	r.fail(v.Place, "%s belongs to the file as a whole: move it above the first [header]", key)
}

func (r reader) readWeights(file record, key string) weightsDraft {
	v := file.get(key)
	if v == nil {
		return weightsDraft{}
	}
	_, isList := v.Data.([]*input.Value)
	return weightsDraft{v.Place, r.numbers(key, v), !isList}
}
