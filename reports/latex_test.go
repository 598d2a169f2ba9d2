package reports_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad/result"
)

// TestLaTeXCompiles sets every kind of table, and a figure, in a paper with two columns of 3.25 in.
func TestLaTeXCompiles(t *testing.T) {
	_, err := exec.LookPath("pdflatex")
	if err != nil && os.Getenv("TRIAD_REQUIRE_LATEX") == "1" {
		t.Fatal("TRIAD_REQUIRE_LATEX=1, but pdflatex is not on the PATH")
	}
	if err != nil {
		t.Skip("the tables are not compiled: pdflatex is not on the PATH")
	}
	t.Parallel()
	compared := tuned()
	compared.Experiments[0].Views = []result.View{{Name: "column", Measures: []string{"value_error"}, Width: 234}}
	all := files(t, compared)
	sets := []*result.Set{everyFigure(), setOf(slices.Concat(eightCells("one"), eightCells("two"))), cures(8, "tdc", "etd"), setOf(phaseRows(9), "gamma", "off_policy_mix")}
	for _, c := range awkwardNames {
		sets = append(sets, named(c.name))
	}

	var body strings.Builder
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if path.Ext(name) == ".tex" {
			body.Write(all[name])
		}
	}
	body.WriteString("\\noindent\\includegraphics{figure.pdf}\n")
	for _, set := range sets {
		body.WriteString("\\clearpage\n" + write(t, set, reports.LaTeX))
	}
	paper := fmt.Sprintf(`\documentclass[twocolumn]{article}
\setlength{\textwidth}{6.75in}\setlength{\columnsep}{0.25in}\hfuzz=0.1pt\raggedright
\usepackage{booktabs,graphicx}
\begin{document}
%s\end{document}
`, &body)

	dir := t.TempDir()
	for name, content := range map[string][]byte{"paper.tex": []byte(paper), "figure.pdf": all["figures/trial-column.pdf"]} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	latex := exec.CommandContext(t.Context(), "pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex")
	latex.Dir = dir
	output, err := latex.CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, output[max(len(output)-1500, 0):])
	}
	log, err := os.ReadFile(filepath.Join(dir, "paper.log"))
	if faults := regexp.MustCompile(`Overfull \\hbox.*\n.*|Missing character.*|Float too large.*`).FindAll(log, 5); err != nil || faults != nil {
		t.Errorf("%v: %s", err, faults)
	}
}
