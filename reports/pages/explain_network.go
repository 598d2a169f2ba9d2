package pages

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad/explain"
)

// followedFlow reports on a mean update that has no matrix, and so was followed numerically.
func (x explanation) followedFlow() reports.Document {
	t := x.Theory
	if t.FlowRuns == 0 {
		return nil
	}
	const followed = "The average of all such updates was followed in small steps from "
	several, when := fmt.Sprintf("%s%d sets of initial weights. It runs away from ", followed, t.FlowRuns), notation.Number(float64(t.RunawayTime))
	var text string
	switch {
	case t.FlowRuns == 1 && t.RunawayRuns == 0:
		text = followed + "one set of initial weights, and does not run away."
	case t.FlowRuns == 1:
		text = followed + "one set of initial weights. It runs away once α × steps reaches " + when + "."
	case t.RunawayRuns == 0:
		text = several + "none of them."
	default:
		text = fmt.Sprintf("%s%d of them, typically once α × steps reaches %s.", several, t.RunawayRuns, when)
	}
	return reports.Document{reports.Paragraph(notation.Sentences(text, x.drivers()))}
}

// drivers names the few values whose updates do most to push the weights outward.
func (x explanation) drivers() string {
	points := slices.SortedStableFunc(slices.Values(x.Points), func(a, b explain.Point) int { return cmp.Compare(b.Push, a.Push) })
	var names []string
	for _, p := range points[:min(3, len(points))] {
		if p.Push >= 0.005 {
			names = append(names, fmt.Sprintf("%s (%.0f%%)", pointName(p), 100*p.Push))
		}
	}
	if names == nil {
		return ""
	}
	return "The push outward comes most from the updates of " + notation.List(names) + "."
}

const untriedCures = "Replay, a target network and double estimates leave this average as it is, but may still help at a real step size: only a run can tell."

func cureName(c explain.Cure) string { return fmt.Sprintf("%s=%v", c.Setting, c.Value) }

// shortCures lists the changes that stop the flow from running away, and those that do not.
func (x explanation) shortCures() string {
	if x.Cures == nil {
		return ""
	}
	var stop, fail []string
	for _, c := range x.Cures {
		if c.Stops() {
			stop = append(stop, cureName(c))
		} else if c.RunawayRuns > 0 {
			fail = append(fail, cureName(c))
		}
	}
	text, with := "", "With "
	if len(stop) > 1 {
		with = "With any one of "
	}
	if stop != nil {
		text = with + notation.List(stop) + ", it runs away from no start that was tried, and settles from most or all."
	}
	if fail != nil {
		text = notation.Sentences(text, "It still runs away with "+notation.List(fail)+".")
	}
	return notation.Sentences(text, untriedCures)
}

// network is the section on a mean flow that was followed, with the cures that were tried on it.
func (x explanation) network() reports.Document {
	if x.hasMatrix() || x.Theory.FlowRuns == 0 {
		return nil
	}
	d := append(reports.Document{reports.Heading("The mean flow")}, x.followedFlow()...)
	if x.Cures == nil {
		return d
	}
	t := reports.Table{Caption: "One setting changes at a time", Header: []string{"change", "starts", "run away", "settle", "value error at the end, first start"}}
	for _, c := range x.Cures {
		t.Rows = append(t.Rows, append(texts(cureName(c)),
			reports.Num(float64(c.FlowRuns)), reports.Num(float64(c.RunawayRuns)), reports.Num(float64(c.SettledRuns)), x.value(c.FinalError)))
	}
	return append(d, t, reports.Paragraph(untriedCures))
}
