package pages_test

import (
	"strings"
	"testing"

	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/reports/pages"
	"example.com/triadlab.git/triad"
)

func experiment(t *testing.T, env string, assignments ...string) triad.Experiment {
	t.Helper()
	e := triad.Experiment{Settings: map[string]any{"env": env}}
	for _, assignment := range assignments {
		if err := e.Set(assignment); err != nil {
			t.Fatal(err)
		}
	}
	return e
}

func text(t *testing.T, page pages.Page) string {
	t.Helper()
	var b strings.Builder
	if err := page.Write(&b, reports.Style{}); err != nil {
		t.Fatal(err)
	}
	return b.String()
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
