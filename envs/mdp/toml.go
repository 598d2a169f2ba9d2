package mdp

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"slices"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/input"
)

// TOML returns m as an environment file, from which Open reads back the same numbers bit for bit.
func (m *MDP) TOML() []byte {
	var b bytes.Buffer
	if len(m.Params) > 0 {
		fmt.Fprintf(&b, "# Built with params = %s\n", literal(m.Params))
	}
	fields, states := m.fields()
	for field := range slices.Chunk(fields, 2) {
		if field[1] != "" {
			fmt.Fprintf(&b, "%s = %s\n", field[0], field[1])
		}
	}
	b.WriteString("\nstates = [\n")
	for _, state := range states {
		fmt.Fprintf(&b, "  %s,\n", state)
	}
	b.WriteString("]\n\ntransitions = [\n")
	m.printTransitions(&b)
	b.WriteString("]\n")
	if len(m.Defaults) > 0 {
		b.WriteString("\n[defaults]\n")
		for _, name := range slices.Sorted(maps.Keys(m.Defaults)) {
			fmt.Fprintf(&b, "%s = %s\n", input.Key(name), literal(m.Defaults[name]))
		}
	}
	return b.Bytes()
}

// Keys returns all that TOML writes but the transitions, as inline tables: one for the environment
// and one for each state.
func (m *MDP) Keys() (environment string, states []string) {
	fields, states := m.fields()
	if len(m.Defaults) > 0 {
		fields = append(fields, "defaults", literal(m.Defaults))
	}
	return tableText(fields...), states
}

// fields returns the environment's keys and values in turn, and a table for each state.
func (m *MDP) fields() (fields, states []string) {
	behavior, behaviors := m.policyText(m.Behavior)
	target, targets := m.policyText(m.Target)
	if m.PartTarget != nil {
		targets = m.policyRows(m.PartTarget)
	}
	for s, name := range m.States {
		states = append(states, tableText("name", literal(name), "features", featuresText(m.Features, s),
			"action_features", m.actionFeaturesText(s), "behavior", behaviors[s], "target", targets[s], "terminal", m.terminalText(s)))
	}
	return []string{
		"name", literalIf(m.Name != "", m.Name),
		"summary", literalIf(m.Summary != "", m.Summary),
		"source", literalIf(m.Source != "", m.Source),
		"gamma", literalIf(!math.IsNaN(m.Gamma), m.Gamma),
		"actions", literal(m.Actions),
		"initial_weights", literalIf(m.InitialWeights != nil, m.InitialWeights),
		"initial_action_weights", literalIf(m.InitialActionWeights != nil, m.InitialActionWeights),
		"start", m.distributionText(m.Start),
		"weighting", m.distributionText(m.Weighting),
		"behavior", behavior,
		"target", target,
		"feature_count", countText(m.Features),
		"action_feature_count", countText(m.ActionFeatures),
	}, states
}

func literalIf(given bool, x any) string {
	if !given {
		return ""
	}
	return literal(x)
}

func literal(x any) string {
	switch x.(type) {
	case string, float64: // the commonest by far, spared reflection
		return (&input.Value{Data: x}).TOML()
	}
	return input.Of(x).TOML()
}

// tableText takes keys and values in turn, and leaves out those with an empty value.
func tableText(fields ...string) string {
	text := make([]byte, 0, 128)
	for i := 0; i < len(fields); i += 2 {
		if fields[i+1] != "" {
			text = append(append(append(append(text, ", "...), input.Key(fields[i])...), " = "...), fields[i+1]...)
		}
	}
	if len(text) == 0 {
		return ""
	}
	return "{" + string(text[1:]) + " }"
}

// probabilityText writes a long decimal as a fraction, if a simple one gives exactly p.
// It returns nothing for 0.
func probabilityText(p float64) string {
	const short, largestDenominator = 8, 100
	if p == 0 {
		return ""
	}
	decimal := literal(p)
	for q := 2.0; q <= largestDenominator && len(decimal) > short; q++ {
		if top := math.Round(p * q); top/q == p {
			return fmt.Sprintf(`"%.0f/%.0f"`, top, q)
		}
	}
	return decimal
}

func (m *MDP) distributionText(p []float64) string {
	if len(p) > 0 && slices.Min(p) == 1/float64(len(p)) && slices.Max(p) == slices.Min(p) {
		return literal(All)
	}
	var fields []string
	for s, share := range p {
		fields = append(fields, m.States[s], probabilityText(share))
	}
	return tableText(fields...)
}

// policyText returns a policy once for all states, or else state by state.
func (m *MDP) policyText(p Policy) (common string, own []string) {
	own = make([]string, len(m.States))
	if p == nil {
		return "", own
	}
	rows := m.policyRows(p)
	if !slices.ContainsFunc(rows, func(row string) bool { return row != rows[0] }) {
		return rows[0], own
	}
	for s := range rows {
		if len(m.Row(p, s)) > 1 {
			own[s] = rows[s]
		}
	}
	return "", own
}

func (m *MDP) policyRows(p Policy) []string {
	rows := make([]string, len(m.States))
	for s := range rows {
		rows[s] = m.byAction(s, func(pair int) string { return probabilityText(p[pair]) })
	}
	return rows
}

func (m *MDP) byAction(s int, value func(pair int) string) string {
	var fields []string
	for i := m.First[s]; i < m.First[s+1]; i++ {
		fields = append(fields, m.Actions[m.Pairs[i].Action], value(i))
	}
	return tableText(fields...)
}

func (m *MDP) actionFeaturesText(s int) string {
	return m.byAction(s, func(pair int) string { return featuresText(m.ActionFeatures, pair) })
}

// countText returns the number of features if their rows are best written without the zeros.
func countText(features *sparse.Matrix) string {
	if features == nil {
		return ""
	}
	if rows, count := features.Dims(); count > 16 && 4*features.NonZeros() < rows*count {
		return literal(count)
	}
	return ""
}

func featuresText(features *sparse.Matrix, i int) string {
	if features == nil {
		return ""
	}
	row := features.Row(i)
	if countText(features) == "" {
		_, count := features.Dims()
		dense := make([]float64, count)
		row.AddTo(dense, 1)
		return literal(dense)
	}
	if len(row.Index()) == 0 {
		return "{}"
	}
	var fields []string
	for k, j := range row.Index() {
		fields = append(fields, literal(j), literal(row.Value()[k]))
	}
	return tableText(fields...)
}

// terminalText keeps a state that a reader would take for the end of the episode from being so taken.
func (m *MDP) terminalText(s int) string {
	if len(m.States) == 1 || len(m.Features.Row(s).Index()) > 0 {
		return ""
	}
	for _, pair := range m.Pairs[m.First[s]:m.First[s+1]] {
		if absorbs, pays := Absorbing(s, pair.Outcomes); !absorbs || pays {
			return ""
		}
	}
	return "false"
}
