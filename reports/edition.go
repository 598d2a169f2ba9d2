package reports

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/triadlab.git/internal/escape"
	"example.com/triadlab.git/reports/internal/figure"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

const reportTitle = "Deadly triad report"

// An edition is an outline as it is written to files: with figures, and a file name for each table
// and figure.
type edition struct {
	outline
	set     *result.Set
	opening Document // the finding and the summary matrix
	tables  []Table
	figures []namedFigure
	byGroup map[*study.Group][]namedFigure
}

type namedFigure struct {
	*figure.Figure
	group *study.Group
	path  string // without an extension
}

func (r *Report) edition() *edition {
	e := &edition{outline: r.outline(), set: r.set, byGroup: map[*study.Group][]namedFigure{}}
	e.opening = Document{Paragraph(e.finding())}
	tableNames, figureNames := fileNames{}, fileNames{}
	if len(e.switched) > 0 {
		summary := cellMatrix(e.switched)
		summary.name = tableNames.claim(summary.name)
		e.opening, e.tables = append(e.opening, summary), append(e.tables, summary)
	}
	drawn := map[*result.Environment]bool{}
	for _, c := range e.chapters {
		for _, s := range c.sections {
			for _, block := range s.blocks {
				if t, is := block.(Table); is {
					if s.group == nil {
						t.name = tableNames.claim(c.Name, t.name)
					} else {
						t.name = tableNames.claim(c.Name, s.group.Env, t.name)
					}
					e.tables = append(e.tables, t)
				}
			}
		}
		for _, g := range c.Groups {
			for _, f := range figure.Of(g) {
				e.addFigure(g, f, figureNames.claim(c.Name, g.Env, f.Kind))
			}
			if !drawn[g.Environment] {
				drawn[g.Environment] = true
				for _, f := range figure.Environment(g) {
					e.addFigure(g, f, figureNames.claim(g.Env, f.Kind))
				}
			}
		}
	}
	return e
}

func (e *edition) addFigure(g *study.Group, f *figure.Figure, name string) {
	named := namedFigure{f, g, "figures/" + name}
	e.figures, e.byGroup[g] = append(e.figures, named), append(e.byGroup[g], named)
}

// fileNames counts the uses of each name. The last part of a name is a word of ours, so no name is
// a device on Windows, and none ends in the number that tells a repeated one apart.
type fileNames map[string]int

func (n fileNames) claim(parts ...string) string {
	for i, part := range parts {
		parts[i] = escape.FileName(part)
	}
	name := strings.Join(slices.Compact(parts), "-")
	n[name]++
	if n[name] > 1 {
		return name + "-" + strconv.Itoa(n[name])
	}
	return name
}

// A passage is a stretch of a chapter: text and tables, then figures.
type passage struct {
	heading string
	blocks  Document
	figures []namedFigure
}

// passages puts each group's figures under its tables, or after the table that all groups share.
func (e *edition) passages(c chapter) []passage {
	var passages []passage
	placed := map[*study.Group]bool{}
	for _, s := range c.sections {
		p := passage{figures: e.byGroup[s.group]}
		p.blocks = slices.DeleteFunc(slices.Clone(s.blocks), func(b Block) bool { _, is := b.(textMap); return is })
		placed[s.group] = true
		if s.group != nil && len(c.Groups) > 1 {
			p.heading = s.group.Env
		}
		passages = append(passages, p)
	}
	for _, g := range c.Groups {
		if !placed[g] && e.byGroup[g] != nil {
			passages = append(passages, passage{heading: g.Env, figures: e.byGroup[g]})
		}
	}
	return passages
}

// reproduction gives the command and the settings behind the results.
func (e *edition) reproduction() Document {
	var d Document
	if e.set.Program != "" {
		d = append(d, Paragraph("Made by triad "+e.set.Program+"."))
	}
	if e.set.Command != "" {
		d = append(d, Code(e.set.Command))
	}
	var sources []string
	for _, c := range e.chapters {
		if c.Source != "" {
			sources = append(sources, strings.TrimSpace(c.Source))
		}
	}
	if sources != nil {
		d = append(d, Paragraph("The experiments, as an experiment file:"), Code(strings.Join(sources, "\n\n")))
	}
	return append(d, Paragraph("Beside this report, results.csv holds every setting of every cell, and results.json the environments as they were run."))
}

func (e *edition) writeMarkdown(w io.Writer) error {
	d := append(Document{markup("# " + reportTitle)}, e.opening...)
	for _, c := range e.chapters {
		d = append(d, c.opening()...)
		for _, p := range e.passages(c) {
			if p.heading != "" {
				d = append(d, markup("### "+escape.Markdown(p.heading)))
			}
			d = append(d, p.blocks...)
			for _, f := range p.figures {
				d = append(d, markup("!["+escape.Markdown(f.Title)+"]("+f.path+".png)"), Paragraph(f.Caption))
			}
		}
	}
	d = append(d, Heading("Reading the tables"), Paragraph(legend(e.rows, e.listed)), Heading("Reproduce"))
	return append(d, e.reproduction()...).Write(w, Style{Format: Markdown})
}
