package reports_test

import (
	"regexp"
	"testing"

	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad/result"
)

// tuned returns three methods at three step sizes on two environments, with six seeds each. On the
// second, every error is ten times as large, and "mine" always blows up.
func tuned() *result.Set {
	var rows []result.Row
	for i, env := range []string{"one", "two"} {
		for _, m := range []struct {
			method, title string
			errors        [3][]result.Number
		}{
			// The seeds that choose prefer α = 0.2, and those that score would prefer 0.1.
			{"tdc", "TDC", [3][]result.Number{{5, 5, 5, 1, 1, 1}, {2, 2, 2, 9, 10, 11}, {7, 7, 7, 7, 7, 7}}},
			{"gtd2", "GTD2", [3][]result.Number{{3, 3, 3, 2.9, 3, 3.1}, {4, 4, 4, 4, 4, 4}, {5, 5, 5, 5, 5, 5}}},
			{"mine", "My rule", [3][]result.Number{{9, 9, 9, 9, 9, 9}, {4, 4, 4, 3, 4, 5}, {9, 9, 9, 9, 9, 9}}},
		} {
			for k, alpha := range []float64{0.1, 0.2, 0.4} {
				row := cell(env, 7, settings{"method": m.method, "alpha": alpha})
				setRuns(&row, m.errors[k]...)
				for j := range row.Record.Runs {
					row.Record.Runs[j].MeanError *= result.Number(1 + 9*i)
				}
				if i == 1 && m.method == "mine" {
					row = diverged(row)
				}
				row.Rule, row.Theory.Eigenvalues, row.Record.Curve.Weights = m.title, nil, nil
				rows = append(rows, row)
			}
		}
	}
	return setOf(rows, "method", "alpha")
}

// Three scores d apart have s = d, so the margin is t(2; 97.5%) d / √3 = 4.303 d / 1.732 = 2.484 d.
func TestMethodsAgainstEnvironments(t *testing.T) {
	t.Parallel()
	set := tuned()
	says(t, write(t, set, reports.Terminal),
		"TDC 10.0 ± 2.5 100 ± 25 GTD2 3.00 ± 0.25 * 30.0 ± 2.5 * My rule 4.00 ± 2.48 † diverges",
		"TDC α = 0.2 α = 0.2 GTD2 α = 0.1 ‡ α = 0.1 ‡ My rule α = 0.2 none",
		"on the first 3 seeds, and is scored on the other 3.")
	says(t, write(t, set, reports.LaTeX), `GTD2 & \textbf{3.00 $\pm$ 0.25 {*}}`)
	says(t, write(t, set, reports.Markdown), `**3.00 ± 0.25 \***`)
}

func TestTableWithNothingToChooseScoresAllSeeds(t *testing.T) {
	set := tuned()
	set.Experiments[0].Views = []result.View{{
		Table: true, Name: "fixed", Measures: []string{result.MeanError}, Average: result.Median,
		Only: map[string][]any{"alpha": {0.2}, "env": {"one"}},
	}}
	// Of 2, 2, 2, 9, 10, 11 the median is 5.5, and the 95% quantile lies three quarters of the way from 10 to 11.
	says(t, write(t, set, reports.Terminal), "TDC 5.5 (2 to 11) †")
}

func TestHighestReturnIsBest(t *testing.T) {
	var rows []result.Row
	for i, returns := range [][]result.Number{{-50, -50, -50, -50}, {-20, -20, -30, result.None}} {
		row := control(cell("cliff", 3, settings{"alpha": float64(i + 1)}))
		row.Record.Ends = map[string][]result.Number{"episode_return": returns}
		rows = append(rows, row)
	}
	set := setOf(rows, "alpha")
	set.Experiments[0].Views = []result.View{{Table: true, Name: "t", Measures: []string{"episode_return"}, Lines: []string{"env"}}}
	says(t, write(t, set, reports.Terminal), "cliff -30 ", "cliff α = 2")
}

func TestMethodKeepsItsPen(t *testing.T) {
	t.Parallel()
	set := tuned()
	set.Experiments[0].Views = []result.View{
		{Name: "two", Measures: []string{"value_error"}, Only: map[string][]any{"method": {"gtd2", "mine"}}, Width: 234, Height: 300},
	}
	all := files(t, set)
	wellFormed(t, all)
	sameFiles(t, files(t, readBack(t, set)), all)
	says(t, string(all["figures/trial-two.svg"]), `width="234pt" height="300pt"`)

	// In a legend, a name follows its stroke, and perhaps a glyph.
	penOf := func(figure, title string) string {
		pattern := regexp.MustCompile(`style="(fill:none;stroke:[^"]*)" />\s*(<path[^>]*style="fill:#[^>]*>\s*)?<text[^>]*>` + title + `<`)
		found := pattern.FindSubmatch(all["figures/trial-"+figure+".svg"])
		if found == nil {
			t.Fatalf("%s has no key for %s", figure, title)
		}
		return string(found[1])
	}
	for _, title := range []string{"GTD2", "My rule"} {
		for _, figure := range []string{"two", "sensitivity", "one-sensitivity"} {
			if got, want := penOf(figure, title), penOf("learning", title); got != want || got == penOf("learning", "TDC") {
				t.Errorf("%s is %s in %s, and %s in learning", title, got, figure, want)
			}
		}
	}
}

func TestAskedFiguresSurviveAwkwardNumbers(t *testing.T) {
	t.Parallel()
	for _, x := range []result.Number{0, 1e300, result.None} {
		set := tuned()
		set.Results = set.Results[12:]
		set.Experiments[0].Views = []result.View{
			{Name: "a", Measures: []string{"value_error", result.Weights}, XAxis: result.Axis{Scale: result.Log}, Width: 108},
			{Name: "b", Measures: []string{"value_error"}, X: "alpha", Average: result.Mean, YAxis: result.Axis{Range: []float64{0, 1}}, Width: 108},
			{Name: "c", Table: true, Measures: []string{"weight_norm"}},
		}
		fill(set, func() result.Number { return x })
		wellFormed(t, files(t, set))
	}
}
