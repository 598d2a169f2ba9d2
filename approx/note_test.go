package approx_test

import (
	"strings"
	"testing"

	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad"
)

func TestAPlanSaysThatAGraphRunsOnTheTape(t *testing.T) {
	p, err := triad.NewPlan(triad.Experiment{Settings: map[string]any{
		"env": "random", "params.features": 5, "params.actions": 3, "task": "control", "approximator": "softmax",
	}})
	if err != nil {
		t.Fatal(err)
	}
	notes := reports.Words(p.Notes())
	if len(notes) != 1 || !strings.HasPrefix(notes[0], `approximator "softmax" runs on gorgonia's tape`) || !strings.Contains(notes[0], "Softmax") {
		t.Errorf("notes = %q, want one that names the tape and the operation", notes)
	}
}
