package reports

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"example.com/triadlab.git/internal/escape"
)

const (
	latexBlocksPerFlush = 32
	latexLinesPerFloat  = 44 // what fits a page, since a float cannot break

	// latexPlace centres box 0. If it is too wide and graphicx is loaded, it first shrinks to the line.
	latexPlace = `\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi
\makebox[\linewidth]{\usebox0}
`
)

func (h Heading) latex() string { return `\subsection*{` + escape.LaTeX(string(h)) + "}\n" }

func (p Paragraph) latex() string { return escape.LaTeX(string(p)) + "\n" }

func (l List) latex() string {
	if len(l) == 0 {
		return ""
	}
	var b strings.Builder
	for _, item := range l {
		b.WriteString(`\item ` + escape.LaTeX(item) + "\n")
	}
	return "\\begin{itemize}\n" + b.String() + "\\end{itemize}\n"
}

// Code avoids verbatim, which has no Greek and which the text itself could end.
func (c Code) latex() string {
	return "\\begin{flushleft}\\scriptsize\\ttfamily\n" + c.latexLines(`\par`) + "\\end{flushleft}\n"
}

func (c Code) latexLines(end string) string {
	var b strings.Builder
	for _, line := range escape.Lines(string(c)) {
		b.WriteString(`\mbox{` + strings.ReplaceAll(escape.LaTeX(line), " ", "~") + "}" + end + "\n")
	}
	return b.String()
}

func (t Table) latex() string {
	var floats []string
	caption := t.Caption
	if t.legend != "" {
		caption += ". " + t.legend
	}
	for _, panel := range t.panels() {
		for from := 0; from == 0 || from < len(t.Rows); {
			tabular, rows := latexTabular(panel, from)
			from += max(rows, 1)
			text := "\\begin{table}[htbp]\n\\centering\n"
			if caption != "" {
				text += `\caption{` + strings.ReplaceAll(escape.LaTeX(caption), " = ", "~=~") + "}\n\\smallskip\n"
				caption = t.Caption + " (continued)"
			}
			text += "\\footnotesize\\setlength{\\tabcolsep}{4pt}\n\\sbox0{%\n" + tabular + "}\n" + latexPlace + "\\end{table}\n"
			if len(floats)%8 == 7 {
				text += "\\clearpage\n"
			}
			floats = append(floats, text)
		}
	}
	return strings.Join(floats, "\n")
}

// latexTabular writes the rows from the given one until a page is full, and returns how many.
func latexTabular(panel []fitted, from int) (text string, rows int) {
	var b strings.Builder
	alignment := make([]string, len(panel))
	entries := make([]string, len(panel))
	for j, c := range panel {
		alignment[j] = string(c.alignment())[:1]
		entries[j] = latexEntry(Cell{}, c.head, "b", alignment[j])
	}
	fmt.Fprintf(&b, "\\begin{tabular}{@{}%s@{}}\n\\toprule\n%s \\\\\n\\midrule\n",
		strings.Join(alignment, ""), strings.Join(entries, " & "))
	for lines := 0; from+rows < len(panel[0].cells) && lines < latexLinesPerFloat; rows++ {
		height := 1
		for j, c := range panel {
			entries[j] = latexEntry(c.cells[from+rows], c.lines[from+rows], "t", alignment[j])
			height = max(height, len(c.lines[from+rows]))
		}
		b.WriteString(strings.Join(entries, " & ") + " \\\\\n")
		lines += height
	}
	return b.String() + "\\bottomrule\n\\end{tabular}", rows
}

func latexEntry(cell Cell, lines []string, anchor, alignment string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		if cell.capitals { // bold type needs none
			line = strings.ToLower(line)
		}
		escaped[i] = escape.LaTeX(line)
		if cell.fields != nil { // the text is ours
			escaped[i] = latexNumbers(escaped[i])
		}
		if cell.bold() {
			escaped[i] = `\textbf{` + escaped[i] + "}"
		}
	}
	if len(escaped) == 1 {
		return escaped[0]
	}
	return fmt.Sprintf(`\begin{tabular}[%s]{@{}%s@{}}%s\end{tabular}`, anchor, alignment, strings.Join(escaped, `\\`))
}

var numberPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`-?\d[\d.]*e-?\d+|-\d[\d.]*`) })

// latexNumbers sets minus signs and powers of ten as mathematics.
func latexNumbers(s string) string {
	return numberPattern().ReplaceAllStringFunc(s, func(number string) string {
		if mantissa, exponent, found := strings.Cut(number, "e"); found {
			number = mantissa + `{\times}10^{` + exponent + "}"
		}
		return "$" + number + "$"
	})
}
