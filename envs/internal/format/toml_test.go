package format_test

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/internal/envtest"
	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/note"
)

const plainFile = `name = "plain"
gamma = 0.9
initial_weights = [1, 1]
behavior = { left = 0.25, right = 0.75 }
target = { right = 1 }
start = { one = 0.5, two = 0.5 }
states = [
  { name = "one", features = [1, 0] },
  { name = "two", features = [2, 0.5] },
]
transitions = [
  { from = "*", action = "left", to = "one", reward = -1 },
  { from = "one", action = "right", to = ["one", "two"] },
  { from = "two", action = "right", done = true, reward = 2 },
]
[defaults]
steps = 100000
tdrc.beta = 2
`

// edited applies replacements, given as old and new text in turn, to plainFile.
func edited(t *testing.T, edits ...string) string {
	t.Helper()
	text := plainFile
	for k := 0; k < len(edits); k += 2 {
		if !strings.Contains(text, edits[k]) {
			t.Fatalf("the file has no %q", edits[k])
		}
		text = strings.ReplaceAll(text, edits[k], edits[k+1])
	}
	return text
}

const plainStates = "states = [\n  { name = \"one\", features = [1, 0] },\n  { name = \"two\", features = [2, 0.5] },\n]\n"

func TestAFileMeansWhatItsSpecDoes(t *testing.T) {
	m := envtest.Must(envtest.FromText(plainFile))
	envtest.Same(t, m, envtest.Must(build.Spec{
		Name: "plain", Gamma: 0.9, InitialWeights: []float64{1, 1},
		Behavior: build.Shares{"left": 0.25, "right": 0.75}, Target: build.Shares{"right": 1},
		States: []build.State{{Name: "one", Features: []float64{1, 0}}, {Name: "two", Features: []float64{2, 0.5}}},
		Transitions: []build.Transition{
			{From: []string{"*"}, Action: "left", To: []string{"one"}, Reward: -1},
			{From: []string{"one"}, Action: "right", To: []string{"*"}},
			{From: []string{"two"}, Action: "right", Done: true, Reward: 2},
		},
		Defaults: map[string]any{"steps": 100_000, "tdrc.beta": 2},
	}.Build()))
	// v(two) = 2 and v(one) = 0.9 (v(one) + 2)/2.
	envtest.Near(t, "v", envtest.Values(m), []float64{0.9 / 0.55, 2}, 1e-15)
	if at := m.DefaultPlaces["tdrc.beta"]; at != (input.Place{File: "env.toml", Line: 18}) {
		t.Errorf("tdrc.beta is at %v", at)
	}
}

func TestFilesAsTyped(t *testing.T) {
	want := envtest.Must(envtest.FromText(plainFile))
	for name, text := range map[string]string{
		"byte-order mark":   "\uFEFF" + plainFile,
		"UTF-16":            envtest.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plainFile)),
		"CRLF":              edited(t, "\n", "\r\n"),
		"key case":          edited(t, "gamma", "Gamma", "from", "FROM", "initial_weights", "initial-weights", "behavior", "Behaviour"),
		"name case":         edited(t, `to = "one"`, `to = "One"`, "right = 1", "RIGHT = 1", `"two", action = "right"`, `"two ", action = "Right"`),
		"numbers":           edited(t, "0.25", `"1/4"`, "0.9", `"0.9"`, "100000", "1e5", "true", `"yes"`),
		"one weight":        edited(t, "[1, 1]", "1"),
		"names for shares":  edited(t, "{ right = 1 }", `"right"`, "{ one = 0.5, two = 0.5 }", `["one", "two"]`),
		"shares in order":   edited(t, "{ left = 0.25, right = 0.75 }", "[0.25, 0.75]", "{ one = 0.5, two = 0.5 }", `"uniform"`),
		"repeated rows":     edited(t, `to = ["one", "two"] }`, `to = "two", probability = 0.25 }, { from = "one", action = "right", to = ["two", "one", "one"], probability = 0.75 }`),
		"table of next":     edited(t, `["one", "two"]`, `{ two = "1/2", one = 0.5 }`),
		"to beside done":    edited(t, "done = true", `to = "end", done = true`),
		"sparse features":   edited(t, "[1, 0]", "{ 0 = 1 }"),
		"feature matrix":    edited(t, plainStates, "states = ['one', 'two']\nfeatures = [[1, 0], [2, 0.5]]\n"),
		"states inferred":   edited(t, plainStates, "features = { two = [2, 0.5], one = [1, 0] }\n"),
		"states by name":    edited(t, plainStates, "", "[defaults]", "[states.one]\nfeatures = [1, 0]\n[states.two]\nfeatures = [2, 0.5]\n[defaults]"),
		"policies by state": edited(t, "target = { right = 1 }", `target = "left"`, "features =", "target = { right = 1 }, features ="),
	} {
		t.Run(name, func(t *testing.T) { envtest.Same(t, envtest.Must(envtest.FromText(text)), want) })
	}
	numbers := envtest.Must(envtest.FromText(edited(t, `"one"`, "1", `"two"`, "2", "{ one = 0.5, two = 0.5 }", "[1, 2]")))
	if fmt.Sprint(numbers.States) != "[1 2]" {
		t.Errorf("states %q", numbers.States)
	}
	numbers.States = want.States
	envtest.Same(t, numbers, want)
}

func TestAssumptionsAreNoted(t *testing.T) {
	thirds := "{ from = '*', to = 0, probability = P }, { from = '*', to = 1, probability = P }, { from = '*', to = 2, probability = P }"
	m := envtest.Must(envtest.FromText("states = 3\ntransitions = [" + strings.ReplaceAll(thirds, "P", "0.333") + "]"))
	envtest.WellFormed(t, m)
	want := []note.Note{
		{Kind: mdp.ScaledProbabilities, Values: note.Values{"place": "env.toml:2", "subject": `state "0", action "go"`, "sum": "0.999"}},
		{Kind: mdp.DefaultFeatures, Values: note.Values{"place": "env.toml", "features": `{ kind = "random", count = 2, seed = 1 }`}},
	}
	if !reflect.DeepEqual(m.Notes, want) {
		t.Errorf("notes %v", m.Notes)
	}
	if _, err := m.Optimal(0); !math.IsNaN(m.Gamma) || m.Name != "env" || !input.IsError(err) {
		t.Errorf("without gamma or name: %v, %q, %v", m.Gamma, m.Name, err)
	}
	_, err := envtest.FromText("states = 3\ntransitions = [" + strings.ReplaceAll(thirds, "P", "0.33") + "]")
	if err == nil || !strings.Contains(err.Error(), `sum to 0.99, not 1: if they are rounded, write fractions such as "1/3"`) {
		t.Errorf("0.33 three times: %v", err)
	}
}

func TestStatesThatDifferInTheirActions(t *testing.T) {
	m := envtest.Must(envtest.FromText(`gamma = 0.5
behavior = { a = 0.5, b = 0.125, c = 0.375 }
states = [{ name = "x", target = "b" }, "y", { name = "end", terminal = true }]
transitions = [
  { from = "x", action = "*", to = "y", reward = 1 },
  { from = "y", action = "a", to = "y", reward = 1, reward_sd = 2, gamma = 0.25 },
  { from = "y", action = "b", to = "end", reward = 3 },
]
actions = ["a", "b", "c"]`))
	envtest.WellFormed(t, m)
	envtest.Near(t, "start", m.Start, []float64{0.5, 0.5, 0}, 0)
	envtest.Near(t, "behavior in y", m.Row(m.Behavior, 1), []float64{0.8, 0.2}, 0)
	// x keeps its own target though all its actions tie; y takes the better of 1 + 3/4 and 3.
	envtest.Near(t, "target", envtest.Must(m.TargetPolicy())[:5], []float64{0, 1, 0, 0, 1}, 0)
	envtest.Near(t, "v", envtest.Values(m), []float64{2.5, 3, 0}, 0)
	envtest.Same(t, envtest.Must(envtest.FromText(string(m.TOML()))), m)
}

func TestFaultsNameTheirLineAndCause(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"gamma =", "gama =", `:2: unknown key "gama": the nearest is "gamma"`},
		{"gamma =", "alpha =", ":2: alpha is a setting of the experiment"},
		{"0.9", "1.5", ":2: gamma = 1.5: must be from 0 to 1"},
		{"0.9", "nan", ":2: gamma = nan: expected a finite number"},
		{"0.9", "0.9\nGAMMA = 0.5", `:3: "GAMMA" is already set on line 2`},
		{"0.9", "0.9\nslip = 0.1", ":3: slip belongs to a grid"},
		{"0.9", "0.9\nshape = [3, 1]", ":3: shape = [3, 1]: expected [rows, columns] with a product of 2"},
		{"0.9", "0.9\nfeatures = 'one-hot'", `:9: state "one" has features, and line 3 generates them`},
		{"0.9", "0.9\nfeatures = 'tile'", `:3: features = { kind = "tile" }: expected a kind, as in { kind = "tiles" }`},
		{"0.9", "0.9\nfeatures = [[1]]", ":3: features has 1 rows, but there are 2 states"},
		{"[1, 1]", "[1, 1, 1]", ":3: initial_weights has length 3, but the features have length 2"},
		{"0.25", "1/4", `:4: not valid TOML`},
		{"0.25", "0.5", ":4: behavior: probabilities sum to 1.25, not 1"},
		{"0.25", "-0.25", ":4: behavior: left = -0.25: a probability must be from 0 to 1"},
		{"{ left = 0.25, right = 0.75 }", "[0.25, 0.25, 0.5]", ":4: behavior = [0.25, 0.25, 0.5]: expected 2 probabilities"},
		{"right = 1", "rigt = 1", `:5: unknown action "rigt": the nearest is "right"`},
		{"two = 0.5", "too = 0.5", `:6: unknown state "too": the nearest is "two"`},
		{"[1, 0] }", `[1, 0], behavior = "left" }`, `:5: the target policy takes "right" in state "one", but the behavior never does`},
		{"[2, 0.5]", "[2]", `:9: state "two" has features of length 1, but state "one" has 2`},
		{"[2, 0.5]", "{ 2 = 1 }", `:9: state "two" has feature number 2, but there are 2`},
		{"[2, 0.5]", "[2, inf]", ":9: features = inf: expected a finite number"},
		{", features = [2, 0.5]", "", `:9: state "two" has no features, though others have`},
		{"[2, 0.5] },", "[2, 0.5] }, { name = 'one', features = [1, 0] },", `:9: state "one" is listed twice`},
		{"[2, 0.5] },", "[2, 0.5], action_features = { left = [1] } }, ", `:8: action "left" of state "one" has no features`},
		{`to = "one"`, `to = "on"`, `:12: unknown state "on": the nearest is "one"`},
		{`to = "one", `, "", ":12: the transition has no to"},
		{"reward = -1", "rewrd = -1", `:12: unknown transition key "rewrd": the nearest is "reward"`},
		{"reward = -1", "reward_sd = -1", ":12: reward_sd = -1: expected a finite number, 0 or more"},
		{`"two"] }`, `"two"], probability = 0.9 }`, `:13: state "one", action "right": probabilities sum to 0.9, not 1`},
		{`"two"] }`, `"two"], probability = "1/0" }`, `:13: probability = "1/0": expected a finite number`},
		{"done = true", "done = true, probability = 0", `:14: state "two", action "right": probabilities sum to 0`},
		{"tdrc.beta = 2", "alpha = [1, 2]", ":18: defaults: alpha = [1, 2]: a default is one value"},
		{"tdrc.beta = 2", "weighting = 'one'", ":18: weighting belongs to the file as a whole"},
	} {
		_, err := envtest.FromText(edited(t, c.old, c.new))
		if !input.IsError(err) || !strings.Contains(err.Error(), "env.toml"+c.want) || strings.Count(err.Error(), "\n") > 2 {
			t.Errorf("%q → %q gave\n%v\nwant %s", c.old, c.new, err, c.want)
		}
	}
}

func TestAllFaultsComeAtOnce(t *testing.T) {
	_, err := envtest.FromText(edited(t, "gamma", "gama", "0.75", "0.5", "[2, 0.5]", "[2]", `to = "one"`, `to = "on"`, "done = true", "done = true, probability = 0.5"))
	var lines []string
	for line := range strings.Lines(fmt.Sprint(err)) {
		lines = append(lines, strings.Split(line, ":")[1])
	}
	if fmt.Sprint(lines) != "[2 4 9 12 14]" {
		t.Errorf("got\n%v", err)
	}
}

func TestUndiscountedEndlessTaskNamesItsLine(t *testing.T) {
	m := envtest.Must(envtest.FromText(edited(t, "0.9", "1", "right = 1", "left = 1")))
	if _, _, err := m.Evaluate(m.Target); !input.IsError(err) || !strings.HasPrefix(err.Error(), "env.toml:2: gamma = 1: episodes need not end") {
		t.Error(err)
	}
}

func TestLimits(t *testing.T) {
	const ending = "\ntransitions = [{ from = '*', done = true }]"
	for text, want := range map[string]string{
		"":                                    "there are no transitions",
		"[[experiment]]":                      "is an experiment file",
		"states = 100001" + ending:            "more than 100000 states",
		"states = 1\nactions = 1001" + ending: "more than 1000 actions",
		"states = 2001\ntransitions = [{ from = '*', to = '*' }]":                                                   "more than 4000000 outcomes",
		"states = 11\nfeatures = { kind = 'random', count = 1e6 }" + ending:                                         "more than 10000000 non-zero feature values",
		"states = 4\nfeatures = { kind = 'polynomial', degree = 1e6 }" + ending:                                     "more than 1000000 features",
		"grid = 'S'\nfeature_count = 0":                                                                             "must be from 1 to 1000000",
		"states = 1\nactions = 11\nfeatures = [{ 999999 = 1 }]\ntransitions = [{ from = 0, action = '*', to = 0 }]": "more than 10000000 features times actions",
		"grid = '" + strings.Repeat(".", build.MaxStates+1) + "'":                                                   "more than 100000 states",
	} {
		if _, err := envtest.FromText(text); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gave %v, want %s", text, err, want)
		}
	}
}

func TestSpecFaults(t *testing.T) {
	_, err := build.Spec{
		Gamma:       0.9,
		States:      []build.State{{Name: "a", Features: []float64{math.Inf(1)}}, {Name: "b", Features: []float64{1}}},
		Transitions: []build.Transition{{From: []string{"a"}, To: []string{"c"}, Reward: math.NaN()}, {From: []string{"a"}}},
	}.Build()
	for _, want := range []string{`unknown state "c"`, "reward = NaN", "Transitions[1] needs", `no transition leaves state "b"`, "not a finite number"} {
		if !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got\n%v\nwant %s", err, want)
		}
	}
}
