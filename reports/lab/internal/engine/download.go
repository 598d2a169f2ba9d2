package engine

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"example.com/triadlab.git/internal/escape"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/reports/internal/figure"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

const experimentFile = "experiments.toml"

// A file is one that the page offers. No name from a request goes further than this list.
type file struct {
	Name, About string
	write       func(*answer, io.Writer) error
}

var files = []file{
	{experimentFile, "the experiment", func(a *answer, w io.Writer) error { return writeText(w, a.plan.Outline().Experiments[0].Source) }},
	{environmentFile, "the environment", func(a *answer, w io.Writer) error { return writeText(w, a.environmentText()) }},
	{"curve.svg", "the value error", func(a *answer, w io.Writer) error { return a.writeFigure(w, a.curve(a.pinned().row)) }},
	{"eigenvalues.svg", "the eigenvalues", func(a *answer, w io.Writer) error { return a.writeFigure(w, a.spectrum(a.pinned().row)) }},
	{"weights.svg", "the weights", func(a *answer, w io.Writer) error { return a.writeFigure(w, figureOf(a.row(), "weights")) }},
	{"results.csv", "the eight cells", func(a *answer, w io.Writer) error {
		return reports.Write(w, a.results(), reports.Style{Format: reports.CSV})
	}},
	{"results.json", "the eight cells", func(a *answer, w io.Writer) error {
		return reports.Write(w, a.results(), reports.Style{Format: reports.JSON})
	}},
	{"curve.csv", "the value error, by step", (*answer).writeCurve},
}

// needsFiles reports whether the command line cannot hold the whole experiment.
func (s *setup) needsFiles() bool { return s.file != "" || s.has(ruleKey) }

// command returns a shell line that gives the same eight cells.
func (s *setup) command() string {
	if s.needsFiles() {
		return "triad run " + experimentFile
	}
	words := []string{"triad", "--env", escape.Shell(s.experiment.Name)}
	for _, assignment := range s.sets {
		words = append(words, "--set", escape.Shell(assignment))
	}
	return strings.Join(words, " ")
}

func (s *setup) takeView() markup {
	var needed []string
	if s.needsFiles() {
		needed = append(needed, experimentFile)
	}
	if s.file != "" {
		needed = append(needed, environmentFile)
	}
	list := each(files, func(f file) markup {
		return h(`<li><button data-download="%s"><b>%[1]s</b><small>%s</small></button></li>`, f.Name, f.About)
	})
	return h(`<p>This command gives the same eight cells%s. With <code>--out report</code> it also writes every table and figure.</p>`+
		`<div class="command"><code id="command">%s</code><button data-copy="command">Copy</button></div><ul class="files">%s</ul>`,
		optional(", once you have saved %s from below", strings.Join(needed, " and ")), s.command(), list)
}

func (a *answer) download() error {
	i := slices.IndexFunc(files, func(f file) bool { return f.Name == a.Want })
	if i < 0 {
		return faultIn("", "the page offers no file %q", a.Want)
	}
	for cell := range a.cells {
		if err := a.train(a.setup, cell, nil); err != nil {
			return err
		}
	}
	var b bytes.Buffer
	if err := files[i].write(a, &b); err != nil {
		return err
	}
	a.reply(Reply{File: b.Bytes()})
	return nil
}

func writeText(w io.Writer, text string) error {
	_, err := io.WriteString(w, text)
	return err
}

func (s *setup) writeFigure(w io.Writer, f *figure.Figure) error {
	if f == nil {
		return faultIn("", "this cell has no such figure")
	}
	rows := study.Rows{s.row()}
	f.Title, f.Size = study.Caption(s.row().Env, rows, rows.Conditions(s.settings())), vg.Point{X: 330, Y: 210}
	return f.WriteSVG(w)
}

func (s *setup) results() *result.Set {
	set := s.plan.Outline()
	set.Command, set.Results = s.command(), slices.Clone(s.rows[:])
	return set
}

func (a *answer) writeCurve(w io.Writer) error {
	curve := a.row().Record.Curve
	table := reports.Table{Header: []string{timeUnit(a.row()), "q05", "median", "q95"}}
	for k, step := range curve.Steps {
		cells := []reports.Cell{reports.Int(step)}
		for _, series := range [][]result.Number{curve.ValueError.Q05, curve.ValueError.Median, curve.ValueError.Q95} {
			if len(series) == 0 { // of a single run
				series = curve.ValueError.Median
			}
			cells = append(cells, reports.Num(float64(series[k])))
		}
		table.Rows = append(table.Rows, cells)
	}
	return reports.Document{table}.Write(w, reports.Style{Format: reports.CSV})
}
