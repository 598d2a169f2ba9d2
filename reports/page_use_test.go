package reports_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"example.com/triadlab.git/triad/result"
)

// cures returns three methods on so many environments. As text, an error of 0.00066 comes before one of 1.3e-9.
func cures(envs int, order ...string) *result.Set {
	errors := map[string]result.Number{"tdc": 12, "etd": 1.3e-9, "htd": 0.00066}
	var rows []result.Row
	for env := range envs {
		for _, method := range order {
			row := cell("environment-"+strconv.Itoa(env), 7, settings{"method": method})
			row.Rule, row.ValueError.Median, row.Record, row.Theory.Eigenvalues = method, errors[method], nil, nil
			rows = append(rows, row)
		}
	}
	return setOf(rows, "method")
}

func sortsAndCopies(b tab) {
	// Eight environments make LaTeX split the table in two.
	b.open(files(b, cures(8, "tdc", "htd", "etd"))["report.html"])
	b.eval("navigator.clipboard.writeText = async text => { window.copied = text }")
	b.press("th:nth-child(2) button", " ")
	b.shows("td:nth-child(2)", "bounded 1.3e-9|bounded 0.00066|bounded 12")

	// A copy of the sorted table is the file that results in that order would have given.
	sorted := files(b, cures(8, "etd", "htd", "tdc"))
	if parts := strings.Count(string(sorted["tables/trial-methods.tex"]), `\midrule`); parts < 2 {
		b.Errorf("the LaTeX has %d parts", parts)
	}
	for i, extension := range []string{".md", ".tex", ".csv"} {
		b.press(".copy button:nth-of-type("+strconv.Itoa(i+1)+")", " ")
		if got, want := b.eval("window.copied"), string(sorted["tables/trial-methods"+extension]); got != want {
			b.Errorf("copied:\n%s\nwant:\n%s", got, want)
		}
	}

	// Two clicks at the right end of a button both hit it.
	b.eval(`document.querySelector(".copy").scrollIntoView({block: "center"})`)
	at, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]float64](`(box => [box.right - 3, box.top + 8])(document.querySelector(".copy button").getBoundingClientRect())`))
	b.must(err)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
	b.shows(".copy output", "Copied as Markdown")
	b.do(chromedp.MouseClickXY(at[0], at[1]))
	b.holds("the second click copies Markdown", `window.copied.includes("| method |")`)

	// As text, α = 0.0001 and α = 0.5 would both come before α = 2e-5.
	var rows []result.Row
	for method, best := range []float64{0.5, 2e-5, 0.0001} {
		for _, alpha := range []float64{2e-5, 0.0001, 0.5} {
			row := cell("loop", 7, settings{"method": []string{"tdc", "htd", "etd"}[method], "alpha": alpha})
			row.Record.Curve, row.Theory.Eigenvalues = result.Curve{}, nil
			if alpha == best {
				setRuns(&row, 0.1, 0.1, 0.1, 0.1)
			}
			rows = append(rows, row)
		}
	}
	b.open(files(b, setOf(rows, "method", "alpha"))["report.html"])
	b.press("#table-trial-loop-best th:nth-child(2) button", " ")
	b.shows("#table-trial-loop-best td:first-child", "htd|etd|tdc")
}

func fitsAndLinks(b tab) {
	var rows []result.Row
	for _, env := range []string{"baird", "baird-star", "theta-2theta", "tsitsiklis-van-roy", "kolter", "collision", "another"} {
		rows = append(rows, eightCells(env)...)
	}
	for i := range rows[8:] {
		rows[8+i].Record, rows[8+i].Theory.Eigenvalues = nil, nil
	}
	b.do(chromedp.EmulateViewport(375, 700))
	b.open(files(b, setOf(rows))["report.html"])
	b.holds("all 56 verdicts lie within the screen's width", `$("#table-summary td").filter(td => {
		const box = td.getBoundingClientRect();
		return /bounded|DIVERGES/.test(td.textContent) && box.width > 40 && box.left >= 0 && box.right <= 375;
	}).length == 56`)
	b.holds("each table and figure has a link", `$("section:not(#explorer) figure").every(f => $("nav a").some(a => a.hash == "#" + f.id))`)
	b.holds("each link leads to one place", `$("a[href^='#']").every(a => $("[id='" + a.hash.slice(1) + "']").length == 1)`)

	const link, atTop = `nav a[href="#figure-trial-baird-weights"]`, `(box => box.top >= 0 && box.top < 100)($("#figure-trial-baird-weights")[0].getBoundingClientRect())`
	b.eval("scrollTo(0, 1e6)")
	b.holds("the contents are at hand at the foot of the page", `$("nav summary")[0].getBoundingClientRect().top == 0`)
	b.press("nav summary", " ")
	b.do(chromedp.Click(chromedp.CSS(link)))
	b.holds("a link brings its figure up, and folds the contents", atTop+` && !$("nav details")[0].open`)

	b.do(chromedp.EmulateViewport(1400, 900), chromedp.WaitVisible(chromedp.CSS(link)))
	b.eval("scrollTo(0, 1e6)")
	b.holds("the contents stand beside a wide page", `$("nav")[0].getBoundingClientRect().top == 0 && $("nav")[0].getBoundingClientRect().right <= $("main")[0].getBoundingClientRect().left`)
}

func downloads(b tab) {
	set := setOf([]result.Row{cell("machine", 7, nil)})
	e := &set.Experiments[0]
	e.Source, e.Inputs = "[[experiment]]\nenv = \"../My Env.npz\"\n", []result.Input{{Path: "../My Env.npz", Environment: "machine"}}
	e.Cells, e.ByEnv, set.Gaps = 4, []result.EnvCells{{Env: "machine", Cells: 2}, {Env: "other", Cells: 2}}, []string{"shard 2/2 is missing"}
	b.open(files(b, set)["report.html"])
	b.shows("header .unfinished li", "trial lacks 3 of its 4 cells: 1 of 2 on machine and 2 of 2 on other.|Shard 2/2 is missing.")

	folder := b.TempDir()
	_, err := chromedp.Call(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	b.must(err)
	for name, want := range map[string]string{"experiments.toml": "[[experiment]]\nenv = \"my-env.toml\"\n", "my-env.toml": "name = machine"} {
		b.do(chromedp.Click(chromedp.CSS(`a[download="` + name + `"]`)))
		for got := []byte(nil); !slices.Equal(got, []byte(want)); time.Sleep(20 * time.Millisecond) {
			if b.ctx.Err() != nil {
				b.Fatalf("%s was saved as %q", name, got)
			}
			got, _ = os.ReadFile(filepath.Join(folder, name)) // it may not be there yet
		}
	}
}
