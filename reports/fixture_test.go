package reports_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"strings"
	"testing"

	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad/result"
)

type settings = map[string]any

// cell returns a bounded row whose error falls from 5 to 0.5. Its index holds the three switches.
func cell(env string, index int, own settings) result.Row {
	row := result.Row{
		ID: fmt.Sprintf("%s-%03b-%v", env, index, own), Experiment: "trial", Env: env, Rule: "Monte Carlo",
		Approximation: index&4 != 0, Bootstrapping: index&2 != 0, OffPolicy: index&1 != 0,
		Settings: settings{"alpha": 0.01, "gamma": 0.9, "steps": 1000.0}, Verdict: result.Bounded,
		Runs: 4, DivergedAt: result.None, Scale: 10,
		WeightNorm: summary(10, 7), ValueError: summary(5, 0.5),
		Theory: result.Theory{
			Verdict: result.Stable, MinEigenvalue: 0.25, GrowthRate: -0.0025, MaxAlpha: 2, MaxAlphaMeanSquare: result.None,
			Eigenvalues: []result.Eigenvalue{{}, {Re: 0.25, Im: -0.1}, {Re: 0.25, Im: 0.1}, {Re: 1}},
		},
		Record: &result.Record{Environment: env, Equation: "w ← w + α δ ∇v(s)", Curve: curve(0.5, 11)},
	}
	if row.Bootstrapping {
		row.Rule = "TD(0)"
	}
	maps.Copy(row.Settings, own)
	setRuns(&row, 1, 2, 3, 4)
	return row
}

func summary(start, end result.Number) result.Summary {
	return result.Summary{Start: start, Mean: end, Median: end, Q05: end / 2, Q95: end * 2}
}

// curve moves geometrically from 5 to end over 1,000 steps.
func curve(end float64, points int) result.Curve {
	const start = 5
	c := result.Curve{Runs: 4, Weights: make([][]result.Number, 2)}
	for i := range points {
		share := float64(i) / float64(points-1)
		e := result.Number(start * math.Pow(end/start, share) * (1 + 0.1*math.Sin(float64(i*i))))
		c.Steps = append(c.Steps, int(1000*share))
		c.ValueError.Q05, c.ValueError.Median, c.ValueError.Q95 = append(c.ValueError.Q05, e/2), append(c.ValueError.Median, e), append(c.ValueError.Q95, e*2)
		c.Predicted = append(c.Predicted, result.Number(start*math.Pow(end/start, share)))
		c.Weights[0], c.Weights[1] = append(c.Weights[0], e), append(c.Weights[1], -e/3)
	}
	return c
}

func setRuns(row *result.Row, meanErrors ...result.Number) {
	row.Runs, row.Record.Runs = len(meanErrors), nil
	for i, e := range meanErrors {
		row.Record.Runs = append(row.Record.Runs, result.Run{Seed: int64(i + 1), MeanError: e, FinalError: e})
	}
}

// diverged makes every run of row blow up, as theory says it must.
func diverged(row result.Row) result.Row {
	row.Verdict, row.Cause, row.DivergedRuns, row.DivergedAt = result.Diverges, result.Structure, row.Runs, 1000
	row.WeightNorm, row.ValueError = summary(10, 8e6), summary(5, 1.1e7)
	row.Theory.Verdict, row.Theory.MinEigenvalue, row.Theory.GrowthRate = result.Unstable, -0.239, 0.0146
	row.Theory.Eigenvalues = []result.Eigenvalue{{Re: -0.239}, {}, {Re: 0.57}}
	row.Record.Curve = curve(1.1e7, 11)
	for i := range row.Record.Runs {
		row.Record.Runs[i].DivergedAt = 1000
	}
	return row
}

// flow returns the theory of a network, which has a verdict and no spectrum.
func flow(verdict result.Prediction) result.Theory {
	theory := result.NoTheory("")
	theory.Verdict = verdict
	return theory
}

func control(row result.Row) result.Row {
	row.Settings["task"] = "control"
	row.Control = &result.Control{Regret: summary(1, 0.25), Overestimation: summary(0, -0.125), SoftDivergedRuns: 1}
	row.Record.Curve.Overestimation = &result.Band{Q05: row.Record.Curve.Weights[1], Median: row.Record.Curve.Weights[0], Q95: row.Record.Curve.ValueError.Q95}
	return row
}

// eightCells returns cells of which only the full triad diverges.
func eightCells(env string) []result.Row {
	rows := make([]result.Row, 8)
	for i := range rows {
		rows[i] = cell(env, i, nil)
	}
	rows[7] = diverged(rows[7])
	return rows
}

// phaseRows sweeps γ and the mix over [0, 1), and diverges where their sum passes 1.
func phaseRows(side int) []result.Row {
	var rows []result.Row
	for i := range side {
		for j := range side {
			row := cell("plane", 7, settings{"gamma": float64(i) / float64(side), "off_policy_mix": float64(j) / float64(side)})
			if i+j > side {
				row = diverged(row)
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// setOf describes each experiment and environment of the rows, as a run would.
func setOf(rows []result.Row, swept ...string) *result.Set {
	set := &result.Set{Version: result.Version, Program: "v0", Command: "triad run --only trial", Results: rows}
	experiments, environments := map[string]bool{}, map[string]bool{}
	for _, row := range rows {
		if !experiments[row.Experiment] {
			set.Experiments = append(set.Experiments, result.Experiment{Name: row.Experiment, Swept: swept, Source: "[[experiment]]\nname = " + row.Experiment})
		}
		if !environments[row.Env] {
			set.Environments = append(set.Environments, result.Environment{Key: row.Env, Name: row.Env, States: 2, File: "name = " + row.Env, Diagram: &result.Diagram{
				States: []string{row.Env, "two"},
				Edges: []result.Edge{
					{From: 0, To: 1, Action: row.Env, Probability: 1, Target: 1, Behavior: 0.5},
					{From: 1, To: 1, Action: row.Env, Probability: 0.9, Reward: -1, Target: 1, Behavior: 0.5},
					{From: 1, To: -1, Action: row.Env, Probability: 0.1, Target: 1, Behavior: 0.5},
					{From: 1, To: 0, Action: "back", Probability: 1, Behavior: 0.5},
				},
			}})
		}
		experiments[row.Experiment], environments[row.Env] = true, true
	}
	return set
}

// A failer is a test or a property.
type failer interface {
	Helper()
	Fatal(...any)
	Errorf(string, ...any)
}

func write(t failer, set *result.Set, format reports.Format) string {
	t.Helper()
	var b strings.Builder
	if err := reports.Write(&b, set, reports.Style{Format: format}); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func files(t failer, set *result.Set) map[string][]byte {
	t.Helper()
	files, err := reports.Files(set)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// readBack returns set as a later process would find it.
func readBack(t failer, set *result.Set) *result.Set {
	t.Helper()
	var back result.Set
	text, err := json.Marshal(set)
	if err == nil {
		err = json.Unmarshal(text, &back)
	}
	if err != nil {
		t.Fatal(err)
	}
	return &back
}

func sameFiles(t failer, got, want map[string][]byte) {
	t.Helper()
	for path := range want {
		if !bytes.Equal(got[path], want[path]) {
			t.Errorf("%s differs", path)
		}
	}
	if len(got) != len(want) {
		t.Errorf("%d files, want %d", len(got), len(want))
	}
}

// says checks that text holds each phrase, however it is wrapped or padded.
func says(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), phrase) {
			t.Errorf("missing %q in:\n%s", phrase, text)
		}
	}
}
