package reports_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"example.com/triadlab.git/internal/browsertest"
)

// A tab is a page open in Chromium.
type tab struct {
	*testing.T
	ctx context.Context
}

func openBrowser(t *testing.T) tab {
	return tab{t, browsertest.Start(t, 2*time.Minute)}
}

func (b tab) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	b.must(chromedp.Do(b.ctx, steps...))
}

// press gives an element the focus and types a key.
func (b tab) press(selector, key string) {
	b.Helper()
	b.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(key))
}

func (b tab) eval(expression string) string {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	b.must(err)
	return value
}

// shows checks the text of the visible elements that match a selector, joined by "|".
func (b tab) shows(selector, want string) {
	b.Helper()
	got := b.eval("[...document.querySelectorAll('" + selector + "')].filter(e => e.checkVisibility()).map(e => e.textContent).join('|')")
	if got != want {
		b.Errorf("%s shows %q, want %q", selector, got, want)
	}
}

// open saves a page and goes to it.
func (b tab) open(content []byte) {
	b.Helper()
	b.do(chromedp.Navigate(save(b, content)))
}

func save(b tab, content []byte) (address string) {
	page := filepath.Join(b.TempDir(), "report.html")
	b.must(os.WriteFile(page, content, 0o644))
	return "file:///" + strings.TrimPrefix(filepath.ToSlash(page), "/")
}

// holds checks a JavaScript condition, in which $ finds the elements of a selector.
func (b tab) holds(claim, condition string) {
	b.Helper()
	if b.eval("($ => "+condition+")(selector => [...document.querySelectorAll(selector)])") != "true" {
		b.Error("untrue: " + claim)
	}
}

// One browser serves all, since starting it takes longer than any of them.
func TestPageInBrowser(t *testing.T) {
	browser := openBrowser(t)
	for _, part := range []struct {
		name string
		test func(tab)
	}{
		{"sorting and copying", sortsAndCopies}, {"contents and a phone", fitsAndLinks}, {"downloads", downloads},
		{"switches, print and no scripts", works},
	} {
		t.Run(part.name, func(t *testing.T) { part.test(tab{t, browser.ctx}) })
	}
}

func works(b tab) {
	t := b.T
	const markup = "</script><img src=x onerror=console.error(1)>"
	rows := slices.Concat(eightCells("loop"), eightCells(markup)[4:])
	rows[0].WeightNorm.Median, rows[1].WeightNorm.Median = 100, 9e-7
	all := files(t, setOf(rows))
	address := save(b, all["report.html"])

	var lock sync.Mutex
	var faults []any
	loads := 0
	b.must(chromedp.Listen(b.ctx, func(event any) {
		lock.Lock()
		defer lock.Unlock()
		switch event := event.(type) {
		case *network.EventRequestWillBeSent:
			if event.Request.URL == address {
				loads++
			} else if !strings.HasPrefix(event.Request.URL, "data:") {
				faults = append(faults, event.Request.URL)
			}
		case *runtime.EventExceptionThrown:
			faults = append(faults, event.ExceptionDetails)
		case *runtime.EventConsoleAPICalled:
			faults = append(faults, event.Type)
		case *log.EventEntryAdded:
			faults = append(faults, event.Entry.Text)
		}
	}))
	b.do(chromedp.Navigate(address))

	// The switches, by mouse and by keyboard.
	b.shows("article h3", "linear, TD(0), off-policy: DIVERGES")
	b.shows("article figcaption", "Value error|Weights of seed 1, which blew up|Spectrum of the mean update")
	b.shows("article pre", "w ← w + α δ ∇v(s)")
	b.do(chromedp.Click(chromedp.CSS("#off-policy")))
	b.shows("article h3", "linear, TD(0), on-policy: bounded")
	b.press("#bootstrapping", " ")
	b.press("#approximation", " ")
	b.shows("article h3", "table, Monte Carlo, on-policy: bounded")
	b.press("select", "<")
	// That cell was not run on the second environment, so the nearest that was takes its place.
	b.shows("article h3", "linear, Monte Carlo, on-policy: bounded")
	b.holds("the switch that would lead to no cell is on, and fixed", `$("#approximation:checked:disabled").length == 1 && $(":disabled").length == 1`)
	b.shows("#experiment-0 > h3", "loop|"+markup)

	// Sorting is by value: as text, 9e-7 would come last and 100 first.
	const table = "#experiment-0 > figure:first-of-type "
	for _, want := range []string{"9e-7|7|7|7|7|7|100|8e6", "8e6|100|7|7|7|7|7|9e-7", "100|9e-7|7|7|7|7|7|8e6"} {
		b.press(table+"th:nth-child(6) button", " ")
		b.shows(table+"td:nth-child(6)", want)
	}

	// A copy is the table's file.
	b.eval("navigator.clipboard.writeText = async text => { window.copied = text }")
	for button, name := range map[string]string{"first": "tables/trial-loop-cells.md", "last": "tables/trial-loop-cells.csv"} {
		b.press(table+".copy button:"+button+"-of-type", " ")
		if got := b.eval("window.copied"); got != string(all[name]) {
			t.Errorf("copied %q, want %s", got, name)
		}
	}
	b.eval("navigator.clipboard.writeText = () => Promise.reject()")
	b.press(table+".copy button", " ")
	says(t, b.eval("getSelection()"), "| approximation | bootstrapping |")

	b.do(chromedp.EmulateViewport(360, 700))
	if width := b.eval("document.documentElement.scrollWidth <= 360"); width != "true" {
		t.Error("the page scrolls sideways on a phone")
	}

	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	b.must(err)
	b.shows(".controls, .copy, nav", "")

	_, err = chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.must(err)
	b.do(chromedp.Navigate(address))
	b.shows(".deck summary, button", "loop|"+markup)
	b.press(".deck summary", " ")
	b.shows("article h3 span", strings.Repeat("bounded|", 7)+"DIVERGES")
	b.shows("#reproduce > pre:first-of-type", "triad run --only trial")

	lock.Lock()
	defer lock.Unlock()
	if len(faults) > 0 || loads != 2 {
		t.Errorf("the page loaded %d times, with these requests or messages: %v", loads, faults)
	}
}
