package reports

import (
	"encoding/csv"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/triadlab.git/internal/escape"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// writeRows writes a line of CSV for each row. Columns are named by their path in the JSON.
func writeRows(w io.Writer, rows []result.Row) error {
	names := map[string]bool{}
	control := false
	for i := range rows {
		for name := range rows[i].Settings {
			names[name] = true
		}
		control = control || rows[i].Control != nil
	}
	settings := slices.Sorted(maps.Keys(names))
	optional := slices.DeleteFunc(slices.Clone(result.Measures), func(m result.Measure) bool {
		for i := range rows {
			if _, has := m.Of(&rows[i]); has {
				return !m.Optional
			}
		}
		return true
	})

	out := csv.NewWriter(w)
	header := flatLine{header: true}
	header.row(&result.Row{}, settings, optional, control)
	if err := out.Write(header.entries); err != nil {
		return err
	}
	var line flatLine
	for i := range rows {
		line.entries = line.entries[:0]
		line.row(&rows[i], settings, optional, control)
		if err := out.Write(line.entries); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// A flatLine collects either the names or the values of a row, so that the two cannot drift apart.
type flatLine struct {
	header  bool
	entries []string
}

func (l *flatLine) row(r *result.Row, settings []string, optional []result.Measure, control bool) {
	l.add("id", r.ID)
	l.add("experiment", r.Experiment)
	l.add("env", r.Env)
	l.add("approximation", r.Approximation)
	l.add("bootstrapping", r.Bootstrapping)
	l.add("off_policy", r.OffPolicy)
	l.add("rule", r.Rule)
	l.add("verdict", string(r.Verdict))
	l.add("cause", string(r.Cause))
	l.add("runs", r.Runs)
	l.add("diverged_runs", r.DivergedRuns)
	l.add("collapsed_runs", r.CollapsedRuns)
	lo, hi := Interval(r.DivergedRuns, r.Runs)
	l.add("diverged_share.low", lo)
	l.add("diverged_share.high", hi)
	l.add("diverged_at", r.DivergedAt)
	l.add("scale", r.Scale)
	for _, m := range result.Measures {
		if !m.Optional {
			l.summary(m, r)
		}
	}
	l.add("growth_rate", r.GrowthRate)
	for _, m := range optional {
		l.summary(m, r)
	}
	if control {
		var count any
		if r.Control != nil {
			count = r.SoftDivergedRuns
		}
		l.add("soft_diverged_runs", count)
	}
	l.theory(r.Theory)
	for _, name := range settings {
		l.add("settings."+name, r.Settings[name])
	}
	l.add("weights", r.Weights)
	l.add("disagreement", study.Disagreement(r))
	l.add("notes", strings.Join(study.Words(r.Notes), " | "))
}

func (l *flatLine) theory(t result.Theory) {
	l.add("theory.verdict", string(t.Verdict))
	l.add("theory.reason", t.Reason)
	l.add("theory.derived", t.Derived)
	l.add("theory.flow_runs", t.FlowRuns)
	l.add("theory.runaway_runs", t.RunawayRuns)
	l.add("theory.min_eigenvalue", t.MinEigenvalue)
	l.add("theory.max_alpha", t.MaxAlpha)
	l.add("theory.max_alpha_mean_square", t.MaxAlphaMeanSquare)
	l.add("theory.growth_rate", t.GrowthRate)
	l.add("theory.flow_runs", t.FlowRuns)
	l.add("theory.runaway_runs", t.RunawayRuns)
	l.add("theory.fixed_point_error", t.FixedPointError)
	l.add("theory.fixed_point", t.FixedPoint)
	re, im := make([]result.Number, len(t.Eigenvalues)), make([]result.Number, len(t.Eigenvalues))
	for i, e := range t.Eigenvalues {
		re[i], im[i] = e.Re, e.Im
	}
	l.add("theory.eigenvalues.re", re)
	l.add("theory.eigenvalues.im", im)
}

func (l *flatLine) summary(m result.Measure, r *result.Row) {
	name := m.Name
	s, _ := m.Of(r)
	l.add(name+".start", s.Start)
	l.add(name+".mean", s.Mean)
	l.add(name+".median", s.Median)
	l.add(name+".q05", s.Q05)
	l.add(name+".q95", s.Q95)
}

func (l *flatLine) add(name string, value any) {
	if l.header {
		value = name
	}
	l.entries = append(l.entries, csvValue(value))
}

// csvValue writes a vector as a JSON array, and a missing or non-finite number as nothing.
func csvValue(value any) string {
	switch v := value.(type) {
	case string:
		return escape.CSV(v)
	case bool:
		return strconv.FormatBool(v)
	case int:
		return strconv.Itoa(v)
	case int64:
		return strconv.FormatInt(v, 10)
	case float64:
		return exact("", v).value
	case result.Number:
		return exact("", float64(v)).value
	case []result.Number:
		entries := make([]string, len(v))
		for i, n := range v {
			text, _ := n.MarshalJSON() // cannot fail
			entries[i] = string(text)
		}
		return "[" + strings.Join(entries, ",") + "]"
	}
	return ""
}
