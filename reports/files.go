package reports

import (
	"io"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Files returns the report by relative slash-separated path: report.html, report.md, the results as
// CSV, every table and figure in three forms under tables/ and figures/, and under reproduce/ the
// files that run the experiments again.
//
// The same results give the same bytes. Paths hold only lower-case ASCII letters, digits, hyphens
// and an extension, whatever the names in the results.
func (r *Report) Files() (map[string][]byte, error) {
	e := r.edition()
	out := folder{files: map[string][]byte{}}
	out.jobs.SetLimit(runtime.GOMAXPROCS(0))

	out.write("report.html", e.writePage)
	out.write("report.md", e.writeMarkdown)
	out.write("results.csv", func(w io.Writer) error { return writeRows(w, r.set.Results) })
	for _, t := range tidyTables(e.rows) {
		out.write(t.name+".csv", t.write)
	}
	for _, t := range e.tables {
		for _, form := range tableForms {
			out.write("tables/"+t.file+form.extension, t.writer(form.format))
		}
	}
	for _, file := range e.recipe.files {
		out.write(reproduceFolder+file.name, func(w io.Writer) error {
			_, err := io.WriteString(w, file.text)
			return err
		})
	}
	for _, f := range e.figures {
		out.write(f.path+".svg", f.WriteSVG)
		out.write(f.path+".png", f.WritePNG)
		out.write(f.path+".pdf", f.WritePDF)
	}
	if err := out.jobs.Wait(); err != nil {
		return nil, err
	}
	return out.files, nil
}

// tableForms lists the forms in which a table is saved, and copied from the page.
var tableForms = []struct {
	format           Format
	title, extension string
}{{Markdown, "Markdown", ".md"}, {LaTeX, "LaTeX", ".tex"}, {CSV, "CSV", ".csv"}}

// A folder collects files that are made side by side.
type folder struct {
	jobs  errgroup.Group
	lock  sync.Mutex
	files map[string][]byte
}

func (f *folder) write(path string, content func(io.Writer) error) {
	f.jobs.Go(func() error {
		var written pieces
		err := content(&written)
		whole := slices.Concat(written...)
		f.lock.Lock()
		defer f.lock.Unlock()
		f.files[path] = whole
		return err
	})
}

// pieces keeps what is written to it. A buffer that doubles would cost a large sweep far more memory.
type pieces [][]byte

func (p *pieces) Write(b []byte) (int, error) {
	*p = append(*p, slices.Clone(b))
	return len(b), nil
}

// writer writes t to stand alone, with its legend.
func (t Table) writer(format Format) func(io.Writer) error {
	d := Document{t}
	if format == Markdown && t.legend != "" {
		d = append(d, Paragraph(t.legend))
	}
	return func(w io.Writer) error { return d.Write(w, Style{Format: format}) }
}
