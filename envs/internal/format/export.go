package format

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"

	"example.com/triadlab.git/envs/internal/data"
	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/escape"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/note"
)

// Write writes m as "toml", "csv", "json" or "npz". The notes say what the format could not hold.
func Write(w io.Writer, m *mdp.MDP, format string) ([]note.Note, error) {
	switch format {
	case "toml":
		_, err := w.Write(m.TOML())
		return nil, err
	case "csv":
		return nil, writeSheet(w, m)
	case "json", "npz":
	default:
		return nil, input.Errorf("an environment cannot be written as %s: the formats are toml, csv, json and npz", input.Of(format))
	}
	members, notes, err := arraysOf(m)
	if err != nil {
		return nil, err
	}
	if format == "json" {
		return notes, json.NewEncoder(w).Encode(members)
	}
	return notes, data.WriteNPZ(w, slices.Sorted(maps.Keys(members)), members)
}

// writeSheet writes a row for each outcome. All other keys go into the about columns, on the first
// row of each state and of the file.
func writeSheet(w io.Writer, m *mdp.MDP) error {
	number := func(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }
	columns := []int{stateColumn, actionColumn, nextColumn, probabilityColumn, rewardColumn, doneColumn}
	if anyOutcome(m, func(o mdp.Outcome) bool { return o.RewardSD != 0 }) {
		columns = append(columns, sdColumn)
	}
	if anyOutcome(m, func(o mdp.Outcome) bool { return o.OwnGamma }) {
		columns = append(columns, gammaColumn)
	}
	columns = append(columns, aboutStateColumn, aboutEnvironmentColumn)
	out, record := csv.NewWriter(w), make([]string, len(columns))
	for k, column := range columns {
		record[k] = columnNames[column][0]
	}
	_ = out.Write(record) // Error reports it
	environment, states := m.Keys()
	for _, pair := range m.Pairs {
		for _, o := range pair.Outcomes {
			cells := [columnCount]string{
				stateColumn: escape.CSV(m.States[pair.State]), actionColumn: escape.CSV(m.Actions[pair.Action]),
				probabilityColumn: number(o.Probability), rewardColumn: number(o.Reward), sdColumn: number(o.RewardSD),
				doneColumn: strconv.FormatBool(o.Done), aboutStateColumn: states[pair.State], aboutEnvironmentColumn: environment,
			}
			if !o.Done {
				cells[nextColumn] = escape.CSV(m.States[o.Next])
			}
			if o.OwnGamma {
				cells[gammaColumn] = number(o.Gamma)
			}
			for k, column := range columns {
				record[k] = cells[column]
			}
			_ = out.Write(record)
			environment, states[pair.State] = "", ""
		}
	}
	out.Flush()
	return out.Error()
}

func anyOutcome(m *mdp.MDP, is func(mdp.Outcome) bool) bool {
	return slices.ContainsFunc(m.Pairs, func(pair mdp.Pair) bool { return slices.ContainsFunc(pair.Outcomes, is) })
}

// arraysOf returns the members of a file of arrays.
func arraysOf(m *mdp.MDP) (members map[string]any, notes []note.Note, err error) {
	members = map[string]any{"name": m.Name, "states": m.States, "actions": m.Actions, "start": m.Start}
	if notes, err = addTransitionArrays(members, m); err != nil {
		return nil, nil, err
	}
	target := m.Target
	if m.PartTarget != nil {
		if target, err = m.TargetPolicy(); err != nil {
			return nil, nil, err
		}
	}
	for key, policy := range map[string]mdp.Policy{"behavior": m.Behavior, "target": target} {
		if policy != nil {
			members[key] = byPair(m, 0, func(pair int) float64 { return policy[pair] })
		}
	}
	for key, list := range map[string][]float64{"weighting": m.Weighting, "initial_weights": m.InitialWeights, "initial_action_weights": m.InitialActionWeights} {
		if list != nil {
			members[key] = list
		}
	}
	for key, text := range map[string]string{"summary": m.Summary, "source": m.Source} {
		if text != "" {
			members[key] = text
		}
	}
	for name, value := range m.Defaults {
		members["defaults."+name] = value
	}
	if !math.IsNaN(m.Gamma) {
		members["gamma"] = m.Gamma
	}
	members["features"], members["terminal"] = denseRows(m.Features), make([]bool, len(m.States))
	if m.ActionFeatures != nil {
		rows := denseRows(m.ActionFeatures)
		members["action_features"] = byPair(m, make([]float64, len(rows[0])), func(pair int) []float64 { return rows[pair] })
	}
	return members, notes, nil
}

// addTransitionArrays adds P and R. A stochastic matrix has no end of the episode, so absorbing
// states are added: one for each of the rewards with which an action can end it.
func addTransitionArrays(members map[string]any, m *mdp.MDP) (notes []note.Note, err error) {
	const mostEnds = 8
	ends := 0
	for _, pair := range m.Pairs {
		if first := slices.IndexFunc(pair.Outcomes, func(o mdp.Outcome) bool { return o.Done }); first >= 0 {
			ends = max(ends, min(len(pair.Outcomes)-first, mostEnds))
		}
	}
	n := len(m.States) + ends
	_, features := m.Features.Dims()
	size := 2*len(m.Actions)*n*n + len(m.States)*features
	if m.ActionFeatures != nil {
		size += len(m.States) * len(m.Actions) * m.PairFeatureCount()
	}
	block := func(fill float64) [][][]float64 {
		b := make([][][]float64, len(m.Actions))
		for a := range b {
			b[a] = slices.Collect(slices.Chunk(slices.Repeat([]float64{fill}, n*n), n))
		}
		return b
	}
	tooLarge := input.Errorf("%s is too large for dense arrays, whose limit is %d numbers: write it as CSV", m.Name, data.MaxNumbers)
	if size > data.MaxNumbers {
		return nil, tooLarge
	}
	p, reward, sd, gamma := block(0), block(0), [][][]float64(nil), [][][]float64(nil)
	for _, pair := range m.Pairs {
		a, s := pair.Action, pair.State
		merged, lossy := oneForEachColumn(m, pair.Outcomes, n)
		if lossy && notes == nil {
			notes = append(notes, mdp.NewNote(mdp.MergedOutcomes, input.Place{}, note.Values{"state": m.States[s], "action": m.Actions[a]}))
		}
		for _, o := range merged {
			if o.RewardSD != 0 && sd == nil {
				sd, size = block(0), size+len(m.Actions)*n*n
			}
			if o.OwnGamma && gamma == nil {
				gamma, size = block(-1), size+len(m.Actions)*n*n
			}
			p[a][s][o.Next], reward[a][s][o.Next] = o.Probability, o.Reward
			if o.RewardSD != 0 {
				sd[a][s][o.Next], members["reward_sd"] = o.RewardSD, sd
			}
			if o.OwnGamma {
				gamma[a][s][o.Next], members["transition_gamma"] = o.Gamma, gamma
			}
		}
	}
	for a := range p {
		for end := len(m.States); end < n; end++ {
			p[a][end][end], members["end_states"] = 1, int64(ends)
		}
	}
	members["P"], members["R"] = p, reward
	if size > data.MaxNumbers {
		return nil, tooLarge
	}
	return notes, nil
}

// oneForEachColumn gives each ending a column after the states', and merges the outcomes that share
// a column into one with their mean discount, and the mean and variance of their reward.
func oneForEachColumn(m *mdp.MDP, outcomes []mdp.Outcome, columns int) (merged []mdp.Outcome, lossy bool) {
	outcomes, end := slices.Clone(outcomes), len(m.States)
	for k, o := range outcomes {
		if o.Done {
			outcomes[k].Next, end = min(end, columns-1), end+1
		}
	}
	slices.SortStableFunc(outcomes, func(a, b mdp.Outcome) int { return a.Next - b.Next })
	for _, o := range outcomes {
		if len(merged) == 0 || merged[len(merged)-1].Next != o.Next {
			merged = append(merged, o)
			continue
		}
		last := &merged[len(merged)-1]
		share, gap := o.Probability/(last.Probability+o.Probability), o.Reward-last.Reward
		if last.OwnGamma || o.OwnGamma {
			last.Gamma, last.OwnGamma = (1-share)*m.Discount(*last)+share*m.Discount(o), true
		}
		last.RewardSD = math.Sqrt((1-share)*last.RewardSD*last.RewardSD + share*o.RewardSD*o.RewardSD + share*(1-share)*gap*gap)
		last.Probability, last.Reward, lossy = last.Probability+o.Probability, last.Reward+share*gap, true
	}
	return merged, lossy
}

// byPair returns a value for each state and action. An action that a state does not offer gets absent.
func byPair[T any](m *mdp.MDP, absent T, value func(pair int) T) [][]T {
	rows := slices.Collect(slices.Chunk(slices.Repeat([]T{absent}, len(m.States)*len(m.Actions)), len(m.Actions)))
	for i, pair := range m.Pairs {
		rows[pair.State][pair.Action] = value(i)
	}
	return rows
}

func denseRows(features *sparse.Matrix) [][]float64 {
	dense := features.Dense().RawMatrix()
	return slices.Collect(slices.Chunk(dense.Data, dense.Cols))
}
