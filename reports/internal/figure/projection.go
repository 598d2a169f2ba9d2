package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/chart"
)

// Backups follows the estimates through rounds of the Bellman backup T and the projection Π onto
// what the features can represent. Each vector has an entry for each of Names.
type Backups struct {
	Names       []string
	Start, True []float64
	// Backup[k] is T of the estimates after k rounds, and Projection[k] is Π of that.
	Backup, Projection [][]float64
	// Feature is the one feature, if there is only one.
	Feature []float64
}

var (
	estimateKey   = chart.Key{Label: "estimate v", Glyph: chart.Dot.Style(chart.Ink, 2.6)}
	backupKey     = chart.Key{Label: "backup Tv", Glyph: chart.Square.Style(blue, 2.4), Line: chart.Stroke(blue, 1)}
	projectionKey = chart.Key{Label: "its projection ΠTv", Glyph: chart.Diamond.Style(vermilion, 2.6), Line: chart.Stroke(vermilion, 1, 3, 1.5)}
	truthKey      = chart.Key{Label: "true values", Glyph: chart.Cross.Style(green, 3)}
	spanKey       = chart.Key{Label: "what the feature can represent", Line: chart.Stroke(chart.Grey, 0.7)}
)

// Projection draws the first round value by value, and all rounds in the plane if there are two values.
func Projection(b Backups) *Figure {
	if len(b.Backup) == 0 {
		return nil
	}
	caption := "The Bellman backup T replaces each value by the expected reward plus the discounted next value. " +
		"The projection Π then finds the nearest values that the features can represent, weighting each by its share of the updates."
	legend := []chart.Key{estimateKey, backupKey, projectionKey, truthKey}
	panels := []*chart.Panel{b.valuePanel()}
	if len(b.Names) == 2 {
		panels = append(panels, b.planePanel())
		if b.Feature != nil {
			legend = append(legend, spanKey)
		}
	}
	f := grid("projection", caption, panels, legend)
	longest := len(slices.MaxFunc(b.Names, func(a, b string) int { return len(a) - len(b) }))
	f.Size.X = max(f.Size.X, vg.Length(min(len(b.Names)*(5*longest+14)+50, 1200))) // room to name every value
	return f
}

// valuePanel draws each value before the backup, after it and after the projection, left to right.
func (b Backups) valuePanel() *chart.Panel {
	const apart = 0.25
	p := &chart.Panel{
		Title: "one round, value by value", X: chart.Names("", b.Names),
		Y: chart.Linear("value", b.Start, b.Backup[0], b.Projection[0], b.True).Padded(),
	}
	for i := range b.Names {
		x := float64(i)
		p.Add(chart.Points{X: []float64{x}, Y: b.True[i:], Style: truthKey.Glyph})
		drawRound(p, []float64{x - apart, b.Start[i]}, []float64{x, b.Backup[0][i]}, []float64{x + apart, b.Projection[0][i]})
		p.Add(chart.Points{X: []float64{x - apart}, Y: b.Start[i:], Style: estimateKey.Glyph})
	}
	return p
}

func (b Backups) planePanel() *chart.Panel {
	var xs, ys []float64
	for _, v := range slices.Concat([][]float64{b.Start, b.True}, b.Backup, b.Projection) {
		xs, ys = append(xs, v[0]), append(ys, v[1])
	}
	p := &chart.Panel{
		Title: notation.Plural(len(b.Backup), "round") + ", in the plane of the two values",
		X:     chart.Linear(b.Names[0], xs).Padded(), Y: chart.Linear(b.Names[1], ys).Padded(),
	}
	if f := b.Feature; f != nil {
		far := 2 * max(-p.X.Min, p.X.Max, -p.Y.Min, p.Y.Max) / math.Hypot(f[0], f[1])
		p.Add(chart.Line{X: []float64{-far * f[0], far * f[0]}, Y: []float64{-far * f[1], far * f[1]}, Style: spanKey.Line, Guide: true})
	}
	p.Add(chart.Points{X: b.True, Y: b.True[1:], Style: truthKey.Glyph})
	from := b.Start
	for k := range b.Backup {
		drawRound(p, from, b.Backup[k], b.Projection[k])
		from = b.Projection[k]
	}
	p.Add(
		chart.Points{X: b.Start, Y: b.Start[1:], Style: estimateKey.Glyph},
		chart.Label{X: b.Start[0], Y: b.Start[1], Text: "v", Color: chart.Ink, Offset: vg.Point{X: -8}},
	)
	return p
}

// drawRound joins three points of the panel: an estimate, its backup and the projection of that.
func drawRound(p *chart.Panel, estimate, backup, projection []float64) {
	leg := func(from, to []float64, key chart.Key) {
		p.Add(
			chart.Line{X: []float64{from[0], to[0]}, Y: []float64{from[1], to[1]}, Style: key.Line},
			chart.Points{X: to[:1], Y: to[1:], Style: key.Glyph},
		)
	}
	leg(estimate, backup, backupKey)
	leg(backup, projection, projectionKey)
}
