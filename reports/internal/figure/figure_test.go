package figure

import (
	"math"
	"slices"
	"testing"

	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

func near(got, want []float64) bool {
	return slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 })
}

func TestSeriesEndWhereTheLastRunStopped(t *testing.T) {
	curve := result.Curve{Steps: []int{0, 10, 20, 30}}
	if got := liveSteps(curve, []result.Run{{DivergedAt: 14}, {DivergedAt: 3}}); !near(got, []float64{0, 10, 14}) {
		t.Errorf("all stopped: %v", got)
	}
	if got := liveSteps(curve, []result.Run{{DivergedAt: 14}, {}}); len(got) != 4 {
		t.Errorf("one ran on: %v", got)
	}
}

// Every cell diverges, and theory expects it of the third column alone.
func TestPhaseEdgeComesFromTheoryAndColourFromRuns(t *testing.T) {
	var rows study.Rows
	for i := range 6 {
		row := &result.Row{Verdict: result.Diverges, Settings: map[string]any{"x": float64(i % 3), "y": float64(i / 3)}}
		if row.Theory.Verdict = result.Stable; i%3 == 2 {
			row.Theory.Verdict = result.Unstable
		}
		rows = append(rows, row)
	}
	p, _ := phasePanel(&study.Map{X: study.NewFactor(rows, "x"), Y: study.NewFactor(rows, "y"), Rows: rows})
	edge := []chart.Box{{X0: 1.5, Y0: -0.5, X1: 1.5, Y1: 0.5}, {X0: 1.5, Y0: 0.5, X1: 1.5, Y1: 1.5}}
	if got := p.Marks[len(phaseKeys)].(chart.Segments).Ends; !slices.Equal(got, edge) {
		t.Errorf("edge %v", got)
	}
	lines := []chart.Box{{X0: -0.5, Y0: -0.5, X1: 2.5, Y1: 0.5}, {X0: -0.5, Y0: 0.5, X1: 2.5, Y1: 1.5}}
	if got := p.Marks[3].(chart.Boxes).Boxes; !slices.Equal(got, lines) {
		t.Errorf("diverging boxes %v", got)
	}
}

func TestSpectrumMarksWhatEachModeDoes(t *testing.T) {
	for name, c := range map[string]struct {
		settings map[string]any
		theory   result.Theory
		want     []chart.Key
	}{
		// A step of 1 multiplies the modes −0.5, 0.5 and 3 by 1.5, 0.5 and −2.
		"a long step":      {map[string]any{"alpha": 1.0}, result.Theory{}, []chart.Key{growingMode, decayingMode, growingMode}},
		"a short step":     {map[string]any{"alpha": 0.01}, result.Theory{}, []chart.Key{growingMode, decayingMode, decayingMode}},
		"100 short steps":  {map[string]any{"alpha": 0.01, "target_period": 100.0}, result.Theory{}, []chart.Key{growingMode, decayingMode, growingMode}},
		"fitted iteration": {nil, result.Theory{GrowthRate: math.Ln2}, []chart.Key{growingMode, decayingMode, growingMode}},
		"LSTD":             {nil, result.Theory{Verdict: result.Stable, GrowthRate: result.None}, []chart.Key{solvedMode, solvedMode, solvedMode}},
	} {
		c.theory.Eigenvalues = []result.Eigenvalue{{Re: -0.5}, {Re: 0.5}, {Re: 3}}
		p, legend := spectrumPanel(&result.Row{Settings: c.settings, Theory: c.theory})
		for i, key := range c.want {
			if !slices.ContainsFunc(p.Marks, func(m chart.Mark) bool {
				points, _ := m.(chart.Points)
				return points.Style == key.Glyph && slices.Contains(points.X, float64(c.theory.Eigenvalues[i].Re))
			}) {
				t.Errorf("%s: mode %d is not marked %q", name, i, key.Label)
			}
		}
		if shaded := legend[0].Label == unstableSide.Label; shaded == (name == "LSTD") {
			t.Errorf("%s: shaded is %v", name, shaded)
		}
	}
}
