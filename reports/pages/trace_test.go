package pages_test

import (
	"testing"

	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/reports/pages"
	"example.com/triadlab.git/triad"
)

func TestTraceSaysWhenAStepIsMoreThanOneTransition(t *testing.T) {
	for want, given := range map[string][]string{
		"whole return":  {"bootstrapping=false"},
		"rollout":       {"bootstrapping=false", "returns=rollout"},
		"up to 3 steps": {"n=3"},
		"replay memory": {"replay=10"},
		"second one":    {"target_period=5"},
		"mean of all":   {"updates=expected"},
	} {
		plan, err := triad.NewPlan(experiment(t, "random", given...))
		if err != nil {
			t.Fatal(err)
		}
		trace, err := plan.Trace(2)
		if err != nil {
			t.Fatal(err)
		}
		says(t, text(t, pages.Trace(trace, reports.Style{})), want)
	}
}
