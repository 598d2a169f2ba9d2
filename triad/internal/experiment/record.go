package experiment

import (
	"crypto/sha256"
	"encoding/hex"
	"math"
	"slices"
	"strings"

	"example.com/triadlab.git/triad/result"
)

// maxDiagram is the most states that a figure can show.
const maxDiagram = 12

// record stores the environment as it is run.
func (env *Environment) record() {
	m := env.MDP
	if math.IsNaN(m.Gamma) {
		m = m.WithGamma(env.Choices["gamma"].Values[0].(float64))
	}
	file := string(m.TOML())
	env.Record = result.Environment{Key: digest(env.Name, file), Name: env.Name, Summary: m.Summary, States: len(m.States), File: file}
	if len(m.States) > maxDiagram {
		return
	}
	target, err := m.TargetPolicy()
	if err != nil {
		target = slices.Repeat([]float64{math.NaN()}, len(m.Pairs))
	}
	env.Record.Diagram = &result.Diagram{States: m.States}
	for i, pair := range m.Pairs {
		for _, o := range pair.Outcomes {
			edge := result.Edge{
				From: pair.State, To: o.Next, Action: m.Actions[pair.Action], Probability: result.Number(o.Probability),
				Reward: result.Number(o.Reward), Target: result.Number(target[i]), Behavior: result.Number(m.Behavior[i]),
			}
			if o.Done {
				edge.To = -1
			}
			env.Record.Diagram.Edges = append(env.Record.Diagram.Edges, edge)
		}
	}
}

// digest returns 64 bits that tell different lists of texts apart.
func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}
