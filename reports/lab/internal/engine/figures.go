package engine

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
	"sync"
	"time"

	"gonum.org/v1/plot/vg"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/figure"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/result"
)

// Panels are small, and the page enlarges them with their text, to be read from the back of a room.
var (
	widePanel  = vg.Point{X: 350, Y: 172}
	smallPanel = vg.Point{X: 215, Y: 150}
	flatPanel  = vg.Point{X: 185, Y: 112}
)

var (
	pinnedColor = color.NRGBA{0x57, 0x60, 0x6a, 0xff}
	pinnedLine  = chart.Key{Label: "pinned", Line: chart.Stroke(pinnedColor, 1.8, 1.5, 2)}
	pinnedPoint = chart.Key{Label: "pinned", Glyph: chart.Cross.Style(pinnedColor, 3)}
	nowLine     = chart.Stroke(chart.Ink, 1)
	nowPoint    = chart.Key{Label: "now", Glyph: chart.Diamond.Style(chart.Ink, 4)}
)

// draw relies on package chart to escape all text in its SVG.
func draw(f *figure.Figure, size vg.Point) markup {
	f.Size = size
	legend := each(f.Legend, func(k chart.Key) markup { return h(`<li>%s%s</li>`, markup(k.SVG()), k.Label) })
	return h(`<div class="drawing" role="img" aria-label="%s" data-whole>%s</div><ul class="legend" data-whole>%s</ul>`, f.Caption, markup(f.PanelSVGs()[0]), legend)
}

// missing stands in the place of a figure, and says why.
func missing(reason string) markup { return h(`<p class="missing">%s</p>`, reason) }

func onePanel(caption string, p *chart.Panel, legend ...chart.Key) *figure.Figure {
	return &figure.Figure{Chart: &chart.Chart{Panels: []*chart.Panel{p}, Legend: legend}, Caption: caption}
}

// figureOf returns one of a row's figures in the report, or nil.
func figureOf(row *result.Row, kind string) *figure.Figure {
	if row == nil {
		return nil
	}
	for _, f := range figure.OfRow(row) {
		if f.Kind == kind {
			return f
		}
	}
	return nil
}

func widen(a *chart.Axis, lo, hi float64) { a.Min, a.Max = min(a.Min, lo), max(a.Max, hi) }

// overlay draws the lines or the points of a pinned run under those of f.
func overlay(f, pinned *figure.Figure, k chart.Key) {
	if pinned == nil || pinned.Panels[0].X.Label != f.Panels[0].X.Label { // as steps beside episodes
		return
	}
	p, q := f.Panels[0], pinned.Panels[0]
	widen(&p.X, q.X.Min, q.X.Max)
	widen(&p.Y, q.Y.Min, q.Y.Max)
	for _, mark := range q.Marks {
		if line, ok := mark.(chart.Line); ok && !line.Guide && k.Line.Width > 0 {
			line.Style = k.Line
			p.Add(line)
		}
		if points, ok := mark.(chart.Points); ok && k.Glyph.Shape != nil {
			points.Style = k.Glyph
			p.Add(points)
		}
	}
	f.Legend = append(f.Legend, k)
}

func (a *answer) curveSize() vg.Point {
	if a.Narrow {
		return smallPanel
	}
	return widePanel
}

func (s *setup) curve(pinned *result.Row) *figure.Figure {
	f := figureOf(s.row(), "curves")
	if f != nil {
		overlay(f, figureOf(pinned, "curves"), pinnedLine)
	}
	return f
}

func (a *answer) curveView(pinned *result.Row) markup {
	f := a.curve(pinned)
	if f == nil {
		return missing("Nothing was trained.")
	}
	return draw(f, a.curveSize())
}

// spectrum holds its axes still while the eigenvalues stay of one size, so that they are seen to move.
func (s *setup) spectrum(pinned *result.Row) *figure.Figure {
	f := figureOf(s.row(), figure.Spectrum)
	if f == nil {
		return nil
	}
	overlay(f, figureOf(pinned, figure.Spectrum), pinnedPoint)
	p := f.Panels[0]
	size := math.Exp2(math.Ceil(math.Log2(max(p.X.Max, -2*p.X.Min, 2*p.Y.Max))))
	if notation.Finite(size) {
		widen(&p.X, -size/2, size)
		widen(&p.Y, -size/2, size/2)
	}
	if shade, ok := p.Marks[0].(chart.Boxes); ok {
		shade.Boxes[0] = chart.Box{X0: p.X.Min, Y0: p.Y.Min, Y1: p.Y.Max}
	}
	return f
}

// localSpectrum follows the least eigenvalue of a network's mean update, which changes with its weights.
func localSpectrum(row *result.Row) *figure.Figure {
	c := row.Record.Closeup
	if c == nil || c.Network == nil || !slices.ContainsFunc(c.LeastEigenvalue, result.Number.Finite) {
		return nil
	}
	k := chart.Key{Label: fmt.Sprint("at the weights of seed ", c.Seed), Line: chart.Stroke(chart.Ink, 1.4)}
	line := chart.Line{Style: k.Line}
	for i, least := range c.LeastEigenvalue {
		if least.Finite() {
			line.X, line.Y = append(line.X, float64(c.Steps[i])), append(line.Y, float64(least))
		}
	}
	p := &chart.Panel{X: chart.Count(timeUnit(row), slices.Max(line.X)), Y: chart.Signed("least real part", 1, line.Y).Padded()}
	p.Add(chart.Line{X: []float64{0, p.X.Max}, Y: []float64{0, 0}, Style: pinnedLine.Line}, line)
	return onePanel("Least eigenvalue of the local mean update", p, k)
}

func (s *setup) spectrumView(pinned *result.Row) markup {
	f, t := s.spectrum(pinned), s.row().Theory
	if local := localSpectrum(s.row()); f == nil && local != nil {
		return draw(local, flatPanel)
	}
	if f == nil {
		reason := cmp.Or(t.Reason, "this cell's mean update is not linear in the weights")
		return missing("There are no eigenvalues: " + sentence(reason))
	}
	if t.MinEigenvalue.Finite() {
		f.Legend = slices.DeleteFunc(f.Legend, func(k chart.Key) bool { return k.Fill != nil })
		f.Panels[0].X.Label = "real part: the least is " + digits(float64(t.MinEigenvalue), 3)
		f.Panels[0].Y.Label = "imaginary part"
	}
	return draw(f, flatPanel)
}

func timeUnit(row *result.Row) string {
	if study.Number(row, "episodes") > 0 {
		return "episode"
	}
	return "step"
}

// A liveCurve draws each seed's value error while a long cell trains.
type liveCurve struct {
	*answer
	sync.Mutex
	runs  [maxSeeds]chart.Line
	shown time.Time
}

func (c *liveCurve) add(at triad.Checkpoint) {
	c.Lock()
	defer c.Unlock()
	run := &c.runs[at.Run]
	if len(run.X) > 0 && float64(at.Time) <= run.X[len(run.X)-1] { // the run is made again, for a closer look
		return
	}
	run.X, run.Y = append(run.X, float64(at.Time)), append(run.Y, at.ValueError)
	if time.Since(c.shown) < frame {
		return
	}
	done := 0.0
	p, style := &chart.Panel{X: chart.Count(timeUnit(c.row()), float64(at.Length))}, chart.Stroke(pinnedColor, 1)
	var errors [][]float64
	for _, run := range c.runs {
		run.Style = style
		if run.X != nil {
			p.Add(run)
			errors, done = append(errors, run.Y), done+run.X[len(run.X)-1]
		}
	}
	p.Y = chart.Log("value error", errors...).Padded()
	progress := notation.Percent(done/float64(at.Length*at.Runs)) + "% of " + notation.Plural(at.Runs, "run") + " done."
	_ = c.show(parts{ // training sees for itself if it is cancelled
		"verdict": headline("", "Training…", progress, ""),
		"curve":   draw(onePanel("Value error so far", p, chart.Key{Label: "each seed so far", Line: style}), c.curveSize()),
		"cells":   c.cellsView(),
	})
	c.shown = time.Now()
}
