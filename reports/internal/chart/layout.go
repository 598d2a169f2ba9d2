package chart

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	margin      vg.Length = 6
	tickLength  vg.Length = 3
	swatchWidth vg.Length = 20
	keyGap      vg.Length = 12
)

// A sheet is a chart, measured out with one typesetter.
type sheet struct {
	*Chart
	set           *typesetter
	rows, columns int
	header        vg.Length // above each panel
	title         []string
	keys          []vg.Point // from the top left of the legend
	size          vg.Point
}

func (c *Chart) measure(set *typesetter) *sheet {
	s := &sheet{Chart: c, set: set, columns: max(min(c.Columns, len(c.Panels)), 1)}
	s.rows = (len(c.Panels) + s.columns - 1) / s.columns
	s.header = 4
	for _, p := range c.Panels {
		lines := len(s.titleLines(p))
		if p.Note != "" {
			lines++
		}
		s.header = max(s.header, lineHeight*vg.Length(lines)+5)
	}
	width := c.Size.X * vg.Length(s.columns)
	s.title = wrap(bold(set.style(titleSize, Ink)), c.Title, width, 4)
	var at vg.Point
	for _, key := range c.Legend {
		room := swatchWidth + 4 + min(set.style(textSize, Ink).Width(key.Label), width-swatchWidth-4)
		if at.X > 0 && at.X+room > width {
			at = vg.Point{Y: at.Y - lineHeight - 2}
		}
		s.keys = append(s.keys, at)
		at.X += room + keyGap
	}
	s.size = vg.Point{X: width + 2*margin, Y: s.top() + (c.Size.Y+s.header+margin)*vg.Length(s.rows) + s.bottom() - margin}
	return s
}

func (s *sheet) top() vg.Length {
	if len(s.title) == 0 {
		return 0
	}
	return 2*margin + (lineHeight+1.5)*vg.Length(len(s.title))
}

func (s *sheet) bottom() vg.Length {
	if len(s.keys) == 0 {
		return 3
	}
	return 2*margin + lineHeight - s.keys[len(s.keys)-1].Y
}

func (s *sheet) titleLines(p *Panel) []string {
	return wrap(s.set.style(textSize, Ink), p.Title, s.Size.X-2*margin, 3)
}

func (s *sheet) draw(c draw.Canvas) {
	c.SetColor(color.White)
	c.Fill(c.Path())
	for i, line := range s.title {
		c.FillText(bold(s.set.style(titleSize, Ink)), vg.Point{X: margin, Y: s.size.Y - margin - (lineHeight+1.5)*vg.Length(i+1) + 2}, line)
	}
	for i, key := range s.Legend {
		at := s.keys[i].Add(vg.Point{X: margin, Y: s.bottom() - margin - lineHeight})
		key.swatch(draw.Canvas{Canvas: c.Canvas, Rectangle: vg.Rectangle{Min: at, Max: at.Add(vg.Point{X: swatchWidth, Y: 9})}})
		style := s.set.style(textSize, Ink)
		c.FillText(style, at.Add(vg.Point{X: swatchWidth + 4, Y: 0.5}), shorten(style, key.Label, s.size.X-2*margin-swatchWidth-4))
	}

	plots := make([][]*plot.Plot, s.rows)
	for j := range plots {
		plots[j] = make([]*plot.Plot, s.columns)
	}
	for i, p := range s.Panels {
		plots[i/s.columns][i%s.columns] = s.axes(i, p)
	}
	tiles := draw.Tiles{
		Rows: s.rows, Cols: s.columns, PadX: 2 * margin, PadY: s.header + margin,
		PadLeft: margin, PadRight: margin, PadTop: s.top() + s.header, PadBottom: s.bottom(),
	}
	canvases := plot.Align(plots, tiles, c)
	for i, p := range s.Panels {
		s.drawPanel(p, plots[i/s.columns][i%s.columns], canvases[i/s.columns][i%s.columns])
	}
}

// Fit sizes the panels so that the whole chart has a width and a height. Without a height they take
// a pleasing shape, and without a width they keep theirs.
func (c *Chart) Fit(width, height vg.Length) {
	const leastHeight = 70
	if width > 0 {
		c.Size.X = (width - 2*margin) / vg.Length(max(min(c.Columns, len(c.Panels)), 1))
		c.Size.Y = min(0.55*c.Size.X+40, 260)
		if len(c.Panels) > c.Columns {
			c.Size.Y = min(0.3*c.Size.X+60, c.Size.Y)
		}
	}
	if height > 0 {
		s := c.measure(newTypesetter(false))
		c.Size.Y = max(c.Size.Y+(height-s.size.Y)/vg.Length(s.rows), leastHeight)
	}
}
