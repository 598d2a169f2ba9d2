package triad_test

import (
	"slices"
	"testing"

	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/result"
)

// standard runs one of the standard experiments.
func standard(t *testing.T, name string) []result.Row {
	t.Helper()
	all, err := triad.ReadFile("../experiments.toml")
	if err != nil {
		t.Fatal(err)
	}
	return rowsOf(t, all[slices.IndexFunc(all, func(e triad.Experiment) bool { return e.Name == name })])
}

// The oracle is NumPy: exact for expected updates, and the 5 to 95% range of 2,000 runs for sampled ones.
func TestTheTextbooksFiguresOnBaird(t *testing.T) {
	td, tdc, etd := standard(t, "figure-11.2"), standard(t, "figure-11.5"), standard(t, "figure-11.6")
	near(t, "sampled TD", td[0].ValueError.Median, (405+799)/2, (799-405)/2)
	near(t, "expected TD", td[1].ValueError.Median, 581.355105, 1e-6)
	near(t, "sampled TDC, low", tdc[0].ValueError.Q05, 1.92, 0.02)
	near(t, "sampled TDC, high", tdc[0].ValueError.Q95, 1.96, 0.02)
	near(t, "expected TDC", tdc[1].ValueError.Median, 1.93546, 1e-5)
	near(t, "its projected error", tdc[1].ProjectedError.Median, 0.00738, 1e-5)
	near(t, "expected emphatic TD", etd[0].ValueError.Median, 0, 1e-11)
	curve := etd[0].Record.Curve
	near(t, "after 100 sweeps", curve.ValueError.Median[slices.Index(curve.Steps, 100)], 0.956744, 1e-6)
}
