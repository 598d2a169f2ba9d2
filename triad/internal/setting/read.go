package setting

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/triadlab.git/internal/input"
)

// Env names the setting that lists the environments, and Params begins those of their parameters.
const (
	Env    = "env"
	Params = "params."
)

// MaxCells is the most cells that one plan may hold.
const MaxCells = 1_000_000

// A Choice is the values that were given for one setting, without repeats.
type Choice struct {
	Values []any
	Place  input.Place
}

// EnvKeys are the keys of an environment file that a setting of the same name replaces. Each stands
// for the parameter of that name, with one value: its list is not a sweep.
var EnvKeys = slices.Sorted(maps.Keys(EnvKeyDocs))

// EnvKeyDocs describes each of the EnvKeys.
var EnvKeyDocs = map[string]string{
	"features":               "replaces the environment's features: a matrix, a generator, or a .csv or .npy file",
	"initial_weights":        "replaces the environment's initial weights",
	"initial_action_weights": "replaces the environment's initial weights in control",
	"start":                  "replaces the environment's start states",
	"weighting":              "replaces the environment's distribution of off-policy states",
	"target":                 "replaces the environment's target policy",
}

// Flatten yields the entries of a table under dotted names. A range is one entry, and so is a
// parameter's table.
func Flatten(table *input.Table) iter.Seq2[string, *input.Value] {
	return func(yield func(string, *input.Value) bool) { flatten("", table, yield) }
}

func flatten(prefix string, table *input.Table, yield func(string, *input.Value) bool) bool {
	for i, key := range table.Keys {
		name, v := prefix+key, table.Values[i]
		inner, nested := v.Data.(*input.Table)
		envKey, isEnvKey := input.Match(name, EnvKeys)
		switch {
		case isEnvKey:
			name, v = Params+envKey, asOne(v)
		case !nested || isRange(inner):
		case strings.HasPrefix(strings.ToLower(name), Params):
			v = asOne(v)
		case flatten(name+".", inner, yield):
			continue
		default:
			return false
		}
		if !yield(name, v) {
			return false
		}
	}
	return true
}

// asOne turns a list or a table into its text, which an environment reads back.
func asOne(v *input.Value) *input.Value {
	if _, err := v.Text(); err != nil {
		return &input.Value{Place: v.Place, Data: v.TOML()}
	}
	return v
}

var rangeKeys = []string{"from", "to", "count", "log"}

func isRange(table *input.Table) bool {
	return slices.ContainsFunc(table.Keys, func(key string) bool {
		_, ok := input.Match(key, rangeKeys[:2])
		return ok
	})
}

// Name returns the setting that a key stands for. Keys that are not settings may be allowed too.
func (specs Specs) Name(key string, at input.Place, others ...string) (string, error) {
	if prefix, rest, ok := strings.Cut(key, "."); ok && strings.EqualFold(prefix+".", Params) {
		return Params + strings.ReplaceAll(strings.ToLower(rest), "-", "_"), nil
	}
	known := append([]string{Env}, others...)
	for _, spec := range specs {
		known = append(known, spec.Name)
	}
	if name, ok := input.Match(key, known); ok {
		return name, nil
	}
	return "", at.Unknown("key", key, slices.Concat(known, EnvKeys, []string{Params + "NAME"}))
}

// Read checks what was written for a setting: a value, a list or a range.
func (specs Specs) Read(name string, v *input.Value) (Choice, error) {
	spec := cmp.Or(specs.Find(name), &Spec{Name: name, Field: parameter})
	items, err := spec.items(v)
	if err != nil {
		return Choice{}, input.Named(name, err)
	}
	var faults input.Faults
	choice, seen := Choice{Place: v.Place}, map[any]bool{}
	for _, item := range items {
		if strings.HasPrefix(name, Params) {
			item = asOne(item)
		}
		value, err := spec.read(item)
		faults.Add(input.Named(name, err))
		if faults.Full() {
			break
		}
		if err == nil && !seen[value] {
			seen[value], choice.Values = true, append(choice.Values, value)
		}
	}
	return choice, faults.Err()
}

func (s *Spec) items(v *input.Value) ([]*input.Value, error) {
	items := v.List()
	table, ranged := v.Data.(*input.Table)
	isText := func(item *input.Value) bool { _, ok := item.Data.(string); return ok }
	switch {
	case len(items) == 0:
		return nil, v.Errorf("%s: give at least one value", v)
	case s.Single && (ranged || len(items) > 1):
		return nil, v.Errorf("%s: takes one value; write an experiment for each", v)
	case s.Name == "hidden" && len(items) > 1 && !slices.ContainsFunc(items, isText):
		return nil, v.Errorf(`%s: write layers as "32x32", and networks to compare as ["16", "32"]`, v)
	case s.Name == "network_weights" && !slices.ContainsFunc(items, isText): // one list of numbers, not a sweep
		return []*input.Value{v}, nil
	case ranged && !s.Numeric:
		return nil, v.Errorf("%s: only numbers have ranges; list the values", v)
	case ranged:
		return spread(v, table, s.Whole)
	}
	return items, nil
}

// spread lists the values of a range, rounded to 12 digits so that 0.3 is not 0.30000000000000004.
func spread(v *input.Value, table *input.Table, whole bool) ([]*input.Value, error) {
	parts := map[string]*input.Value{"log": {Data: false}}
	for i, key := range table.Keys {
		name, ok := input.Match(key, rangeKeys)
		if !ok {
			return nil, v.Errorf("%s: a range has no key %q, only from, to, count and log", v, key)
		}
		parts[name] = table.Values[i]
	}
	if len(parts) < len(rangeKeys) {
		return nil, v.Errorf("%s: a range needs from, to and count", v)
	}
	from, errFrom := parts["from"].Number()
	to, errTo := parts["to"].Number()
	count, errCount := parts["count"].Int()
	logarithmic, errLog := parts["log"].Bool()
	switch {
	case errFrom != nil || errTo != nil || errLog != nil:
		return nil, v.Errorf("%s: from and to must be finite numbers, and log true or false", v)
	case errCount != nil || count < 1 || count > MaxCells:
		return nil, v.Errorf("%s: count must be a whole number from 1 to the limit of %d cells", v, MaxCells)
	case logarithmic && (from <= 0 || to <= 0):
		return nil, v.Errorf("%s: a logarithmic range needs from and to above 0", v)
	}
	items := make([]*input.Value, count)
	for i := range items {
		x := from
		if share := float64(i) / float64(max(count-1, 1)); share == 1 {
			x = to
		} else if i > 0 {
			x = interpolate(from, to, share, logarithmic)
		}
		if whole {
			x = math.Round(x)
		}
		items[i] = &input.Value{Place: v.Place, Data: x}
	}
	return items, nil
}

func interpolate(from, to, share float64, logarithmic bool) float64 {
	x := from*(1-share) + to*share
	if logarithmic {
		x = math.Exp(math.Log(from)*(1-share) + math.Log(to)*share)
	} else if math.Abs(x) < 1e-13*math.Abs(from) {
		return 0
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 12, 64), 64)
	return rounded
}
