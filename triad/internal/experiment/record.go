package experiment

import (
	"crypto/sha256"
	"encoding/hex"
	"math"
	"slices"
	"strings"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad/result"
)

// record stores the environment as it is run.
func (env *Environment) record() {
	m := env.MDP
	if math.IsNaN(m.Gamma) {
		m = m.WithGamma(env.Choices["gamma"].Values[0].(float64))
	}
	file := string(m.TOML())
	env.Record = Drawable(m)
	env.Record.Key, env.Record.Name, env.Record.File = digest(env.Name, file), env.Name, file
}

// Drawable returns what figures need of an MDP.
func Drawable(m *envs.MDP) result.Environment {
	e := result.Environment{Name: m.Name, Summary: m.Summary, States: len(m.States)}
	for _, cells := range m.Grid {
		if len(m.Grid)*len(cells) <= result.MostGridCells {
			row := make([]result.GridCell, len(cells))
			for j, cell := range cells {
				row[j] = result.GridCell(cell)
			}
			e.Grid = append(e.Grid, row)
		}
	}
	if len(m.States) > result.MostDiagramStates {
		return e
	}
	target, err := m.TargetPolicy()
	if err != nil {
		target = slices.Repeat([]float64{math.NaN()}, len(m.Pairs))
	}
	e.Diagram = &result.Diagram{States: m.States}
	for i, pair := range m.Pairs {
		for _, o := range pair.Outcomes {
			edge := result.Edge{
				From: pair.State, To: o.Next, Action: m.Actions[pair.Action], Probability: result.Number(o.Probability),
				Reward: result.Number(o.Reward), Target: result.Number(target[i]), Behavior: result.Number(m.Behavior[i]),
			}
			if o.Done {
				edge.To = -1
			}
			e.Diagram.Edges = append(e.Diagram.Edges, edge)
		}
	}
	return e
}

// digest returns 64 bits that tell different lists of texts apart.
func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}
