package reports

import (
	"cmp"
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
	set        *result.Set
	recipe     recipe
	unfinished Document // what the results lack, if anything
	opening    Document // the finding and the summary matrix
	tables     []Table
	figures    []namedFigure
	bySubject  map[any][]namedFigure // a *study.Group or a *study.Experiment
}

type namedFigure struct {
	*figure.Figure
	path string // without an extension
}

func (r *Report) edition() *edition {
	e := &edition{outline: r.outline(), set: r.set, bySubject: map[any][]namedFigure{}}
	e.chapters = slices.Clone(e.chapters) // their tables are about to get their file names
	for i, c := range e.chapters {
		e.chapters[i].sections = nil
		for _, s := range c.sections {
			e.chapters[i].sections = append(e.chapters[i].sections, section{s.group, slices.Clone(s.blocks)})
		}
	}
	e.recipe, e.unfinished = recipeOf(r.set), unfinished(r.set, e.rows)
	e.opening = Document{Paragraph(e.finding())}
	tableNames, figureNames := fileNames{}, fileNames{}
	if len(e.switched) > 0 {
		summary := cellMatrix(e.switched)
		summary.file = tableNames.claim(summary.name)
		e.opening, e.tables = append(e.opening, summary), append(e.tables, summary)
	}
	drawn, pens := map[*result.Environment]bool{}, figure.NewPens(e.rows)
	for _, c := range e.chapters {
		e.addTables(c, tableNames)
		for _, p := range c.pivots {
			if f := figure.OfPivot(p, pens); f != nil {
				e.addFigure(c.Experiment, f, figureNames.claim(escape.FileName(c.Name)+"-"+escape.FileName(f.Kind)))
			}
		}
		for _, g := range c.Groups {
			for _, f := range figure.Of(g, pens) {
				e.addFigure(g, f, figureNames.claim(fileName(c.Name, g.Env, f.Kind)))
			}
			if !drawn[g.Environment] {
				drawn[g.Environment] = true
				for _, f := range figure.Environment(g) {
					e.addFigure(g, f, figureNames.claim(fileName(g.Env, f.Kind)))
				}
			}
		}
	}
	return e
}

// addTables names the tables of a chapter, and puts the named ones in its place. Those that were
// asked for have the first claim on a name.
func (e *edition) addTables(c chapter, names fileNames) {
	for _, asked := range []bool{true, false} {
		for _, s := range c.sections {
			for i, block := range s.blocks {
				t, is := block.(Table)
				if !is || t.asked != asked {
					continue
				}
				name := escape.FileName(c.Name) + "-" + escape.FileName(t.name)
				if s.group != nil {
					name = fileName(c.Name, s.group.Env, t.name)
				}
				t.file = names.claim(name)
				s.blocks[i], e.tables = t, append(e.tables, t)
			}
		}
	}
}

// addFigure adds a figure of a group, or of a whole experiment.
func (e *edition) addFigure(subject any, f *figure.Figure, name string) {
	named := namedFigure{f, "figures/" + name}
	e.figures, e.bySubject[subject] = append(e.figures, named), append(e.bySubject[subject], named)
}

// fileName joins parts, without repeating one. The last is a word of ours, so that no name is a
// device on Windows.
func fileName(parts ...string) string {
	for i, part := range parts {
		parts[i] = escape.FileName(part)
	}
	return strings.Join(slices.Compact(parts), "-")
}

// fileNames counts the claims on each name.
type fileNames map[string]int

// claim returns name, with a number if it is taken.
func (n fileNames) claim(name string) string {
	n[name]++
	if n[name] > 1 {
		return n.claim(name + "-" + strconv.Itoa(n[name]))
	}
	return name
}

// A passage is a stretch of a chapter: text and tables, then figures.
type passage struct {
	heading string
	group   *study.Group // nil if it is about the whole experiment
	blocks  Document
	figures []namedFigure
}

// passages puts each group's figures under its tables, or after the table that all groups share.
// The figures of the whole experiment come first.
func (e *edition) passages(c chapter) []passage {
	var passages []passage
	if figures := e.bySubject[c.Experiment]; figures != nil {
		passages = append(passages, passage{figures: figures})
	}
	placed := map[*study.Group]bool{}
	for _, s := range c.sections {
		p := passage{group: s.group, figures: e.bySubject[s.group]}
		p.blocks = slices.DeleteFunc(slices.Clone(s.blocks), func(b Block) bool { _, is := b.(textMap); return is })
		placed[s.group] = true
		if s.group != nil && len(c.Groups) > 1 {
			p.heading = s.group.Env
		} else if s.group == nil && len(c.sections) > 1 && len(c.Groups) > 1 {
			p.heading = "All environments"
		}
		passages = append(passages, p)
	}
	for _, g := range c.Groups {
		if !placed[g] && e.bySubject[g] != nil {
			passages = append(passages, passage{heading: g.Env, group: g, figures: e.bySubject[g]})
		}
	}
	return passages
}

func (e *edition) writeMarkdown(w io.Writer) error {
	d := slices.Concat(Document{markup("# " + reportTitle)}, e.unfinished, e.opening)
	for _, c := range e.chapters {
		d = append(d, c.opening()...)
		for _, p := range e.passages(c) {
			if p.heading != "" {
				d = append(d, markup("### "+escape.Markdown(p.heading)))
			}
			d = append(d, p.blocks...)
			for _, f := range p.figures {
				d = append(d, markup("!["+escape.Markdown(cmp.Or(f.Title, f.Kind))+"]("+f.path+".png)"), Paragraph(f.Caption))
			}
		}
	}
	d = append(d, Heading("Reading the tables"), Paragraph(legend(e.rows, e.listed)), Heading("Reproduce"))
	d = append(d, e.reproduction()...)
	for _, file := range e.recipe.files {
		d = append(d, markup("["+file.name+"]("+reproduceFolder+file.name+")"))
		if file.name == experimentFile {
			d = append(d, Code(strings.TrimSpace(file.text)))
		}
	}
	return d.Write(w, Style{Format: Markdown})
}
