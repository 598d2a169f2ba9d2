package engine

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// A node is a state, as the diagram shows it.
type node struct {
	point
	State                                int
	Name, Estimate, Truth, Share, Action string
	Bar                                  float64 // its share of the updates, from 0 to 1 for the largest
	Shade                                float64 // its estimate, from 0 for the least to 1 for the greatest
	Role                                 string  // in the last update: from, to, or both
	Selected                             bool
}

const diagramWidth, diagramHeight = 700, 450

// diagramView shows the states with their estimates: as cards joined by arrows if they are few, and
// else as tiles.
func (s *setup) diagramView(p *player, values []float64) markup {
	m := s.mdp
	shares, exact := p.Shares()
	nodes, estimates := make([]node, len(m.States)), make([]float64, len(m.States))
	for i, name := range m.States {
		n, truth := node{State: i, Name: name, Share: notation.Percent(shares[i]) + "%"}, 0.0
		if p.Task.Control {
			q := m.Row(values, i)
			estimates[i], truth = slices.Max(q), slices.Max(m.Row(p.Task.Truth, i))
			if best := slices.Index(q, estimates[i]); best >= 0 && (len(q) == 1 || slices.Min(q) < estimates[i]) {
				n.Action = m.Actions[m.Pairs[m.First[i]+best].Action]
			}
		} else {
			estimates[i], truth = values[i], p.Task.Truth[i]
		}
		n.Estimate, n.Truth = s.value(estimates[i]), s.value(truth)
		n.Selected = s.has(stateKey) && i == s.number(stateKey, len(m.States)-1)
		nodes[i] = n
	}
	lo, hi := chart.Extent(estimates)
	most := max(slices.Max(shares), math.SmallestNonzeroFloat64)
	for i := range nodes {
		nodes[i].Bar = shares[i] / most
		if hi > lo && notation.Finite(estimates[i]) {
			nodes[i].Shade = (estimates[i] - lo) / (hi - lo)
		}
	}
	from, to := -1, -1
	if u := p.last; u != nil && u.Pair >= 0 {
		from, to = m.Pairs[u.Pair].State, u.Next
		nodes[from].Role = "from"
		if to >= 0 {
			nodes[to].Role += " to"
		}
	}

	caption := "Each state shows its estimate"
	if p.Task.Control {
		caption = "Each state shows its greedy action and that action's value"
	}
	caption += ", and as a bar its share of the updates"
	if !exact {
		caption += " so far"
	}
	if m.Grid == nil && len(nodes) <= mostCards {
		return drawGraph(m, p.Task.Target, nodes, from, to) + remark(caption+". Solid arrows are those of the target policy.")
	}
	return drawTiles(m, nodes) + remark(fmt.Sprintf("%s. Estimates run from %s (lightest) to %s (darkest).", caption, s.value(lo), s.value(hi)))
}

func (s *setup) value(x float64) string {
	if study.Negligible(s.row(), result.Number(x)) {
		return "0"
	}
	return digits(x, 3)
}

var compass = map[string]string{"up": "↑", "down": "↓", "left": "←", "right": "→"}

// gridOf places the states: as the environment does, or by the two numbers in names such as x3v7,
// or else in rows.
func gridOf(m *envs.MDP) [][]envs.GridCell {
	if m.Grid != nil {
		return m.Grid
	}
	coordinates := regexp.MustCompile(`^\D*(\d\d?)\D+(\d\d?)$`)
	states, rows, columns := map[[2]int]int{}, 0, 0
	for i, name := range m.States {
		if found := coordinates.FindStringSubmatch(name); found != nil {
			row, _ := strconv.Atoi(found[1])
			column, _ := strconv.Atoi(found[2])
			if name[0] == 'x' {
				row, column = column, row
			}
			states[[2]int{row, column}], rows, columns = i, max(rows, row+1), max(columns, column+1)
		}
	}
	cells := make([]envs.GridCell, len(m.States))
	if len(states) < len(cells) {
		for i := range cells {
			cells[i].State = i
		}
		return slices.Collect(slices.Chunk(cells, int(math.Ceil(math.Sqrt(1.6*float64(len(cells)))))))
	}
	cells = slices.Repeat([]envs.GridCell{{State: -1}}, rows*columns)
	for at, state := range states {
		cells[at[0]*columns+at[1]].State = state
	}
	grid := slices.Collect(slices.Chunk(cells, columns))
	if m.States[0][0] == 'x' { // the other coordinate runs upward
		slices.Reverse(grid)
	}
	return grid
}

func drawTiles(m *envs.MDP, nodes []node) markup {
	grid := gridOf(m)
	rows, columns := len(grid), len(grid[0])
	labelled := min(diagramWidth/columns, diagramHeight/rows) >= 40
	var tiles strings.Builder
	for i, row := range grid {
		for j, cell := range row {
			tile := h(`class="tile blank"><rect class="box" x="2" y="2" width="96" height="96"/><text class="estimate" x="50" y="50">%s</text>`, strings.Trim(cell.Symbol, "#"))
			if cell.State >= 0 {
				tile = nodes[cell.State].tile(labelled)
			}
			tiles.WriteString(string(h(`<g transform="translate(%d %d)" %s</g>`, 100*j, 100*i, tile)))
		}
	}
	return h(`<svg viewBox="0 0 %d %d" role="img" aria-label="The states" data-whole>%s</svg>`, 100*columns, 100*rows, markup(tiles.String()))
}

func (n node) about() markup {
	return h(`<title>%s: estimate %s, true value %s, %s of the updates%s</title>`, n.Name, n.Estimate, n.Truth, n.Share, optional(", greedy action %s", n.Action))
}

// long is the class of an estimate that needs smaller type.
func (n node) long() markup { return when(len([]rune(n.Estimate)) > 6, " long") }

// tile darkens as the estimate rises, and stays light enough for black text.
func (n node) tile(labelled bool) markup {
	return h(`class="tile %s%s" data-set="state=%d">%s<rect class="box" x="2" y="2" width="96" height="96" fill="hsl(204 70%% %.0f%%)"/>`, n.Role, when(n.Selected, " selected"), n.State, n.about(), 98-40*n.Shade) +
		when(n.Bar > 0, h(`<rect class="bar" x="8" y="82" width="%.0f" height="10"/>`, 84*n.Bar)) +
		when(labelled, h(`<text class="name" x="50" y="22">%s</text><text class="estimate%s" x="50" y="56">%s</text>`, fmt.Sprintf("%.8s", cmp.Or(compass[n.Action], n.Action, n.Name)), n.long(), n.Estimate))
}

func (n node) card() markup {
	title := n.Name
	if n.Action != "" {
		title += ": " + n.Action
	} else if _, err := strconv.Atoi(n.Name); err == nil { // so that it is not taken for a value
		title = "state " + title
	}
	return h(`<g id="state-%d" class="card %s" transform="translate(%s)" role="button" tabindex="0" aria-pressed="%s" data-set="state=%[1]d">`, n.State, n.Role, n.point, n.Selected) + n.about() +
		h(`<rect class="box" x="-53" y="-43" width="106" height="86" rx="10"/><text class="name" y="-29">%s</text><text class="estimate%s" y="-7">%s</text><text class="truth" y="14">true %s</text>`,
			fmt.Sprintf("%.13s", title), n.long(), n.Estimate, n.Truth) +
		h(`<rect class="bar-track" x="-45" y="27" width="52" height="8"/><rect class="bar" x="-45" y="27" width="%.1f" height="8"/><text class="share" x="48" y="31">%s</text></g>`, 52*n.Bar, n.Share)
}
