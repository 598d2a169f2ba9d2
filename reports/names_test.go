package reports_test

import (
	"encoding/csv"
	"encoding/json"
	"html"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad/result"
)

// named returns results in which everything that a user names has the name.
func named(name string) *result.Set {
	rows := []result.Row{cell(name, 3, settings{"method": name}), diverged(cell(name, 7, settings{"method": name}))}
	for i := range rows {
		rows[i].Experiment, rows[i].Rule, rows[i].Notes, rows[i].Record.Equation = name, name, []result.Note{{Kind: result.Quoted, Text: name}}, name
	}
	set := setOf(rows)
	set.Command, set.Experiments[0].Description, set.Environments[0].Summary = "triad --env "+name, name, name
	return set
}

var awkwardNames = []struct{ name, markdown, latex, csv string }{
	{"a|b", `a\|b`, `a\textbar{}b`, "a|b"},
	{"<script>", "&lt;script&gt;", `\textless{}script\textgreater{}`, "<script>"},
	{"50%_&", `50%\_&amp;`, `50\%\_\&`, "50%_&"},
	{"=1+1", "=1+1", "=1+1", "'=1+1"},
	{"../x", "../x", "../x", "../x"},
	{"Ünï 例", "Ünï 例", `\"{U}n\"{i} {[U+4F8B]}`, "Ünï 例"},
	{`\end{table}"]($x)`, `\\end{table}"\](\$x)`, `\textbackslash{}end\{table\}\texttt{"}{]}(\$x)`, `\end{table}"]($x)`},
}

func TestNamesStayText(t *testing.T) {
	for _, c := range awkwardNames {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			set := named(c.name)
			says(t, write(t, set, reports.Terminal), c.name)
			var back result.Set
			if err := json.Unmarshal([]byte(write(t, set, reports.JSON)), &back); err != nil || back.Results[0].Env != c.name {
				t.Errorf("JSON: %v", err)
			}
			all := files(t, set)
			wellFormed(t, all)
			records, _ := csv.NewReader(strings.NewReader(string(all["results.csv"]))).ReadAll()
			if got := records[1][slices.Index(records[0], "env")]; got != c.csv {
				t.Errorf("CSV holds %q", got)
			}
			says(t, html.UnescapeString(string(all["report.html"])), "<h2>"+c.name+"</h2>")
			if n := strings.Count(string(all["report.html"]), "<script"); n != 1 {
				t.Errorf("the page has %d scripts", n)
			}
			for name, content := range all {
				escaped := map[string]string{".md": c.markdown, ".tex": c.latex, ".svg": html.EscapeString(c.name)}[path.Ext(name)]
				if escaped == "" {
					continue
				}
				says(t, string(content), escaped)
				outsideCode := regexp.MustCompile("(?s)```.*?```").ReplaceAllString(string(content), "")
				if !strings.Contains(escaped, c.name) && strings.Contains(outsideCode, c.name) {
					t.Errorf("%s holds the name unescaped", name)
				}
			}
		})
	}
}

func TestControlCharactersReachNoOutput(t *testing.T) {
	set := named("a\x1b[2J\x00\u202eb\xff")
	outputs := files(t, set)
	outputs["terminal"] = []byte(write(t, set, reports.Terminal))
	for name, content := range outputs {
		if ext := path.Ext(name); ext != ".png" && ext != ".pdf" && ext != ".toml" && strings.ContainsAny(string(content), "\x1b\x00\u202e") {
			t.Errorf("%s holds a control character", name)
		}
	}
}

func TestAlikeNamesGetFilesOfTheirOwn(t *testing.T) {
	long := strings.Repeat("x", 300)
	names := []string{"a b", "a-b", "A/B", "a-b-cells", "a-b-cells-2", "例", "..", "", "con", long, long + "y"}
	var rows []result.Row
	for _, name := range names {
		row := cell(name, 7, nil)
		row.Experiment, row.Record, row.Theory.Eigenvalues = name, nil, nil
		rows = append(rows, row)
	}
	all := files(t, setOf(rows))
	wellFormed(t, all)
	tables := slices.DeleteFunc(slices.Collect(maps.Keys(all)), func(name string) bool { return path.Ext(name) != ".tex" })
	if len(tables) != len(names) {
		t.Errorf("%d environments gave the tables %q", len(names), tables)
	}
}
