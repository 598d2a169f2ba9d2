// Package page writes the report as one HTML file that makes no request. All text passes through
// html/template; only drawings are taken as markup.
package page

import (
	"crypto/sha256"
	_ "embed" // for the page's three sources
	"encoding/base64"
	"html/template"
	"io"
)

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// A Page is the whole report, in the order of reading.
type Page struct {
	Title        string
	Unfinished   []Block // what the results lack, if anything
	Opening      []Block
	Explorer     []Deck
	Chapters     []Chapter
	Legend       string
	Reproduction []Block
	Sources      []Source
}

// A Chapter is one experiment.
type Chapter struct {
	Name, Description string
	Sections          []Section
}

// A Section is text and tables, then figures.
type Section struct {
	Heading string
	Blocks  []Block
	Figures []Figure
}

// A Block has one of its fields set.
type Block struct {
	Paragraph, Code string
	List            []string
	Table           *Table
}

// A Table carries the text that its copy buttons give.
type Table struct {
	ID, Kind string // its anchor, and its name in the contents
	Caption  string
	Header   []Cell
	Rows     [][]Cell
	Copies   []Copy
	// Matrix marks a table whose rows may wrap on a narrow screen, each entry under its column's name.
	Matrix bool
}

// A Copy is a Table in one format.
type Copy struct {
	Format, Text string
	Rows         string // the numbers of the lines that hold the rows, in their first order
}

// A Cell is one entry of a Table.
type Cell struct {
	Text            string
	Tone            string // good, warning, bad or empty
	Order           string // the numbers by which it sorts, if any
	Numeric, Strong bool

	// In a matrix: its column's name, and whether that column names the rows.
	Column string
	Key    bool
}

// A Figure is panels that flow into as many columns as there is room for.
type Figure struct {
	Kind, Title, Caption string
	ID, Path             string // its anchor, and its files without an extension; both empty on a Card
	Columns              int
	Panels, Legend       []Drawing
}

// A Drawing is SVG and what it shows.
type Drawing struct {
	SVG   template.HTML
	Label string
}

// Image returns a Drawing of svg, in which any text must already be escaped.
func Image(svg, label string) Drawing { return Drawing{template.HTML(svg), label} }

// A Deck is the cells of one environment.
type Deck struct {
	Name  string
	Cards []Card
}

// A Card is what the switches show of one cell.
type Card struct {
	Cell              int // approximation 4, bootstrapping 2, off-policy 1
	Name              string
	Verdict           Cell
	Finding, Equation string
	Facts             []Fact
	Notes             []string
	Figures           []Figure
}

// A Fact is one line of a Card.
type Fact struct{ Name, Text string }

// A Source is a file that the page offers for download.
type Source struct {
	Name    string
	Address template.URL
	Text    string // empty if it is too long to show
}

// Holding returns an address that holds a file's text.
func Holding(text string) template.URL {
	return template.URL("data:application/toml;base64," + base64.StdEncoding.EncodeToString([]byte(text)))
}

// Beside returns the address of one of the report's own files.
func Beside(path string) template.URL { return template.URL("./" + path) }

// A Link leads to a table or a figure.
type Link struct{ ID, Text string }

// Links lists the tables and figures of s.
func (s Section) Links() (links []Link) {
	for _, b := range s.Blocks {
		if b.Table != nil {
			links = append(links, Link{b.Table.ID, b.Table.Kind + " table"})
		}
	}
	for _, f := range s.Figures {
		links = append(links, Link{f.ID, f.Kind})
	}
	return links
}

// Write writes p. Its content security policy admits its own script and nothing from outside.
func (p Page) Write(w io.Writer) error {
	t, err := template.New("page").Parse(layout)
	if err != nil {
		return err
	}
	digest := sha256.Sum256([]byte(script))
	return t.Execute(w, struct {
		Page
		Style  template.CSS
		Script template.JS
		Digest string
	}{p, template.CSS(style), template.JS(script), base64.StdEncoding.EncodeToString(digest[:])})
}
