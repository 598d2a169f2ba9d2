package lab_test

import (
	"encoding/json"
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/reports/lab/internal/engine"
	"example.com/triadlab.git/triad/result"
)

func TestPage(t *testing.T) {
	for _, form := range forms {
		t.Run(form.name, func(t *testing.T) {
			address := form.start(t)
			browser := openBrowser(t)
			browser.open(address)
			for _, use := range []struct {
				name string
				do   func(b tab, address string)
			}{
				{"tour", takeTheTour}, {"switches", flipSwitches}, {"sliders", moveSliders}, {"steps", stepAndPlay},
				{"editors", editAndSlip}, {"links", followLinks}, {"command line", compareWithCommandLine}, {"phone", useAPhone},
			} {
				t.Run(use.name, func(t *testing.T) {
					b := tab{t, browser.ctx}
					use.do(b, address)
					b.expect(`trouble.join() + performance.getEntriesByType("resource").filter((r) => !r.name.startsWith(location.origin)).length`, "0")
				})
			}
		})
	}
}

func takeTheTour(b tab, address string) {
	b.shows("h2.verdict", "Diverges")
	b.click("#welcome .primary")
	b.shows("#tour b", "1/9 A table is safe.")
	b.shows("h2.verdict", "Bounded")
	for i := 1; i < 4; i++ {
		b.press("#tour-next", kb.Enter)
		b.shows("#tour b", fmt.Sprintf("%d/9 %s.", i+1, engine.Tour[i].Title))
		b.expect("document.activeElement.id", "tour-next")
	}
	b.shows("h2.verdict", "Diverges")
	b.click("#tour-end")
	b.shows(".stop", "")
	b.open(address)
	b.shows(".stop", "")
}

func flipSwitches(b tab, _ string) {
	b.visit("env=baird&seed=1")
	b.shows("#cells button", strings.Repeat("bounded|", 7)+"diverges")
	b.press("[name=off_policy]", " ")
	b.shows("h2.verdict", "Bounded")
	b.expect("document.activeElement.name", "off_policy")
	b.click("#cells tbody tr:first-child td:last-child button")
	b.expect(`[...document.querySelectorAll(".switch input")].map((s) => s.checked)`, "false,false,true")
	b.shows("#equation h3 b", "Monte Carlo")
	b.eval("history.go(-2)")
	b.shows("h2.verdict", "Diverges")
	b.eval(`set($("[name=method]"), "tdc")`)
	b.expect(`text("#control-eta label b") + value("rule").includes("h +=")`, "ηtrue")
	b.eval(`set($("[name=env]"), "baird-q")`)
	b.shows("#equation h3 b", "Q-learning")
}

func moveSliders(b tab, _ string) {
	b.visit("env=baird")
	b.shows("#edge-gamma small", "unstable above 0.882") // 15/17
	b.click("#pin-run")
	b.expect(`text("#pin a")`, "this run")
	b.press("#control-gamma [type=range]", strings.Repeat(kb.ArrowLeft, 19))
	b.expect(`value("gamma")`, "0.8")
	b.shows("h2.verdict", "Bounded")
	b.shows("#pin a", "γ = 0.99")
	b.expect(`text("#curve .legend").includes("pinned")`, "true")

	// A drag draws before the button is let go.
	mouse := func(kind input.DispatchMouseEventType, share float64) {
		var at [2]float64
		b.must(json.Unmarshal([]byte(b.eval(fmt.Sprintf(`(({ x, y, width }) => JSON.stringify([x + %v * width, y + 10]))($("#control-gamma [type=range]").getBoundingClientRect())`, share))), &at))
		b.do(chromedp.MouseEvent(kind, at[0], at[1], chromedp.ButtonLeft, chromedp.ClickCount(1)))
	}
	mouse(input.DispatchMouseEventTypeMousePressed, 0.78)
	for _, share := range []float64{0.85, 0.9, 0.945} {
		mouse(input.DispatchMouseEventTypeMouseMoved, share)
	}
	b.shows("h2.verdict", "Diverges")
	mouse(input.DispatchMouseEventTypeMouseReleased, 0.945)
	b.expect(`location.hash.includes("gamma=" + value("gamma")) && value("gamma") > 0.9`, "true")
}

func stepAndPlay(b tab, _ string) {
	b.visit("env=theta-2theta&gamma=0.99&alpha=0.1")
	b.press("#step", kb.Enter)
	b.shows("#clock b", "1")
	b.press("#step", kb.Enter) // from one to two, as in triad --trace 2
	b.shows(".arithmetic b", "= 0.98|= 2|= 0.196 x")
	b.expect(`$(".arrow.taken") !== null`, "true")
	b.click("#play")
	b.expect(`$("#clock").dataset.at > 3`, "true")
	b.click("#play")
	b.expect(`(await idle(), location.hash.endsWith("at=" + $("#clock").dataset.at) + text("#play"))`, "truePlay")
	b.press("#state-1", kb.Enter)
	b.shows(".editor .selected th", "two")
}

func editAndSlip(b tab, _ string) {
	b.visit("env=theta-2theta&gamma=0.99")
	b.typeOver(`[name="edit.features.1.0"]`, "0.5")
	b.shows("h2.verdict", "Bounded")
	b.expect(`value("text").includes("[0.5]")`, "true")
	b.click("#undo-edits")
	b.shows("h2.verdict", "Diverges")

	b.typeOver("[name=rule]", "z = x\rw += alpha*delt*z")
	b.shows("#rule-editor mark", "2\n")
	b.expect(`value("rule") + text("#rule-editor .slip").includes("delt")`, "z = x\nw += alpha*delt*ztrue")
	b.typeOver("[name=rule]", "w += alpha*delta*(x - gamma*x_next)")
	b.shows("h2.verdict", "Bounded") // the residual gradient
	b.shows("#faults li, .slip", "")

	b.typeOver("[name=alpha]", "-1")
	b.shows("#control-alpha .slip", "alpha = -1: must be above 0 (try 0.01).")
	b.click("#recover")
	b.expect(`value("alpha") + value("rule")`, "0.01w += alpha*delta*(x - gamma*x_next)")
}

func followLinks(b tab, address string) {
	const slip = "gamma = 0.9\nname = \"<img src=x onerror=trouble.push(1)>\nstates = 2"
	b.open(address + "#text=" + url.QueryEscape(slip))
	b.expect(`value("text") + text("#environment mark")`, slip+"2\n")
	for link, want := range map[string]string{"env=baird&text=%E": "damaged", "steps=1e11": "limit", "features=phi.csv": "no file can be read"} {
		b.visit(link)
		b.expect(fmt.Sprintf(`text("#faults li").includes(%q)`, want), "true")
	}
	b.click("#afresh")
	b.shows("h2.verdict", "Diverges")

	// A long run draws as it goes, gives way to a newer request, and is not heard of again.
	b.eval(`location.hash = "env=theta-2theta&task=control&gamma=0.5&approximator=mlp&alpha=0.0001&seeds=1&steps=1e8"`)
	b.shows("h2.verdict", "Training…")
	b.visit("env=baird&gamma=0.5&hide=alpha,downloads")
	b.expect(`(await new Promise((wake) => setTimeout(wake, 400)), text("h2.verdict") + text("#control-alpha, #downloads"))`, "Bounded")
}

// The oracle is the command that the page shows, run on the files that it offers.
func compareWithCommandLine(b tab, _ string) {
	for _, link := range []string{
		"env=baird&gamma=0.95",
		"env=random&method=tdc&lambda=0.5&off_policy_mix=0.5&params.seed=3&steps=2000",
		"env=random&edit.reward.1=2&edit.behavior.0=0.3&steps=2000&own=k%3D0.5&rule=" + url.QueryEscape("w += alpha*rho*(delta - k*v)*x"),
		"env=theta-2theta&task=control&approximator=mlp&hidden=8&alpha=0.001&replay=100&batch=4&target_period=20&steps=500&seeds=2",
	} {
		b.visit(link)
		dir := b.TempDir()
		for _, name := range []string{"experiments.toml", "environment.toml"} {
			b.must(os.WriteFile(filepath.Join(dir, name), []byte(b.download(name)), 0o600))
		}
		printed, err := triad(b, dir, append(strings.Fields(b.eval(`text("#command")`))[1:], "--format", "json")...)
		b.must(err)
		var got, want result.Set
		b.must(json.Unmarshal([]byte(b.download("results.json")), &got))
		b.must(json.Unmarshal([]byte(printed), &want))
		var verdicts []string
		for i, row := range want.Results {
			verdicts = append(verdicts, string(row.Verdict))
			// Processors may round a sum differently.
			if page := got.Results[i]; page.Cause != row.Cause || !(math.Abs(float64(page.ValueError.Median-row.ValueError.Median)) <= 1e-9*float64(row.Scale+row.ValueError.Median)) {
				b.Errorf("%s: the page has %v, the command %v", row.ID, page.ValueError, row.ValueError)
			}
		}
		row := &want.Results[7]
		b.shows("#cells button", strings.Join(verdicts, "|"))
		b.shows(".facts dd", fmt.Sprintf("%d/%d|%s → %s|%s", row.DivergedRuns, row.Runs, study.Error(row, row.ValueError.Start), study.Error(row, row.ValueError.Median), row.Theory.Verdict))
	}
	if svg := b.download("curve.svg"); !strings.HasPrefix(svg, "<svg") || !strings.Contains(svg, "value error") {
		b.Errorf("curve.svg holds %.100s", svg)
	}
}

func useAPhone(b tab, _ string) {
	b.do(chromedp.EmulateViewport(375, 740))
	b.visit("env=baird&at=9&tour=4&pin=gamma%3D0.5")
	b.expect("document.documentElement.scrollWidth", "375")
	b.expect(`[...document.querySelectorAll("input, select, textarea")].filter((c) => !c.ariaLabel && !c.labels.length).length`, "0")
}

func TestStoppedServerIsReported(t *testing.T) {
	address, stop := serve(t)
	b := openBrowser(t)
	b.open(address)
	stop()
	b.press("[name=off_policy]", " ")
	b.expect(`text("#faults li").startsWith("The server has stopped")`, "true")
	serve(t, "--port", strings.Trim(address[strings.LastIndex(address, ":"):], ":/"))
	b.click("#retry")
	b.shows("h2.verdict", "Bounded")
}

func TestStaticFormIsSmallAndOpensWithResults(t *testing.T) {
	host(t)
	entries, _ := os.ReadDir(builtSite)
	size := int64(0)
	for _, entry := range entries {
		info, _ := entry.Info()
		size += info.Size()
	}
	if size > 8e6 || size < 1e6 {
		t.Errorf("the static form takes %d bytes; the limit is 8 MB", size)
	}
	if index, _ := os.ReadFile(filepath.Join(builtSite, "index.html")); !strings.Contains(string(index), "The full triad diverges") {
		t.Error("the page has no results until its engine has loaded")
	}
}
