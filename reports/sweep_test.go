package reports_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad/result"
)

func TestPhaseMapMarksThePredictedEdge(t *testing.T) {
	rows := phaseRows(8)
	rows[7*8+2].Verdict, rows[7*8+2].DivergedRuns = result.Bounded, 0
	// Line j diverges from column 9 − j on. Of the pairs below 8, 1 + 2 + … + 6 = 21 sum to more
	// than 8, and one of them was just made bounded.
	says(t, write(t, setOf(rows, "gamma", "off_policy_mix"), reports.Terminal),
		"0.875 | . . D # # # # # edge 0.125 to 0.25",
		"0.25 | . . . . . . . B edge 0.75 to 0.875",
		"Of 64 settings, 20 diverge", "Runs and theory disagree in 1 of 64 cells.")
}

func TestLongSweepIsCutIntoStretches(t *testing.T) {
	var rows []result.Row
	for i := 1; i <= 100; i++ {
		if rows = append(rows, cell("loop", 7, settings{"alpha": float64(i) / 100})); i > 60 {
			rows[i-1] = diverged(rows[i-1])
			rows[i-1].Cause, rows[i-1].Theory.Verdict = result.Variance, result.Stable
		}
	}
	says(t, write(t, setOf(rows, "alpha"), reports.Terminal),
		"0.01 to 0.6 60 bounded", "0.61 to 1 40 DIVERGES (variance)", "Of 100 settings, 40 diverge (α from 0.61 to 1)")
}

func TestSweepInWhichEverySettingDiverges(t *testing.T) {
	rows := []result.Row{diverged(cell("loop", 7, settings{"alpha": 0.1})), diverged(cell("loop", 7, settings{"alpha": 0.2}))}
	says(t, write(t, setOf(rows, "alpha"), reports.Terminal), "Both settings diverge: the mean update")
}

func TestBestSettingIsChosenOnSomeSeedsAndScoredOnOthers(t *testing.T) {
	var rows []result.Row
	add := func(method string, alpha float64, errors ...result.Number) {
		rows = append(rows, cell("loop", 7, settings{"method": method, "alpha": alpha}))
		setRuns(&rows[len(rows)-1], errors...)
	}
	add("lucky", 0.1, 2, 2, 2, 2, 2, 2)
	add("lucky", 0.2, 1, 1, 1, 9, 10, 11) // best on the first half, and worst over all
	add("lucky", 0.4, 0, 0, 0, 0, 0, 0)
	rows[2] = diverged(rows[2])
	for _, alpha := range []float64{0.1, 0.2, 0.4} {
		add("steady", alpha, 3, 3, 3, 3, 3, 3)
	}
	// 9, 10 and 11 have mean 10 and s = 1. Student's t(0.975; 2) = 4.303, and 4.303/√3 = 2.484.
	says(t, write(t, setOf(rows, "alpha", "method"), reports.Terminal),
		"lucky α = 0.2 bounded 10 7.52 to 12.5 1/3 (33%)", "chosen on the first 3 seeds and scored on the other 3",
		"steady has the least error (3).", "at an end of its range for steady")

	for _, row := range slices.Clone(rows) {
		row.Settings["gamma"] = 0.5
		row.Settings = maps.Clone(row.Settings)
		row.Settings["gamma"] = 0.9
		rows = append(rows, row)
	}
	says(t, write(t, setOf(rows, "alpha", "method", "gamma"), reports.Terminal), "for (steady, γ = 0.5) and (steady, γ = 0.9).")
	says(t, write(t, setOf(rows).Brief(), reports.Terminal), "chosen and scored on the same seeds")
}

func TestMethodsByEnvironments(t *testing.T) {
	var rows []result.Row
	for _, env := range []string{"first", "second"} {
		rows = append(rows, diverged(cell(env, 7, settings{"method": "td"})), cell(env, 7, settings{"method": "tdc"}))
	}
	rows[2].DivergedRuns, rows[3].ValueError.Median = 1, 8
	text := write(t, setOf(rows, "method"), reports.Terminal)
	says(t, text, "td DIVERGES 1.1e7 DIVERGES 1/4", "tdc bounded 0.5 bounded 8",
		"Bounded on all 2 environments: tdc.", "above where it began for tdc on second")
	if strings.Count(text, "\n─") != 1 {
		t.Errorf("want one table:\n%s", text)
	}
}

func TestLargeSweepStaysShort(t *testing.T) {
	set := setOf(phaseRows(100), "gamma", "off_policy_mix")
	if lines := strings.Count(write(t, set, reports.Terminal), "\n"); lines > 70 {
		t.Errorf("%d lines", lines)
	}
	if size := len(files(t, set)["report.html"]); size > 1<<20 {
		t.Errorf("a page of %d bytes for 10,000 cells", size)
	}
}

func TestWhatEachTrickBuys(t *testing.T) {
	var rows []result.Row
	for i := range 4 {
		rows = append(rows, control(cell("loop", 7, settings{"target_period": float64(i / 2 * 500), "double": i%2 == 1})))
	}
	rows[0], rows[1] = diverged(rows[0]), diverged(rows[1])
	rows[1].DivergedRuns, rows[2].SoftDivergedRuns, rows[3].SoftDivergedRuns = 1, 3, 4
	says(t, write(t, setOf(rows, "target_period", "double"), reports.Terminal),
		"5/8 with target_period = 0 and 0/8 with target_period = 500; 4/8 with double off and 1/8 with double on.",
		"With target_period = 500, no run blows up, but in most a value leaves the range")
}

func TestOneCellOnSeveralEnvironmentsIsOneTable(t *testing.T) {
	rows := []result.Row{cell("first", 7, nil), diverged(cell("second", 7, settings{"gamma": 0.99}))}
	says(t, write(t, setOf(rows), reports.Terminal),
		"first bounded 0/4 7 5 → 0.5 stable second DIVERGES", "Of 2 cells, 1 diverges (second)", "Run on first: γ = 0.9; second: γ = 0.99.")
}

func TestSensitivityMarksTheEdgeAndWhatBlewUp(t *testing.T) {
	svg := files(t, grid(1, 20))["figures/trial-loop-sensitivity.svg"]
	says(t, string(svg), ">predicted edge<", ">a run blew up or collapsed<", ">mean value error<")
}

// Each value has 5⁴ cells. The last two of the five values of α diverge, so 250 do at any γ.
func TestManySettingsAreCountedOneAtATime(t *testing.T) {
	says(t, write(t, grid(5, 5), reports.Terminal), "α 1 625 0 0 625 0", "γ 1 625 375 0 250 0")
}
