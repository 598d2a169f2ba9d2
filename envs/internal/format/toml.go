package format

import (
	"math"
	"path/filepath"
	"strings"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
)

// The keys of an environment file.
var (
	gridKeys = []string{"slip", "step_reward", "goal_reward", "pit_reward", "cliff_reward", "exit_pays"}
	FileKeys = append([]string{
		"name", "summary", "source", "gamma", "states", "actions", "transitions", "gymnasium", "grid", "shape",
		"start", "weighting", "behavior", "target", "features", "feature_count", "action_feature_count",
		"initial_weights", "initial_action_weights", "defaults",
	}, gridKeys...)
)

// readFile reports whether enough could be read for the draft's own checks to mean something.
func (r reader) readFile(file record) bool {
	if name := file.word("name").Text; strings.TrimSpace(name) != "" {
		r.Name = name
	}
	r.Summary, r.Source = file.word("summary").Text, file.word("source").Text
	if v := file.get("gamma"); v != nil {
		r.Gamma, r.GammaPlace = r.number("gamma", v), v.Place
	}
	r.readDefaults(file.get("defaults"))
	r.FeatureCount = file.whole("feature_count", 1, build.MaxFeatures)
	r.ActionFeatureCount = file.whole("action_feature_count", 1, build.MaxFeatures)
	r.GivenWeights, r.GivenActionWeights = r.readWeights(file, "initial_weights"), r.readWeights(file, "initial_action_weights")
	states, ok := r.readDynamics(file)
	if !ok || r.Stopped() {
		return false
	}
	for _, state := range states {
		r.readState(state)
	}
	r.GivenStart, r.GivenWeighting = r.readShares(file.get("start"), "start", false), r.readShares(file.get("weighting"), "weighting", false)
	r.GivenBehavior, r.GivenTarget = r.readShares(file.get("behavior"), "behavior", true), r.readShares(file.get("target"), "target", true)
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
			r.Fail(v.Place, "%s belongs to a grid, and this file has none: add grid, or remove %[1]s", key)
		}
	}
	states = r.stateRecords(file.get("states"))
	switch {
	case file.get("grid") != nil:
		ok = r.AddGrid(r.readGrid(file))
	case file.get("gymnasium") != nil:
		ok = r.readGymnasium(file)
	default:
		return states, r.readTransitions(file, states)
	}
	return states, ok
}

func (r reader) readGymnasium(file record) bool {
	name := file.word("gymnasium")
	path := input.Resolve(name.Text, filepath.Dir(r.File.File))
	text, err := input.ReadFile(path)
	if err == nil {
		text, err = input.Decode(path, text)
	}
	if err != nil {
		r.Fail(name.At, "gymnasium = %q: %v", name.Text, err)
		return false
	}
	if !r.addGymnasium(path, text) {
		return false
	}
	if file.get("start") == nil {
		r.Assume(mdp.DefaultStart, r.File, nil)
	}
	if v, count := file.get("actions"), len(r.ActionNames.List); v != nil {
		r.ActionNames = input.Names{}
		if r.ListActions(r.readActions(v)); len(r.ActionNames.List) != count {
			r.Fail(v.Place, "actions names %d, but the table has %d: name each, in the table's order", len(r.ActionNames.List), count)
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
	count, sides := len(r.Details), r.numbers("shape", v)
	if len(sides) != 2 || sides[0]*sides[1] != float64(count) || sides[0] < 1 || sides[0] != math.Trunc(sides[0]) || sides[1] != math.Trunc(sides[1]) {
		r.Fail(v.Place, "shape = %s: expected [rows, columns] with a product of %d, the number of states", v, count)
		return
	}
	r.Grid = make([][]mdp.GridCell, int(sides[0]))
	for s := range count {
		row, column := s/int(sides[1]), s%int(sides[1])
		r.Cells, r.Grid[row] = append(r.Cells, [2]int{row, column}), append(r.Grid[row], mdp.GridCell{State: s, Symbol: "."})
	}
}

func (r reader) readDefaults(v *input.Value) {
	if v == nil {
		return
	}
	table, ok := v.Data.(*input.Table)
	if !ok {
		r.Fail(v.Place, "defaults = %s: expected a table of settings, as in { alpha = 0.01 }", v)
		return
	}
	for k, key := range table.Keys {
		known, _ := input.Match(key, FileKeys)
		if _, isText := table.Values[k].Data.(string); known == "" || known == "gamma" || known == "behavior" && isText {
			r.SetDefaults(key, table.Values[k])
		} else {
			r.misplaced(key, table.Values[k])
		}
	}
}

// misplaced reports a key of the file that was written after a [header], and so fell into its table.
func (r reader) misplaced(key string, v *input.Value) {
	r.Fail(v.Place, "%s belongs to the file as a whole: move it above the first [header]", key)
}

func (r reader) readWeights(file record, key string) build.Weights {
	v := file.get(key)
	if v == nil {
		return build.Weights{}
	}
	_, isList := v.Data.([]*input.Value)
	return build.Weights{At: v.Place, Values: r.numbers(key, v), Fill: !isList}
}
