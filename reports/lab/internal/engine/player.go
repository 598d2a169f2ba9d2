package engine

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/figure"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/result"
)

// A player follows one run of the chosen cell. It is kept between requests, so that playing goes on
// from where it was.
type player struct {
	*triad.Follower
	setup *setup
	link  string // what is run
	last  *triad.Update

	// The run's first weights at its checkpoints, a series each.
	run     int
	weights [][]float64
}

func newPlayer(s *setup) (p *player, err error) {
	p = &player{setup: s, link: s.run().String()}
	record := s.row().Record
	series := record.Curve.Weights
	if c := record.Closeup; c != nil && c.Weights != nil { // the run that shows the verdict is not the first
		p.run, series = int(c.Seed-record.Runs[0].Seed), c.Weights
	}
	for _, w := range series {
		p.weights = append(p.weights, result.Floats(w))
	}
	p.Follower, err = s.cells[s.chosen].Follow(p.run)
	return p, err
}

// length returns the number of the run's updates.
func (p *player) length() int {
	row := p.setup.row()
	if run := row.Record.Runs[p.run]; run.Steps > 0 {
		return run.Steps
	} else if run.DivergedAt > 0 {
		return run.DivergedAt
	}
	return int(study.Number(row, "steps"))
}

func (a *answer) showStep() (err error) {
	if !study.Ran(a.row()) {
		return a.show(parts{"player": "", "diagram": missing("This cell cannot run, so there is nothing to follow."), "update": "", "weights": "", "path": ""})
	}
	p := a.player
	if p == nil || p.link != a.run().String() || a.number(atKey, math.MaxInt) < p.Steps() {
		if p, err = newPlayer(a.setup); err != nil {
			return err
		}
		a.player = p
	}
	for at := a.number(atKey, p.length()); p.Steps() < at && p.Running(); {
		const batch = 256
		p.last = nil
		if p.Steps() < at-1 {
			err = p.Skip(min(at-1-p.Steps(), batch))
		} else {
			p.last, err = p.Next()
		}
		if err != nil {
			return err
		}
		if err := a.pause(); err != nil {
			return err
		}
	}
	weights, values := p.Read()
	return a.show(parts{
		"player": p.view(), "diagram": a.diagramView(p, values), "update": p.updateView(weights, values),
		"weights": p.weightsView(), "path": p.pathView(weights),
	})
}

func (p *player) view() markup {
	at, length := p.Steps(), p.length()
	if !p.Running() {
		length = at
	}
	track := slices.Compact(slices.Concat(stops{0}, roundNumbers(1, float64(max(length, 1)), true), stops{float64(max(length, 1))}))
	const speedUp, frames = 12, 150 // play gains a twelfth a frame, up to an even pace
	button := func(name string, to int) markup {
		return h(`<button id="%s" data-set="at=%d" aria-disabled="%s">%s</button>`, strings.ToLower(name), to, to == at, name)
	}
	return button("Restart", 0) + button("Back", max(at-1, 0)) + button("Step", min(at+1, length)) +
		h(`<input %s name="at" aria-label="step" aria-valuetext="%d">`, track.slider(float64(at)), at) +
		h(`<span id="clock" data-at="%d" data-frame="%d">step <b>%s</b> of %s, seed %s</span>`, at, min(at+max(1, min(at/speedUp, length/frames)), length),
			notation.Count(at), notation.Count(length), p.setup.row().Record.Runs[p.run].Seed)
}

func (p *player) weightsView() markup {
	f := figureOf(p.setup.row(), "weights")
	if f == nil {
		return ""
	}
	panel, now := f.Panels[0], float64(p.Time())
	panel.Add(chart.Line{X: []float64{now, now}, Y: []float64{panel.Y.Min, panel.Y.Max}, Style: nowLine})
	f.Legend = append(f.Legend, chart.Key{Label: "now", Line: nowLine})
	if all := len(p.setup.row().Weights); len(p.weights) < all {
		return draw(f, smallPanel) + remark("These are the first "+notation.Count(len(p.weights))+" of "+notation.Plural(all, "weight")+".")
	}
	return draw(f, smallPanel)
}

// path draws the run in the plane of the two weights that move most, and returns which they are.
func (p *player) path() (f *figure.Figure, x, y int) {
	if len(p.weights) < 2 {
		return nil, 0, 0
	}
	row := p.setup.row()
	if m := row.Record.Matrix; len(m) == 2 && len(p.weights) == 2 {
		f = figure.Flow(figure.MeanUpdate{
			Matrix: [][]float64{result.Floats(m[0]), result.Floats(m[1])}, Vector: result.Floats(row.Record.Vector),
			Start: []float64{p.weights[0][0], p.weights[1][0]}, Step: study.MeanStep(row), Names: []string{weightName(0), weightName(1)},
		}, p.weights)
	}
	if f != nil && p.run == 0 {
		f.Panels[0].Title, f.Panels[0].Note = "", ""
		return f, 0, 1
	}
	moved := make([]float64, len(p.weights))
	for j, series := range p.weights {
		lo, hi := chart.Extent(series)
		moved[j] = hi - lo
	}
	order := largest(moved, 2)
	x, y = order[0], order[1]
	xs, ys, scale := p.weights[x], p.weights[y], float64(row.Scale)
	path := chart.Key{Label: "the two weights that move most", Line: chart.Stroke(pinnedColor, 1.2)}
	if len(p.weights) < len(row.Weights) {
		path.Label += ", of the first " + notation.Count(len(p.weights))
	}
	panel := &chart.Panel{X: chart.Signed(weightName(x), scale, xs).Padded(), Y: chart.Signed(weightName(y), scale, ys).Padded()}
	panel.Add(chart.Line{X: xs, Y: ys, Style: path.Line})
	return onePanel("Path of the weights", panel, path), x, y
}

func (p *player) pathView(weights []float64) markup {
	f, x, y := p.path()
	if f == nil {
		return missing("There is one weight, so its path is the line beside this.")
	}
	f.Panels[0].Add(chart.Points{X: weights[x : x+1], Y: weights[y : y+1], Style: nowPoint.Glyph})
	f.Legend = append(f.Legend, nowPoint)
	return draw(f, smallPanel)
}

// largest returns, in rising order, the indices of the n numbers of greatest size.
func largest(numbers []float64, n int) []int {
	order := make([]int, len(numbers))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(math.Abs(numbers[j]), math.Abs(numbers[i])) })
	return slices.Sorted(slices.Values(order[:min(n, len(order))]))
}
