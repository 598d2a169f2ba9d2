package chart

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Graph is nodes on a ring, clockwise from the left, with arrows between them.
type Graph struct {
	Nodes  []Node
	Arrows []Arrow
}

// A Node is an ellipse around a name, and a value under it if there is one.
type Node struct {
	Name, Value string
	Shaded      bool
}

// An Arrow joins two nodes, by index.
type Arrow struct {
	From, To int
	Label    string
	Style    draw.LineStyle
}

// A ring is where the nodes of a graph lie.
type ring struct {
	frame
	centres []vg.Point
	node    vg.Point // the half-axes of every node
}

const loopReach vg.Length = 17

func (g Graph) draw(f frame) {
	r := g.arrange(f)
	places := make([][]vg.Point, len(g.Arrows))
	for i, a := range g.Arrows {
		j := slices.IndexFunc(g.Arrows, func(b Arrow) bool { return b.From == a.To && b.To == a.From })
		switch {
		case j == i:
			places[i] = []vg.Point{r.loop(a)}
		case j >= 0 && a.Label == "" && g.Arrows[j].Label == "" && a.Style.Color == g.Arrows[j].Style.Color:
			r.half(a)
		default:
			places[i] = r.arrow(a, j >= 0)
		}
	}
	var taken []vg.Rectangle
	for i, node := range g.Nodes {
		outline := ellipse(r.centres[i], r.node.X, r.node.Y)
		f.SetColor(color.White)
		if node.Shaded {
			f.SetColor(faint)
		}
		f.Fill(outline)
		f.SetLineStyle(Stroke(Ink, 0.8))
		f.Stroke(outline)
		name := shorten(f.set.style(smallSize, Ink), node.Name, 2*r.node.X-5)
		if node.Value == "" {
			r.write(r.box(r.centres[i], name), name)
		} else {
			line := vg.Point{Y: smallSize/2 + 0.5}
			r.write(r.box(r.centres[i].Add(line), name), name)
			r.write(r.box(r.centres[i].Sub(line), node.Value), node.Value)
		}
		taken = append(taken, vg.Rectangle{Min: r.centres[i].Sub(r.node), Max: r.centres[i].Add(r.node)})
	}
	for i, a := range g.Arrows {
		if a.Label == "" {
			continue
		}
		label := shorten(f.set.style(smallSize, Ink), a.Label, f.Size().X/2)
		box := r.box(slices.MinFunc(places[i], func(p, q vg.Point) int {
			return cmp.Compare(overlap(r.box(p, label), taken), overlap(r.box(q, label), taken))
		}), label)
		f.SetColor(color.White)
		f.Fill(box.Path())
		r.write(box, label)
		taken = append(taken, box)
	}
}

func (g Graph) arrange(f frame) ring {
	r := ring{frame: f, node: vg.Point{X: 9, Y: 9}}
	widest := min(28, f.Size().X/vg.Length(max(len(g.Nodes), 1)))
	for _, node := range g.Nodes {
		r.node.X = max(r.node.X, min(f.set.style(smallSize, Ink).Width(node.Name)/2+4, widest))
		if node.Value != "" {
			r.node = vg.Point{X: max(r.node.X, 13, f.set.style(smallSize, Ink).Width(node.Value)/2+5), Y: 14}
		}
	}
	radius := f.Size().Scale(0.5).Sub(r.node).Sub(vg.Point{X: loopReach + 6, Y: loopReach + 8})
	for i := range g.Nodes {
		at := polar(1, math.Pi-2*math.Pi*float64(i)/float64(len(g.Nodes)))
		if len(g.Nodes) == 1 {
			at = vg.Point{}
		}
		r.centres = append(r.centres, f.Center().Add(vg.Point{X: at.X * radius.X, Y: at.Y * radius.Y}))
	}
	return r
}

// rim returns the point of a node's outline that faces another point.
func (r ring) rim(node int, facing vg.Point) vg.Point {
	d := facing.Sub(r.centres[node])
	return r.centres[node].Add(d.Scale(1 / distance(vg.Point{}, vg.Point{X: d.X / r.node.X, Y: d.Y / r.node.Y})))
}

// arrow draws a, clear of other nodes and bent aside if another arrow comes back.
// It returns places for its label, the best first.
func (r ring) arrow(a Arrow, bent bool) []vg.Point {
	from, to := r.centres[a.From], r.centres[a.To]
	control := from.Add(to).Scale(0.5)
	for i, centre := range r.centres {
		if i != a.From && i != a.To && offLine(centre, from, to) < r.node.X+3 {
			control = control.Add(toward(control, r.Center(), 3*r.node.X))
			break
		}
	}
	if bent {
		side := toward(from, to, 8+distance(from, to)/12)
		control = control.Add(vg.Point{X: -side.Y, Y: side.X})
	}
	from, to = r.rim(a.From, control), r.rim(a.To, control)
	r.curve(a.Style, from, from.Add(control.Scale(2)).Scale(1.0/3), to.Add(control.Scale(2)).Scale(1.0/3), to)
	var places []vg.Point
	for _, t := range []vg.Length{0.45, 0.35, 0.55, 0.25, 0.65, 0.18, 0.75} {
		places = append(places, from.Scale((1-t)*(1-t)).Add(control.Scale(2*t*(1-t))).Add(to.Scale(t*t)))
	}
	return places
}

// half draws the far half of a, which its twin makes into one arrow with two heads.
func (r ring) half(a Arrow) {
	middle := r.centres[a.From].Add(r.centres[a.To]).Scale(0.5)
	r.curve(a.Style, middle, middle, middle, r.rim(a.To, middle))
}

// loop draws a on the outside of the ring, and returns the place for its label.
func (r ring) loop(a Arrow) vg.Point {
	centre := r.centres[a.From]
	out := centre.Sub(r.Center())
	angle := math.Atan2(float64(out.Y), float64(out.X))
	if a.Label != "" || len(r.centres) < 3 {
		angle = math.Copysign(math.Pi/2, float64(out.Y)+1) // at the side there is no room for a label
	}
	from, to := r.rim(a.From, centre.Add(polar(1, angle+0.4))), r.rim(a.From, centre.Add(polar(1, angle-0.4)))
	r.curve(a.Style, from, from.Add(polar(1.4*loopReach, angle+0.5)), to.Add(polar(1.4*loopReach, angle-0.5)), to)
	return r.rim(a.From, centre.Add(polar(1, angle))).Add(polar(loopReach+5, angle))
}

func (r ring) curve(style draw.LineStyle, from, first, second, to vg.Point) {
	back := toward(to, second, 5.5)
	side := vg.Point{X: -back.Y, Y: back.X}.Scale(0.38)
	var path vg.Path
	path.Move(from)
	path.CubeTo(first, second, to.Add(back))
	r.SetLineStyle(style)
	r.Stroke(path)
	r.FillPolygon(style.Color, []vg.Point{to, to.Add(back).Add(side), to.Add(back).Sub(side)})
}

// box returns the room that s takes when centred on a point, moved to within the frame.
func (r ring) box(at vg.Point, s string) vg.Rectangle {
	half := vg.Point{X: r.set.style(smallSize, Ink).Width(s)/2 + 1, Y: smallSize/2 + 0.5}
	at.X = min(max(at.X, r.Min.X+half.X), r.Max.X-half.X)
	return vg.Rectangle{Min: at.Sub(half), Max: at.Add(half)}
}

func (r ring) write(box vg.Rectangle, s string) {
	r.FillText(r.set.style(smallSize, Ink), box.Min.Add(vg.Point{X: 1, Y: 0.9}), s)
}
