package format

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
)

// The keys of an environment file.
var (
	gridKeys = []string{"slip", "step_reward", "goal_reward", "pit_reward", "cliff_reward", "exit_pays"}
	FileKeys = slices.Concat([]string{
		"name", "summary", "source", "gamma", "discount", "states", "actions", "transitions", "gymnasium", "grid", "shape", "terminal",
		"start", "weighting", "behavior", "target", "features", "action_features", "feature_count", "action_feature_count",
		"initial_weights", "initial_action_weights", "defaults",
	}, gridKeys, arrayKeys)
)

// outdated lists the keys that no longer fit once another has been replaced.
var outdated = map[string][]string{
	"gamma":           {"discount"},
	"discount":        {"gamma"},
	"features":        {"feature_count", "action_features", "action_feature_count", "initial_weights", "initial_action_weights"},
	"initial_weights": {"initial_action_weights"},
}

// stack reads tables of keys, each of which replaces what those before it say, of the environment
// and of each state.
func (r reader) stack(layers []*input.Value) (file record, states []stateRecord) {
	file = r.record(&input.Value{Place: r.File, Data: &input.Table{}}, "", FileKeys)
	for _, layer := range layers {
		keys := r.record(layer, "", FileKeys)
		if old := file.get("initial_weights"); keys.get("features") != nil && keys.get("initial_weights") == nil && allEqual(old) {
			keys.values[slices.Index(FileKeys, "initial_weights")] = old.List()[0] // one weight fits any features
		}
		for k, v := range keys.values {
			if v == nil {
				continue
			}
			for _, key := range append(outdated[FileKeys[k]], FileKeys[k]) {
				file.remove(key)
				for _, state := range states {
					state.remove(key)
				}
			}
		}
		for k, v := range keys.values {
			file.values[k] = cmp.Or(v, file.values[k])
		}
		if v := keys.get("states"); v != nil {
			states = r.stateRecords(v)
		}
	}
	return file, states
}

func allEqual(v *input.Value) bool {
	return v != nil && len(v.List()) > 0 && !slices.ContainsFunc(v.List(), func(item *input.Value) bool { return item.TOML() != v.List()[0].TOML() })
}

// readKeys reports whether enough could be read for the draft's own checks to mean something.
func (r reader) readKeys(file record, states []stateRecord) bool {
	file.exclude("gamma", "discount")
	if name := file.word("name").Text; strings.TrimSpace(name) != "" {
		r.Name = name
	}
	r.Summary, r.Source = file.word("summary").Text, file.word("source").Text
	if v := cmp.Or(file.get("gamma"), file.get("discount")); v != nil {
		r.Gamma, r.GammaPlace = r.number("gamma", v), v.Place
	}
	r.readDefaults(file.get("defaults"))
	r.FeatureCount = file.whole("feature_count", 1, build.MaxFeatures)
	r.ActionFeatureCount = file.whole("action_feature_count", 1, build.MaxFeatures)
	r.GivenWeights, r.GivenActionWeights = r.readWeights(file, "initial_weights"), r.readWeights(file, "initial_action_weights")
	if !r.readDynamics(file, states) || r.Stopped() {
		return false
	}
	for _, state := range states {
		r.readState(state)
	}
	r.GivenStart, r.GivenWeighting = r.readShares(file.get("start"), "start", false), r.readShares(file.get("weighting"), "weighting", false)
	r.GivenBehavior, r.GivenTarget = r.readShares(file.get("behavior"), "behavior", true), r.readShares(file.get("target"), "target", true)
	r.readShape(file.get("shape"))
	r.readFeatures(file.get("features"))
	r.readActionFeatures(file.get("action_features"))
	return true
}

// readDynamics adds the states, actions and outcomes from whichever source the file has.
func (r reader) readDynamics(file record, states []stateRecord) bool {
	file.exclude("grid", "transitions", "gymnasium", "P", "actions", "shape", "terminal")
	file.exclude("gymnasium", "transitions", "P", "terminal")
	file.exclude("P", "transitions")
	file.requires("grid", "a grid", gridKeys)
	file.requires("P", "the arrays P and R", arrayKeys)
	switch {
	case file.get("grid") != nil:
		return r.AddGrid(r.readGrid(file))
	case file.get("gymnasium") != nil:
		return r.readGymnasium(file)
	case file.get("P") != nil:
		return r.readArrays(file, states)
	case file.get("transitions") == nil:
		if !r.Faults.Any() { // a misspelt or misplaced key has been named already
			r.Fail(r.File, "there are no transitions: give transitions, P and R, a grid or a gymnasium table (`triad init` writes an example)")
		}
		return false
	}
	if s, ok := file.get("transitions").Data.(*sheet); ok {
		return r.readSheet(file, states, s)
	}
	return r.readTransitions(file, states)
}

func (r reader) readGymnasium(file record) bool {
	v := file.get("gymnasium")
	text, ok := v.Data.(gymnasiumText)
	if !ok {
		r.Fail(v.Place, "gymnasium = %s: expected the path of a table, in quotes", v)
	}
	if !ok || !r.addGymnasium(v.File, text) {
		return false
	}
	if file.get("start") == nil {
		r.Assume(mdp.DefaultStart, r.File, nil)
	}
	if v, count := file.get("actions"), len(r.ActionNames.List); v != nil {
		r.ActionNames = input.Names{}
		r.ListActions(r.readActions(v))
		if len(r.ActionNames.List) != count {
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
