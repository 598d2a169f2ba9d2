package reports

import (
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"example.com/triadlab.git/internal/escape"
)

func (h Heading) markdown() (string, error) { return "## " + escape.Markdown(string(h)) + "\n", nil }

func (p Paragraph) markdown() (string, error) { return escape.MarkdownParagraph(string(p)) + "\n", nil }

func (l List) markdown() (string, error) {
	var b strings.Builder
	for _, item := range l {
		b.WriteString("- " + escape.MarkdownParagraph(item) + "\n")
	}
	return b.String(), nil
}

func (c Code) markdown() (string, error) {
	fence := "```"
	for strings.Contains(string(c), fence) {
		fence += fence
	}
	return fence + "\n" + printable(string(c)) + "\n" + fence + "\n", nil
}

func (t Table) markdown() (string, error) {
	columns := t.columns()
	header := make([]string, len(columns))
	rows := make([][]string, len(t.Rows))
	alignment := make(tw.Alignment, len(columns))
	for j, c := range columns {
		header[j], alignment[j] = escape.Markdown(c.header), c.alignment()
		for i, cell := range c.cells {
			text := escape.Markdown(cell.text)
			if cell.bold() && text != "" {
				text = "**" + strings.TrimSpace(text) + "**"
			}
			rows[i] = append(rows[i], text)
		}
	}
	text, err := tabulate(header, rows, alignment, tablewriter.WithRenderer(renderer.NewMarkdown()))
	if t.Caption != "" {
		text = escape.MarkdownParagraph(t.Caption) + "\n\n" + text
	}
	return text, err
}

// markup is a line of Markdown that is already escaped. The other formats leave it out.
type markup string

func (m markup) markdown() (string, error) { return string(m) + "\n", nil }

func (markup) terminal(bool) (string, error) { return "", nil }

func (markup) latex() string { return "" }
