package reports

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// An outline is results in words and tables, in the order of reading.
type outline struct {
	chapters []chapter
	switched []*study.Group // the groups that compare some of the eight cells
	rows     study.Rows
	listed   study.Rows // the rows that have a line of their own
}

// A chapter is one experiment.
type chapter struct {
	*study.Experiment
	sections []section
	pivots   []*study.Pivot
}

// A section is about one group, or about its whole experiment if group is nil.
type section struct {
	group  *study.Group
	blocks Document
}

func outlineOf(set *result.Set) outline {
	var o outline
	for _, e := range study.Of(set) {
		pivots := e.Pivots()
		o.chapters = append(o.chapters, chapter{e, sectionsOf(e, pivots), pivots})
		o.rows = append(o.rows, e.Rows...)
		inMatrix := e.Variants() != nil
		for _, g := range e.Groups {
			if g.Listed() && !inMatrix {
				o.listed = append(o.listed, g.Rows...)
			}
			if g.HasSwitches() {
				o.switched = append(o.switched, g)
			}
		}
	}
	return o
}

func (o outline) document() Document {
	if len(o.rows) == 0 {
		return Document{Paragraph("There are no results.")}
	}
	var d Document
	for _, c := range o.chapters {
		if len(o.chapters) > 1 || c.Description != "" {
			d = append(d, c.opening()...)
		}
		for _, s := range c.sections {
			d = append(d, s.blocks...)
		}
	}
	if len(o.switched) > 1 {
		d = append(d, Heading("Summary"), cellMatrix(o.switched), Paragraph(o.finding()))
	}
	return append(d, Paragraph(legend(o.rows, o.listed)))
}

func (c chapter) opening() Document {
	if c.Description == "" {
		return Document{Heading(c.Name)}
	}
	return Document{Heading(c.Name), Paragraph(c.Description)}
}

// finding says what the results show as a whole. It leads with the eight cells, or else with the
// first experiment, and counts agreement over every row.
func (o outline) finding() string {
	if len(o.chapters) == 0 {
		return "There are no results."
	}
	var lead string
	switch first := o.chapters[0]; {
	case len(o.switched) > 1:
		lead = study.Overview(o.switched)
	case len(o.switched) == 1:
		lead = o.switched[0].Env + ": " + o.switched[0].Finding()
	case first.Variants() != nil:
		lead = first.Name + ": " + first.MethodsFinding()
	default:
		g := cmp.Or(first.Pooled(), first.Groups[0])
		lead = g.Env + ": " + g.Finding()
	}
	return notation.Sentences(lead, o.rows.Agreement())
}

func sectionsOf(e *study.Experiment, pivots []*study.Pivot) []section {
	var sections []section
	var closing Document
	if pooled := e.Pooled(); pooled != nil {
		t := listing(pooled)
		t.legend = notation.Sentences(e.Particulars(), t.legend)
		closing = append(Document{t, Paragraph(notation.Sentences(pooled.Finding(), e.Particulars()))}, notesBlock(e.AllNotes())...)
	} else if variants := e.Variants(); variants != nil {
		closing = append(methodMatrix(e, variants), Paragraph(e.MethodsFinding()))
		closing = append(closing, notesBlock(e.AllNotes())...)
	} else {
		notes, shared := e.Notes()
		for i, g := range e.Groups {
			sections = append(sections, section{g, append(groupBlocks(g), notesBlock(notes[i])...)})
		}
		closing = notesBlock(shared)
	}
	closing = slices.Concat(closing, pivotTables(pivots, false), pivotTables(pivots, true))
	if len(e.Rows) < e.Cells {
		closing = append(closing, Paragraph(fmt.Sprintf("These results hold %s of the experiment's %s.",
			notation.Count(len(e.Rows)), notation.Plural(e.Cells, "cell"))))
	}
	if len(closing) > 0 {
		sections = append(sections, section{blocks: closing})
	}
	return sections
}

// groupBlocks lists the rows of a small group, and summarises those of a sweep.
func groupBlocks(g *study.Group) Document {
	var d Document
	finding := g.Finding()
	sweep, comparison := g.Sweep(), g.Compare()
	if g.Listed() {
		d = append(d, listing(g))
	} else {
		finding = notation.Sentences(finding, g.Rows.Agreement())
	}
	compared := comparison != nil && len(comparison.Entries) <= longestSummary
	if compared {
		caption := g.Env // a listing has said the rest
		if !g.Listed() {
			caption = g.Caption()
		}
		d = append(d, comparisonBlocks(comparison, caption)...)
		finding = notation.Sentences(finding, comparison.Finding())
	}
	if !compared || !sweep.Tuned() {
		if !g.Listed() {
			d = append(d, sweepBlocks(g, sweep)...)
		}
		d = append(d, mapBlocks(sweep)...)
	}
	return append(d, Paragraph(finding))
}

func notesBlock(notes []string) Document {
	if len(notes) == 0 {
		return nil
	}
	return Document{List(notes)}
}
