package engine

import (
	"fmt"
	"math"
	"slices"

	"example.com/triadlab.git/envs"
)

// mostCards is the most states that are drawn with their arrows.
const mostCards = 10

type point struct{ X, Y float64 }

func (p point) plus(q point, times float64) point { return point{p.X + times*q.X, p.Y + times*q.Y} }
func (p point) String() string                    { return fmt.Sprintf("%.1f %.1f", p.X, p.Y) }

// Half the size of a card and of the end, each with a margin.
var halfCard, halfEnd = point{57, 47}, point{30, 20}

// An arrow stands for all outcomes that lead from one state to another, or to the end.
type arrow struct {
	Path  string
	Kind  string // target if that policy takes it, taken if the last update did, or else other
	Label string
	At    point

	from, to int
	rewards  []float64
}

func arrowsOf(m *envs.MDP, target envs.Policy) (arrows []arrow) {
	for i, pair := range m.Pairs {
		for _, o := range pair.Outcomes {
			to := o.Next
			if o.Done {
				to = -1
			}
			k := slices.IndexFunc(arrows, func(a arrow) bool { return a.from == pair.State && a.to == to })
			if k < 0 {
				k, arrows = len(arrows), append(arrows, arrow{from: pair.State, to: to, Kind: "other"})
			}
			if target[i] > 0 {
				arrows[k].Kind = "target"
			}
			if !slices.Contains(arrows[k].rewards, o.Reward) {
				arrows[k].rewards = append(arrows[k].rewards, o.Reward)
			}
		}
	}
	return arrows
}

// A diagram is the sheet on which a graph lies.
type diagram struct {
	Width, Height float64
	End           *point // where the arrows that end an episode lead
}

// arrange places a chain on a line and other states on a ring. A state to which the target policy
// leads from all others goes in its middle.
func (d *diagram) arrange(nodes []node, arrows []arrow) {
	d.Width, d.Height = diagramWidth, diagramHeight
	n, middle := len(nodes), point{diagramWidth / 2, diagramHeight / 2}
	ends := slices.ContainsFunc(arrows, func(a arrow) bool { return a.to < 0 })
	if n <= 5 && !slices.ContainsFunc(arrows, func(a arrow) bool { return a.to >= 0 && max(a.to-a.from, a.from-a.to) > 1 }) {
		d.Width, d.Height = max(520, 170*float64(n)), 230
		for i := range nodes {
			nodes[i].point = point{d.Width * (float64(i) + 0.5) / float64(n), 140}
		}
		if ends {
			d.End, d.Height = &point{d.Width / 2, 280}, 310
		}
		return
	}
	var ring []*point
	for i := range nodes {
		leading := slices.DeleteFunc(slices.Clone(arrows), func(a arrow) bool { return a.Kind != "target" || a.from == i || a.to == a.from })
		if n >= 5 && len(leading) == n-1 && !slices.ContainsFunc(leading, func(a arrow) bool { return a.to != i }) {
			nodes[i].point = middle
		} else {
			ring = append(ring, &nodes[i].point)
		}
	}
	if ends {
		d.End = new(point)
		ring = append(ring, d.End)
	}
	for i, p := range ring {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(ring)))
		*p = point{middle.X - 255*cos, middle.Y - 160*sin}
	}
}

// drawGraph joins the cards. The last update led from one state to another, unless from is −1.
func drawGraph(m *envs.MDP, target envs.Policy, nodes []node, from, to int) markup {
	d, arrows := diagram{}, arrowsOf(m, target)
	d.arrange(nodes, arrows)
	const mostLabels = 14
	for i := range arrows {
		a := &arrows[i]
		start := nodes[a.from].point
		// Among many, two arrows of one kind share a line, and the target's stay straight.
		givesWay := func(b arrow) bool {
			return b.from == a.to && b.to == a.from && (len(arrows) <= mostLabels || a.Kind == "other" && b.Kind == "target")
		}
		switch {
		case a.to < 0:
			a.join(start, *d.End, halfEnd, 0)
		case a.to == a.from:
			a.loop(start, d.Height > 400 && start.Y > d.Height/2+1)
		case slices.ContainsFunc(arrows, givesWay):
			a.join(start, nodes[a.to].point, halfCard, 0.16)
		default:
			a.join(start, nodes[a.to].point, halfCard, 0)
		}
		if len(arrows) <= mostLabels && len(a.rewards) == 1 && a.rewards[0] != 0 {
			a.Label = "r = " + digits(a.rewards[0], 3)
		}
	}
	if i := slices.IndexFunc(arrows, func(a arrow) bool { return a.from == from && a.to == to }); i >= 0 {
		arrows[i].Kind = "taken"
	}
	layer := func(a arrow) int { return slices.Index([]string{"other", "target", "taken"}, a.Kind) }
	slices.SortStableFunc(arrows, func(a, b arrow) int { return layer(a) - layer(b) })
	head := func(kind string, size int) markup {
		return h(`<marker id="head-%s" viewBox="0 0 10 10" refX="8" refY="5" markerUnits="userSpaceOnUse" markerWidth="%d" markerHeight="%[2]d" orient="auto"><path d="M0 0 10 5 0 10Z"/></marker>`, kind, size)
	}
	drawing := h(`<defs>%s%s%s</defs>`, head("other", 9), head("target", 13), head("taken", 20)) +
		each(arrows, func(a arrow) markup { return h(`<path class="arrow %s" d="%s"/>`, a.Kind, a.Path) }) +
		each(arrows, func(a arrow) markup {
			return when(a.Label != "", h(`<text class="reward" transform="translate(%s)">%s</text>`, a.At, a.Label))
		})
	if d.End != nil {
		drawing += h(`<g class="end" transform="translate(%s)"><rect x="-26" y="-16" width="52" height="32"/><text>end</text></g>`, *d.End)
	}
	return h(`<svg viewBox="0 0 %.0f %.0f" role="group" aria-label="The MDP">%s%s</svg>`, d.Width, d.Height, drawing, each(nodes, node.card))
}

// join bends aside by a share of its length.
func (a *arrow) join(from, to, half point, bend float64) {
	along := to.plus(from, -1)
	control := from.plus(along, 0.5).plus(point{along.Y, -along.X}, bend)
	start, end := rim(from, halfCard, control), rim(to, half, control)
	a.Path = fmt.Sprintf("M%v Q%v %v", start, control, end)
	a.At = point{}.plus(start, 0.25).plus(control, 0.5).plus(end, 0.25)
}

func (a *arrow) loop(at point, below bool) {
	side := -1.0
	if below {
		side = 1
	}
	place := func(x, y float64) point { return at.plus(point{x, side * (halfCard.Y + y)}, 1) }
	a.Path = fmt.Sprintf("M%v C%v %v %v", place(-16, -3), place(-34, 42), place(34, 42), place(16, 0))
	a.At = place(0, 42)
}

// rim returns the point of a box's outline that faces another point.
func rim(centre, half, facing point) point {
	d := facing.plus(centre, -1)
	return centre.plus(d, 1/max(math.Abs(d.X)/half.X, math.Abs(d.Y)/half.Y, 1))
}
