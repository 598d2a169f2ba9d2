package triad

import (
	"math"
	"slices"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad/internal/setting"
)

// maxTraceNumbers bounds the steps of a Trace times its weights.
const maxTraceNumbers = 10_000_000

// A Trace is the beginning of one run, in full.
type Trace struct {
	Env, Rule string
	Settings  map[string]any // those that the cell uses, the three switches included
	// Entries names the weights of a table, by state and in control by action. It is nil for other weights.
	Entries []Entry
	Steps   []TraceStep
}

// An Entry is the place of one value in a table.
type Entry struct{ State, Action string }

// A TraceStep is one update. An expected update has no names, and NaN for the numbers.
// Under Monte Carlo, Reward is the whole return; with n steps, it is their discounted sum.
type TraceStep struct {
	Step                 int
	State, Action, Next  string
	Reward, Ratio, Delta float64
	Weights              []float64 // after the update
}

// Trace returns the first n updates of the first run of one cell: the first among those with the
// most ingredients switched on.
func (p *Plan) Trace(n int) (*Trace, error) {
	chosen, most := p.cells[0], -1
	for _, c := range p.cells {
		on := 0
		for _, name := range setting.Switches {
			if c.Values[name] == true {
				on++
			}
		}
		if c.Skip == "" && on > most {
			chosen, most = c, on
		}
	}
	if longest := maxTraceNumbers / (chosen.Approximator.Size() + 8); n > longest && (chosen.Settings.Steps > longest || chosen.Settings.Episodes > 0) {
		return nil, input.Errorf("a trace of %d updates is too long to print: the limit for %d weights is %d", n, chosen.Approximator.Size(), longest)
	}
	run, err := Cell{chosen}.Follow(0)
	if err != nil {
		return nil, err
	}
	row := chosen.newRow()
	trace, m := &Trace{Env: row.Env, Rule: row.Rule, Settings: row.Settings}, run.Task.MDP
	if !row.Approximation {
		trace.Entries = entries(m, run.Task.Control)
	}
	for run.Steps() < n && run.Running() {
		u, err := run.Next()
		if err != nil {
			return nil, asInput(err)
		}
		step := TraceStep{Reward: math.NaN(), Ratio: math.NaN()}
		if u.Pair >= 0 {
			pair := m.Pairs[u.Pair]
			step = TraceStep{State: m.States[pair.State], Action: m.Actions[pair.Action], Next: "(end)", Reward: u.Reward, Ratio: u.Ratio}
			if u.Next >= 0 {
				step.Next = m.States[u.Next]
			}
		}
		weights, _ := run.Read()
		step.Step, step.Delta, step.Weights = run.Steps(), u.Delta, slices.Clone(weights)
		trace.Steps = append(trace.Steps, step)
	}
	return trace, nil
}

func entries(m *envs.MDP, byAction bool) (entries []Entry) {
	for _, pair := range m.Pairs {
		entry := Entry{State: m.States[pair.State]}
		if byAction {
			entry.Action = m.Actions[pair.Action]
		}
		entries = append(entries, entry)
	}
	return slices.Compact(entries)
}
