package figure

import (
	"hash/crc32"
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"

	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/study"
)

var (
	lineColors = []color.NRGBA{blue, vermilion, green, purple, chart.Ink, {0xd9, 0x98, 0x00, 0xff}, {0x45, 0xa8, 0xe0, 0xff}}
	// ownColors are kept for the methods that users define: wine, indigo, olive and grey.
	ownColors = []color.NRGBA{{0x88, 0x22, 0x55, 0xff}, {0x55, 0x33, 0xbb, 0xff}, {0x85, 0x85, 0x1f, 0xff}, {0x80, 0x86, 0x8e, 0xff}}

	// weightColors leave black to what is drawn beside the weights.
	weightColors = slices.Concat(lineColors[:4], lineColors[5:], ownColors)

	// builtIn gives each method its place among the pens. Those that are often compared differ in colour.
	builtIn = []string{
		"td", "tdc", "gtd2", "tdrc", "etd", "htd", "gtd",
		"q-learning", "residual-gradient", "expected-sarsa", "greedy-gq", "qrc", "lstd", "fitted-vi",
		"proximal-gtd2", "tree-backup", "retrace", "vtrace", "abtd",
	}
)

// nthPen cycles through the colours and the dashes together. Their numbers have no common factor,
// so neighbours differ in both, and no pair comes twice before all have come.
func nthPen(i int, colors []color.NRGBA) pen {
	p := pens[i%len(pens)]
	p.color = colors[i%len(colors)]
	return p
}

// mostLines is the most that one panel tells apart.
const mostLines = 35

// Pens gives each method of a report one colour, dash and glyph.
type Pens struct{ byMethod map[any]pen }

// NewPens gives a built-in method the same pen in every report. Any other's follows from its name,
// and moves on only where another method of these rows has that colour.
func NewPens(rows study.Rows) Pens {
	byMethod := map[any]pen{nil: nthPen(len(builtIn), lineColors)} // Monte Carlo
	for i, name := range builtIn {
		byMethod[name] = nthPen(i, lineColors)
	}
	var own []string
	for _, method := range study.NewFactor(rows, study.Method).Levels {
		if name, _ := method.(string); !slices.Contains(builtIn, name) {
			own = append(own, name)
		}
	}
	slices.Sort(own)
	places := len(ownColors) * len(pens)
	var taken []int
	for _, name := range own {
		place := int(crc32.ChecksumIEEE([]byte(name)) % uint32(places))
		clashes := func(other int) bool {
			return other == place || len(taken) < len(ownColors) && other%len(ownColors) == place%len(ownColors)
		}
		for len(taken) < places && slices.ContainsFunc(taken, clashes) {
			place = (place + 1) % places
		}
		taken, byMethod[name] = append(taken, place), nthPen(place, ownColors)
	}
	return Pens{byMethod}
}

// of returns a pen for each line. A method's lines have its colour, and the first its dash too.
func (p Pens) of(lines []study.Rows, by []study.Factor) []pen {
	list, seen := make([]pen, len(lines)), map[any]int{}
	for i, rows := range lines {
		list[i] = nthPen(i, lineColors)
		if method := study.Value(rows[0], study.Method); slices.Contains(study.Names(by), study.Method) {
			list[i] = p.byMethod[method].variant(seen[method])
			seen[method]++
		}
	}
	return list
}

// variant returns p with the n-th dash and glyph after its own. Once those run out, it is paler.
func (p pen) variant(n int) pen {
	next := pens[(int(p.shape)+n)%len(pens)]
	next.color = p.color
	next.color.A = uint8(0xff / (1 + n/len(pens)))
	return next
}

func (p pen) stroke(width vg.Length) chart.Key {
	return chart.Key{Line: chart.Stroke(p.color, width, p.dashes...)}
}
