package reports

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"

	"example.com/triadlab.git/internal/escape"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// A tidyTable is a CSV file of one observation a line. Its id column joins it to results.csv.
type tidyTable struct {
	name    string
	columns []string
	rows    study.Rows
	lines   func(record *result.Record, line func(entries ...string))
}

// tidyTables returns the tables for which some row has a record.
func tidyTables(rows study.Rows) []tidyTable {
	with := func(has func(*result.Record) bool) study.Rows {
		return rows.Where(func(row *result.Row) bool { return row.Record != nil && has(row.Record) })
	}
	return slices.DeleteFunc([]tidyTable{
		{
			"curves", []string{"step", "measure", "median", "q05", "q95"},
			with(func(r *result.Record) bool { return len(r.Curve.Steps) > 0 }), curveLines,
		},
		{
			"weights", []string{"step", "weight", "value"},
			with(func(r *result.Record) bool { return len(r.Curve.Weights) > 0 }), weightLines,
		},
		{
			"runs", []string{"seed", "diverged_at", "final_error", "mean_error"},
			with(func(r *result.Record) bool { return len(r.Runs) > 0 }), runLines,
		},
	}, func(t tidyTable) bool { return len(t.rows) == 0 })
}

func (t tidyTable) write(w io.Writer) error {
	out := csv.NewWriter(w)
	line := append([]string{"id"}, t.columns...)
	_ = out.Write(line) // Error reports a failure of any Write
	for _, row := range t.rows {
		line[0] = escape.CSV(row.ID)
		t.lines(row.Record, func(entries ...string) { _ = out.Write(append(line[:1], entries...)) })
	}
	out.Flush()
	return out.Error()
}

func curveLines(r *result.Record, line func(...string)) {
	for _, m := range result.Measures {
		band := r.Curve.Of(m.Name)
		for i, step := range r.Curve.Steps[:min(len(r.Curve.Steps), len(band.Median))] {
			line(strconv.Itoa(step), m.Name, entry(band.Median, i), entry(band.Q05, i), entry(band.Q95, i))
		}
	}
	for i, step := range r.Curve.Steps[:min(len(r.Curve.Steps), len(r.Curve.Predicted))] {
		line(strconv.Itoa(step), "predicted_error", entry(r.Curve.Predicted, i), "", "")
	}
}

func weightLines(r *result.Record, line func(...string)) {
	for k, series := range r.Curve.Weights {
		for i, step := range r.Curve.Steps[:min(len(r.Curve.Steps), len(series))] {
			line(strconv.Itoa(step), strconv.Itoa(k+1), entry(series, i))
		}
	}
}

func runLines(r *result.Record, line func(...string)) {
	for _, run := range r.Runs {
		stopped := ""
		if run.DivergedAt > 0 {
			stopped = strconv.Itoa(run.DivergedAt)
		}
		line(strconv.FormatInt(run.Seed, 10), stopped, csvValue(run.FinalError), csvValue(run.MeanError))
	}
}

// entry writes one point of a series to seven figures, which is more than a plot can show.
func entry(series []result.Number, i int) string {
	if i >= len(series) || !series[i].Finite() {
		return ""
	}
	return strconv.FormatFloat(float64(series[i]), 'g', 7, 64)
}
