package chart

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Vectors draws an arrow from the first corner of each box to the second.
type Vectors struct {
	Ends  []Box
	Style draw.LineStyle
	// Length, if not 0, is that of every arrow, which then shows only a direction from its first corner.
	Length vg.Length
}

func (v Vectors) draw(f frame) {
	var shafts, heads vg.Path
	for _, e := range v.Ends {
		ends := slices.Concat(f.stretches([]float64{e.X0, e.X1}, []float64{e.Y0, e.Y1}, v.Length == 0)...)
		if len(ends) < 2 || ends[0] == ends[1] {
			continue
		}
		from, to := ends[0], ends[1]
		if v.Length > 0 {
			half := toward(from, to, v.Length/2)
			from, to = from.Sub(half), from.Add(half)
		}
		back := toward(to, from, min(2+2.5*v.Style.Width, distance(from, to)))
		side := vg.Point{X: -back.Y, Y: back.X}.Scale(0.4)
		shafts.Move(from)
		shafts.Line(to.Add(back))
		heads.Move(to)
		heads.Line(to.Add(back).Add(side))
		heads.Line(to.Add(back).Sub(side))
		heads.Close()
	}
	if len(shafts) > 0 {
		f.SetLineStyle(v.Style)
		f.Stroke(shafts)
		f.Fill(heads)
	}
}

// A Label is a short text centred on a point, and then moved by Offset.
type Label struct {
	X, Y   float64
	Text   string
	Color  color.Color
	Offset vg.Point
}

func (l Label) draw(f frame) {
	style := f.set.style(smallSize, l.Color)
	style.XAlign = draw.XCenter
	for _, at := range slices.Concat(f.stretches([]float64{l.X}, []float64{l.Y}, true)...) {
		f.FillText(style, at.Add(l.Offset).Sub(vg.Point{Y: smallSize / 2}), l.Text)
	}
}
