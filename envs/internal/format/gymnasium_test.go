package format_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/envs/internal/catalog"
	"example.com/triadlab.git/envs/internal/envtest"
	"example.com/triadlab.git/internal/input"
)

// In this table a next state is listed twice, done belongs to the transition, and keys are out of order.
const smallTable = `{"10": {"0": [[1.0, 10, 0, true]], "1": [[1.0, 10, 0, true]]},
"2": {"1": [[0.5, 10, 4, true], [0.5, 0, 0, false]], "0": [[1.0, 0, 1, true]]},
"0": {"0": [[0.25, 2, 0, false], [0.25, 2, 0, false], [0.5, 0, 0, false]], "1": [[1.0, 0, -1, false]]}}`

func TestGymnasiumTable(t *testing.T) {
	dir := envtest.Folder(t, "p.json", smallTable, "env.toml", `gymnasium = "p.json"
gamma = 0.5
start = 0
actions = ["on", "off"]
target = "on"
states = [{ name = 2, target = "off" }]
features = [1, 2, 0]`)
	direct, named := envtest.Must(envs.Open("p.json", dir, nil)), envtest.Must(envs.Open("env.toml", dir, nil))
	envtest.WellFormed(t, direct)
	if fmt.Sprint(direct.States, direct.Actions, direct.Gamma, direct.Start) != "[0 2 10] [0 1] NaN [0.5 0.5 0]" || len(direct.Notes) != 2 {
		t.Errorf("got %+v", direct)
	}
	// v(0) = (v(0) + v(2))/4 and v(2) = 2 + v(0)/4.
	want := []float64{8.0 / 11, 24.0 / 11, 0}
	envtest.Near(t, "V*", envtest.Must(direct.WithGamma(0.5).Optimal(0)).V, want, 1e-15)
	envtest.Near(t, "v", envtest.Values(named), want, 1e-15)
	envtest.Near(t, "start", named.Start, []float64{1, 0, 0}, 0)
	envtest.Same(t, envtest.Must(envtest.Parse("printed.toml", direct.TOML())), direct)
}

func TestGymnasiumFaults(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"[0.5, 10", "[0.4, 10", `p.json:2: state "2", action "1": probabilities sum to 0.9`},
		{"[0.5, 10", "[-0.5, 10", `p.json:2: state "2", action "1": probability = -0.5: must be from 0 to 1`},
		{"[0.25, 2,", "[0.25, 3,", `p.json:3: unknown next state "3"`},
		{"0, -1, false", "0, -1", `p.json:3: state "0", action "1": outcome = [1, 0, -1]: expected [probability, next, reward, done]`},
		{"0, -1, false", "0, null, false", `p.json:3: state "0", action "1": reward = "null": expected a number`},
		{"0, -1, false", "0, -Infinity, false", "p.json:3: found NaN, Infinity or None"},
		{"0, -1, false", "0, -1, False", "p.json:3: not a Gymnasium table"},
		{"]]}}", "]]", "p.json:3: the file ends before the table does"},
		{"]]}}", "]]}} {}", "p.json:3: not a Gymnasium table: there is more after the table"},
		{smallTable, "{}", "p.json: the table is empty"},
	} {
		if _, err := envtest.Parse("p.json", []byte(strings.Replace(smallTable, c.old, c.new, 1))); !input.IsError(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
	if _, err := envs.Open("env.toml", envtest.Folder(t, "env.toml", "\ngymnasium = 'p.json'"), nil); !strings.Contains(fmt.Sprint(err), `env.toml:2: gymnasium = "p.json"`) {
		t.Error(err)
	}
}

func TestATableKeepsItsValues(t *testing.T) {
	m := envtest.Builtin("random", catalog.Args{"states": 30, "actions": 12, "episodic": true})
	read := envtest.Must(envtest.Parse("p.json", envtest.AsTable(m))).WithGamma(m.Gamma)
	envtest.Near(t, "Q*", envtest.Must(read.Optimal(0)).Q, envtest.Must(m.Optimal(0)).Q, 0)
}
