package chart

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Mark is something drawn on a panel.
type Mark interface{ draw(frame) }

// A frame is the part of a canvas within a panel's axes.
type frame struct {
	draw.Canvas
	x, y Axis
	set  *typesetter
}

// stretches returns the unbroken stretches of a series. What lies outside the frame is moved onto
// its edge if held is set.
func (f frame) stretches(xs, ys []float64, held bool) [][]vg.Point {
	var stretches [][]vg.Point
	broken := true
	for i := range min(len(xs), len(ys)) {
		x, y := f.x.place(xs[i]), f.y.place(ys[i])
		if math.IsNaN(x) || math.IsNaN(y) {
			broken = true
			continue
		}
		if held {
			x, y = clamp(x, 0, 1), clamp(y, 0, 1)
		}
		if broken {
			stretches, broken = append(stretches, nil), false
		}
		last := &stretches[len(stretches)-1]
		*last = append(*last, vg.Point{X: f.X(x), Y: f.Y(y)})
	}
	return stretches
}

// A Line joins points, with a gap wherever one is not finite. It runs along the frame where it
// would leave it, unless it is a guide, which is cut off there.
type Line struct {
	X, Y  []float64
	Style draw.LineStyle
	Guide bool
}

func (l Line) draw(f frame) {
	for _, points := range f.stretches(l.X, l.Y, !l.Guide) {
		points = simplify(points)
		switch {
		case l.Guide:
			f.StrokeLines(l.Style, f.ClipLinesXY(points)...)
		case len(points) == 1 || len(points) == 2 && distance(points[0], points[1]) < l.Style.Width:
			f.DrawGlyphNoClip(Dot.Style(l.Style.Color, l.Style.Width), points[0])
		default:
			f.StrokeLines(l.Style, points)
		}
	}
}

// A Band fills the space between two series, wherever both are finite.
type Band struct {
	X, Low, High []float64
	Color        color.Color
}

func (b Band) draw(f frame) {
	xs := slices.Clone(b.X[:min(len(b.X), len(b.Low), len(b.High))])
	for i := range xs {
		if math.IsNaN(f.y.place(b.Low[i]) + f.y.place(b.High[i])) {
			xs[i] = math.NaN()
		}
	}
	highs := f.stretches(xs, b.High, true)
	for i, low := range f.stretches(xs, b.Low, true) {
		if !slices.Equal(low, highs[i]) {
			slices.Reverse(low)
			f.FillPolygon(b.Color, append(simplify(highs[i]), simplify(low)...))
		}
	}
}

// Points puts a glyph at each point.
type Points struct {
	X, Y  []float64
	Style draw.GlyphStyle
	Drop  vg.Length // moves them down, for rows of glyphs along the top
}

func (p Points) draw(f frame) {
	drawn := map[vg.Point]bool{}
	for _, at := range slices.Concat(f.stretches(p.X, p.Y, true)...) {
		if near := snap(at, 1); !drawn[near] {
			drawn[near] = true
			f.DrawGlyphNoClip(p.Style, at.Sub(vg.Point{Y: p.Drop}))
		}
	}
}

// A Box runs from X0 to X1 and from Y0 to Y1.
type Box struct{ X0, Y0, X1, Y1 float64 }

// Boxes fills boxes as one shape, so that no seam shows between them.
type Boxes struct {
	Boxes []Box
	Color color.Color
}

func (b Boxes) draw(f frame) {
	var path vg.Path
	for _, box := range b.Boxes {
		if corners := slices.Concat(f.stretches([]float64{box.X0, box.X1}, []float64{box.Y0, box.Y1}, true)...); len(corners) == 2 {
			path = append(path, vg.Rectangle{Min: corners[0], Max: corners[1]}.Path()...)
		}
	}
	if len(path) > 0 {
		f.SetColor(b.Color)
		f.Fill(path)
	}
}

// Segments draws a line from the first corner of each box to the second, on a white ground.
type Segments struct {
	Ends  []Box
	Style draw.LineStyle
}

func (s Segments) draw(f frame) {
	for _, style := range []draw.LineStyle{Stroke(color.White, s.Style.Width+1.6), s.Style} {
		var path vg.Path
		for _, e := range s.Ends {
			if ends := slices.Concat(f.stretches([]float64{e.X0, e.X1}, []float64{e.Y0, e.Y1}, true)...); len(ends) == 2 {
				excess := toward(ends[0], ends[1], s.Style.Width/2) // closes the corners
				path.Move(ends[0].Sub(excess))
				path.Line(ends[1].Add(excess))
			}
		}
		if len(path) > 0 {
			f.SetLineStyle(style)
			f.Stroke(path)
		}
	}
}

// An EndLabel names a line at the right of its panel.
type EndLabel struct {
	Text  string
	Y     float64
	Color color.Color
}

// EndLabels are moved apart until none overlaps.
type EndLabels []EndLabel

const endLabelWidth vg.Length = 40

func (labels EndLabels) draw(f frame) {
	labels = slices.DeleteFunc(slices.Clone(labels), func(l EndLabel) bool { return math.IsNaN(f.y.place(l.Y)) })
	slices.SortStableFunc(labels, func(a, b EndLabel) int { return cmp.Compare(a.Y, b.Y) })
	gap := min(smallSize+1, f.Size().Y/vg.Length(max(len(labels), 1)))
	below := f.Min.Y - gap
	for i, l := range labels {
		end := f.Y(clamp(f.y.place(l.Y), 0, 1))
		below = min(max(end, below+gap), f.Max.Y-gap*vg.Length(len(labels)-1-i))
		style := f.set.style(min(smallSize, gap), Ink)
		f.StrokeLine2(Stroke(l.Color, 0.5), f.Max.X+1, end, f.Max.X+8, below)
		f.FillText(style, vg.Point{X: f.Max.X + 10, Y: below - gap*0.4}, shorten(style, l.Text, endLabelWidth-10))
	}
}

// A Message stands in the middle of a panel that has nothing else to show.
type Message string

func (m Message) draw(f frame) {
	style := f.set.style(textSize, Grey)
	style.XAlign = draw.XCenter
	lines := wrap(style, string(m), f.Size().X-8, 6)
	for i, line := range lines {
		f.FillText(style, f.Center().Add(vg.Point{Y: lineHeight * (vg.Length(len(lines))/2 - vg.Length(i+1))}), line)
	}
}
