package figure

import (
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/triad/result"
)

var (
	takenKey   = chart.Key{Label: "the target policy takes the action", Line: chart.Stroke(blue, 1.1)}
	untakenKey = chart.Key{Label: "the target policy does not take it", Line: chart.Stroke(chart.Grey, 0.6, 3, 2)}
)

// mostLabels is the most arrows in one panel that can be labelled and still be read.
const mostLabels = 14

// diagram draws a small MDP, a panel for each action. It returns nil if e has no diagram.
func diagram(e *result.Environment, values *result.Estimates, described string) *Figure {
	if e.Diagram == nil || len(e.Diagram.States) == 0 {
		return nil
	}
	var nodes []chart.Node
	for s, name := range e.Diagram.States {
		nodes = append(nodes, chart.Node{Name: name})
		if values != nil && s < len(values.Values) {
			nodes[s].Value = "V = " + number(values.Values[s])
		}
	}
	var actions []string
	edges := map[string][]result.Edge{}
	for _, edge := range e.Diagram.Edges {
		if states := len(e.Diagram.States); edge.From < 0 || edge.From >= states || edge.To >= states {
			continue
		}
		if edge.To < 0 {
			edge.To = len(e.Diagram.States)
			nodes = append(nodes[:edge.To], chart.Node{Name: "end", Shaded: true})
		}
		if edges[edge.Action] == nil {
			actions = append(actions, edge.Action)
		}
		edges[edge.Action] = append(edges[edge.Action], edge)
	}
	if len(actions) == 0 {
		return nil
	}

	var panels []*chart.Panel
	for _, alike := range alikeActions(actions, edges) {
		panels = append(panels, actionPanel(alike, nodes, edges[alike[0]]))
	}
	title := e.Name
	if e.Summary != "" {
		title += ": " + e.Summary
	}
	caption := "The MDP, an action a panel. On an arrow, p is its probability given the action, unless 1, and r its reward, unless 0; what all arrows share stands above."
	if values != nil {
		caption += " Under the states' names stand " + described + "."
	}
	var legend []chart.Key
	for _, edge := range e.Diagram.Edges {
		legend = addKey(legend, arrowKey(edge))
	}
	f := grid("diagram", caption, panels, legend)
	f.Title = title
	f.Columns = 2
	switch {
	case len(nodes) <= 2:
		f.Size = vg.Point{X: 240, Y: 84}
	case len(e.Diagram.Edges) > 6*len(actions) && slices.ContainsFunc(panels, hasLongLabels):
		f.Size = vg.Point{X: 340, Y: 300}
	case len(nodes) <= 4:
		f.Size = vg.Point{X: 240, Y: 160}
	default:
		f.Size = vg.Point{X: 270, Y: 220}
	}
	if values != nil { // the nodes are larger
		f.Size = vg.Point{X: max(f.Size.X, vg.Length(36*len(nodes))), Y: max(f.Size.Y+20, vg.Length(28*len(nodes)))}
	}
	return f
}

func hasLongLabels(p *chart.Panel) bool {
	return slices.ContainsFunc(p.Marks[0].(chart.Graph).Arrows, func(a chart.Arrow) bool { return strings.Contains(a.Label, ",") })
}

func arrowKey(edge result.Edge) chart.Key {
	if edge.Target > 0 && edge.Target.Finite() {
		return takenKey
	}
	return untakenKey
}

// alikeActions groups the actions that differ in name alone.
func alikeActions(actions []string, edges map[string][]result.Edge) [][]string {
	var groups [][]string
	for _, action := range actions {
		i := slices.IndexFunc(groups, func(group []string) bool {
			return slices.EqualFunc(edges[group[0]], edges[action], func(a, b result.Edge) bool {
				a.Action = b.Action
				return a == b
			})
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], action)
	}
	return groups
}

func actionPanel(actions []string, nodes []chart.Node, edges []result.Edge) *chart.Panel {
	var shared []string
	labels := make([][]string, len(edges))
	for _, quantity := range []struct {
		name     string
		of       func(result.Edge) result.Number
		unstated string // the value that goes without saying
		onArrows bool
	}{
		{"target ", func(e result.Edge) result.Number { return e.Target }, notation.Missing, false},
		{"behavior ", func(e result.Edge) result.Number { return e.Behavior }, notation.Missing, false},
		{"p = ", func(e result.Edge) result.Number { return e.Probability }, "1", true},
		{"r = ", func(e result.Edge) result.Number { return e.Reward }, "0", true},
	} {
		texts := make([]string, len(edges))
		for i, edge := range edges {
			texts[i] = number(quantity.of(edge))
		}
		same := len(slices.Compact(slices.Clone(texts))) == 1 && (len(edges) > 2 || !quantity.onArrows)
		for i, text := range texts {
			switch {
			case text == quantity.unstated:
			case same && i == 0:
				shared = append(shared, quantity.name+text)
			case !same && quantity.onArrows:
				labels[i] = append(labels[i], quantity.name+text)
			case i == 0:
				shared = append(shared, quantity.name+"varies")
			}
		}
	}
	crowded := len(slices.DeleteFunc(slices.Clone(labels), func(l []string) bool { return l == nil })) > mostLabels
	if crowded {
		shared = append(shared, "too many arrows to label")
	}

	graph := chart.Graph{Nodes: nodes}
	for i, edge := range edges {
		arrow := chart.Arrow{From: edge.From, To: edge.To, Style: arrowKey(edge).Line}
		if !crowded {
			arrow.Label = strings.Join(labels[i], ", ")
		}
		// Outcomes that differ only in their reward share an arrow.
		if j := slices.IndexFunc(graph.Arrows, func(a chart.Arrow) bool { return a.From == arrow.From && a.To == arrow.To }); j < 0 {
			graph.Arrows = append(graph.Arrows, arrow)
		} else if arrow.Label != "" {
			graph.Arrows[j].Label = strings.TrimPrefix(graph.Arrows[j].Label+"; "+arrow.Label, "; ")
		}
	}
	title := "action "
	if len(actions) > 1 {
		title = "actions "
	}
	return &chart.Panel{Title: title + notation.List(actions), Note: strings.Join(shared, ", "), Marks: []chart.Mark{graph}}
}
