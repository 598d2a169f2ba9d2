package reports_test

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad/result"
)

func TestEightCellsTakeOneLineEach(t *testing.T) {
	rows := eightCells("loop")
	rows[0].ValueError.Median = 1e-15
	const want = `loop: 2 states, γ = 0.9, α = 0.01, 4 seeds × 1,000 steps
approximation  bootstrapping  off-policy  verdict   blown up  ‖w‖  value error  theory
─────────────  ─────────────  ──────────  ────────  ────────  ───  ───────────  ─────────────────
table          Monte Carlo    no          bounded        0/4    7  5 → ≈0       stable
table          Monte Carlo    yes         bounded        0/4    7  5 → 0.5      stable
table          TD(0)          no          bounded        0/4    7  5 → 0.5      stable
table          TD(0)          yes         bounded        0/4    7  5 → 0.5      stable
linear         Monte Carlo    no          bounded        0/4    7  5 → 0.5      stable
linear         Monte Carlo    yes         bounded        0/4    7  5 → 0.5      stable
linear         TD(0)          no          bounded        0/4    7  5 → 0.5      stable
linear         TD(0)          yes         DIVERGES       4/4  8e6  5 → 1.1e7    unstable (-0.239)

Only the full triad diverges: the mean update has a negative eigenvalue, so a smaller step only
delays it.
`
	got := write(t, setOf(rows), reports.Terminal)
	if !strings.HasPrefix(got, want) {
		t.Errorf("got:\n%s\nwant it to start:\n%s", got, want)
	}
	// The upper end for 0 of n is 1 − 0.025^(1/n), which is 0.602 at n = 4.
	says(t, got, "0/4 (0–60%) and 4/4 (40–100%)", "≈0 is below")
}

func TestSentenceFollowsTheResults(t *testing.T) {
	for name, c := range map[string]struct {
		change func(rows []result.Row)
		want   []string
	}{
		"nothing diverges": {func(rows []result.Row) { rows[7] = cell("loop", 7, nil) }, []string{"All eight cells stay bounded, the full triad included"}},
		"the triad only grows": {
			func(rows []result.Row) { rows[7].Verdict, rows[7].DivergedRuns = result.Growing, 0 },
			[]string{"Only the full triad keeps growing"},
		},
		"the method has no step size": {func(rows []result.Row) { delete(rows[7].Settings, "alpha") }, []string{"each fit magnifies the error"}},
		"a table overshoots": {
			func(rows []result.Row) {
				rows[3] = diverged(rows[3])
				rows[3].Cause, rows[3].Theory.MaxAlphaMeanSquare = result.StepSize, 0.005
			},
			[]string{"Off-policy TD(0) with a table diverges: the step is too large (independent samples are stable in mean square up to α = 0.005)", "The other 6 cells stay bounded."},
		},
		"the spiral diverges on-policy": {
			func(rows []result.Row) {
				rows[6], rows[7] = diverged(cell("loop", 6, settings{"approximator": "spiral"})), cell("loop", 7, nil)
				rows[6].DivergedRuns, rows[6].Theory = 3, flow(result.Unstable)
			},
			[]string{"Only on-policy TD(0) with the spiral approximator diverges, in 3 of 4 seeds", "the known exception to “any two are safe”", "3/4 (19–99%)"},
		},
		"a network diverges": {
			func(rows []result.Row) {
				rows[7].Settings["approximator"], rows[7].Cause, rows[7].Theory = "mlp", result.UnknownCause, result.NoTheory("nonlinear")
			},
			[]string{"Only the full triad diverges: no cause is established."},
		},
		"a network diverges on-policy, and no flow does": {
			func(rows []result.Row) {
				rows[6], rows[7] = diverged(cell("loop", 6, settings{"approximator": "mlp"})), cell("loop", 7, nil)
				rows[6].Cause, rows[6].Theory = result.UnknownCause, result.NoTheory("undecided")
			},
			[]string{"with a network diverges: no cause is established."},
		},
		"a network's flow runs away": {
			func(rows []result.Row) {
				rows[7].Theory, rows[7].DivergedRuns, rows[7].CollapsedRuns = flow(result.Unstable), 2, 1
			},
			[]string{
				"diverges (of 4 seeds, blow-up in 2, collapse in 1, neither in 1): the mean update itself runs away",
				"blown up collapsed", "2/4 (7–93%) 1/4 unstable", "A run collapses if",
			},
		},
		"a network collapses": {
			func(rows []result.Row) {
				rows[7].Verdict, rows[7].DivergedRuns, rows[7].CollapsedRuns, rows[7].PeakError = result.Collapses, 0, 3, summary(5, 443)
			},
			[]string{"Only the full triad collapses, in 3 of 4 seeds", "peak error", "1.1e7 443"},
		},
		"the weights drift": {
			func(rows []result.Row) {
				rows[7].Theory.MinEigenvalue, rows[7].Theory.Eigenvalues = result.None, []result.Eigenvalue{{}}
				rows[7].Notes = []result.Note{{Kind: result.SteadyDrift}}
			},
			[]string{"1.1e7 unstable Only", "the mean update drifts and has no fixed point"},
		},
		"a spectrum for one greedy policy proves nothing": {
			func(rows []result.Row) { rows[7] = control(rows[7]) }, []string{"diverges: the mean update itself runs away"},
		},
		"variance without a theory": {
			func(rows []result.Row) { rows[7].Cause, rows[7].Theory = result.Variance, result.NoTheory("too large") },
			[]string{"diverges: rare huge updates do the harm."},
		},
		"a transient need not turn back": {
			func(rows []result.Row) { rows[7].Cause = result.Transient }, []string{"diverges: theory says that the rise ends."},
		},
		"the triad is bounded, and theory is silent": {
			func(rows []result.Row) {
				rows[7] = cell("loop", 7, nil)
				rows[7].Theory = result.NoTheory("too large")
			},
			[]string{"stay bounded in these runs, the full triad included."},
		},
		"theory disagrees": {
			func(rows []result.Row) {
				rows[7] = cell("loop", 7, nil)
				rows[7].Theory.Verdict, rows[7].Disagreement = result.Unstable, "too slow to see"
				rows[7].Notes = []result.Note{{Kind: result.Quoted, Text: "too slow to see"}} // as format 1 stored it
			},
			[]string{"though theory predicts growth for the full triad", "Disagreement (approximation, bootstrapping, off-policy): too slow to see."},
		},
		"cells are skipped": {
			func(rows []result.Row) {
				for _, i := range []int{1, 5} {
					rows[i].Verdict, rows[i].Notes = result.Skipped, []result.Note{{Kind: result.Quoted, Text: "no returns here"}}
				}
			},
			[]string{"Of the 6 cells that ran, only the full triad", "2 cells could not run.", "Note (Monte Carlo, off-policy): no returns here."},
		},
	} {
		t.Run(name, func(t *testing.T) {
			rows := eightCells("loop")
			c.change(rows)
			says(t, write(t, setOf(rows), reports.Terminal), c.want...)
		})
	}
}

func TestSummaryHasAColumnForEachEnvironment(t *testing.T) {
	rows := slices.Concat(eightCells("first"), eightCells("second"))
	rows[15] = cell("second", 7, nil)
	says(t, write(t, setOf(rows), reports.Terminal),
		"off-policy first second", "yes yes no bounded bounded yes yes yes DIVERGES bounded",
		"Only the full triad diverges on first. Every cell that ran stays bounded on second. Runs and theory agree in all 16 cells.")
}

func TestControlMeasuresContinueBelowTheTheory(t *testing.T) {
	rows := eightCells("loop")
	for i := range rows {
		rows[i] = control(rows[i])
	}
	says(t, write(t, setOf(rows), reports.Terminal),
		"value error theory ─", "off-policy regret overestimation soft divergence", "yes 0.25 -0.125 1/4 (1–81%)")
}

func TestCaptionNamesOnlyStatedParameters(t *testing.T) {
	set := setOf([]result.Row{cell("loop", 7, settings{"params.p": 0.3, "params.q": 0.4})})
	set.Experiments[0].Source += "\nparams.p = 0.3\n"
	caption, _, _ := strings.Cut(write(t, set, reports.Markdown), "\n")
	if !strings.Contains(caption, "params.p = 0.3") || strings.Contains(caption, "params.q") {
		t.Errorf("caption %q", caption)
	}
}

func TestRowsWithoutRecordsOrDescriptionsAreToldApart(t *testing.T) {
	rows := []result.Row{cell("loop", 7, settings{"replay": 0.0}), diverged(cell("loop", 7, settings{"replay": 1000.0}))}
	brief := setOf(rows).Brief()
	says(t, write(t, brief, reports.Terminal), "replay verdict", "1,000 DIVERGES", "Of 2 settings, 1 diverges (replay = 1,000)")
	if all := files(t, brief); all["curves.csv"] != nil || all["figures/trial-loop-spectrum.svg"] == nil {
		t.Error("want the spectrum, which needs no record, and no curves")
	}
}

func TestCSVHoldsEveryDigitAndNothingForInfinity(t *testing.T) {
	rows := eightCells("loop")
	rows[0].ValueError.Median, rows[1].ValueError.Median = 1.0/3, infinity
	records, err := csv.NewReader(strings.NewReader(write(t, setOf(rows), reports.CSV))).ReadAll()
	if err != nil || len(records) != 9 {
		t.Fatal(len(records), err)
	}
	column := slices.Index(records[0], "value_error.median")
	if got := []string{records[1][column], records[2][column]}; !slices.Equal(got, []string{"0.3333333333333333", ""}) {
		t.Errorf("got %q", got)
	}
}

func TestNoResults(t *testing.T) {
	says(t, write(t, &result.Set{}, reports.Terminal), "There are no results.")
	says(t, string(files(t, &result.Set{})["report.html"]), "There are no results.")
}

func TestClosingCountCoversEveryExperiment(t *testing.T) {
	other := cell("third", 7, nil)
	other.Experiment, other.Theory.Verdict = "other", result.Unstable
	says(t, write(t, setOf(slices.Concat(eightCells("first"), eightCells("second")[6:], []result.Row{other})), reports.Terminal),
		"Of the cells that ran, only the full triad diverges on second.", "Over 2 experiments, runs and theory disagree in 1 of 11 cells.")
}

func TestCaptionSaysWhichCellsUseASetting(t *testing.T) {
	rows := []result.Row{cell("loop", 6, settings{"epsilon": 0.1}), cell("loop", 7, settings{"behavior": "environment"})}
	says(t, write(t, setOf(rows), reports.Terminal), "ε = 0.1 (on-policy)", "behavior = environment (off-policy)")
}

func TestShortFormIsOnlyForWholeSetsOfCells(t *testing.T) {
	short := func(rows ...[]result.Row) string {
		var b strings.Builder
		if err := reports.Write(&b, setOf(slices.Concat(rows...)), reports.Style{Short: true}); err != nil {
			t.Fatal(err)
		}
		return b.String()
	}
	first, second := eightCells("first"), eightCells("second")
	second[3] = diverged(second[3])
	says(t, short(first, second), "Each value chases", "first linear bounded DIVERGES 4/4", "second linear DIVERGES 1/7 DIVERGES 4/4")
	says(t, short(first, second[1:]), "second: 2 states")

	// The plain reason holds for one-step TD alone.
	first[7].Settings["method"] = "tdc"
	says(t, short(first, second), "Only the full triad diverges: the mean update has a negative eigenvalue")
}
