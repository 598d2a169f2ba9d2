package lab_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"example.com/triadlab.git/internal/browsertest"
)

// A tab is the page open in Chromium.
type tab struct {
	testing.TB
	ctx context.Context
}

// helpers runs before the page's own script.
const helpers = `
const $ = (selector) => document.querySelector(selector);
const text = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility()).map((e) => e.textContent).join("|");
const value = (name) => document.getElementsByName(name)[0].value;
const until = async (test) => { while (!test()) await new Promise((wake) => setTimeout(wake, 2)); };
const idle = () => until(() => document.body?.ariaBusy === "false");
const set = (control, to) => { control.value = to; control.dispatchEvent(new Event("input", { bubbles: true })); };
const trouble = [];
addEventListener("error", (e) => trouble.push(e.message));
addEventListener("unhandledrejection", (e) => trouble.push(e.reason));
addEventListener("securitypolicyviolation", (e) => trouble.push("blocked " + e.blockedURI));
const saved = [];
const makeURL = URL.createObjectURL;
URL.createObjectURL = (blob) => (saved.push(blob), makeURL(blob));
HTMLAnchorElement.prototype.click = () => {};`

func openBrowser(t testing.TB) tab {
	ctx := browsertest.Start(t, 20*time.Minute, chromedp.WindowSize(1440, 1000),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.DisableGPU)
	b := tab{t, ctx}
	_, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: helpers})
	b.must(err)
	return b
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

// eval returns the value of an expression, which may await, as text.
func (b tab) eval(expression string) string {
	b.Helper()
	ctx, stop := context.WithTimeout(b.ctx, time.Minute)
	defer stop()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[string]("(async () => String("+expression+"))()", func(p *runtime.EvaluateParams) { p.AwaitPromise = new(true) }))
	b.must(err)
	return value
}

// expect waits for an expression to have a value.
func (b tab) expect(expression, want string) {
	b.Helper()
	deadline := time.Now().Add(20 * time.Second)
	for got := b.eval(expression); got != want; got = b.eval(expression) {
		if time.Now().After(deadline) {
			b.Fatalf("%s is %q, want %q (at %.200s; faults: %s)", expression, got, want, b.eval("location.hash"), b.eval(`text("#faults li")`))
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// shows waits for the text of the visible elements that match a selector, joined by "|".
func (b tab) shows(selector, want string) {
	b.Helper()
	b.expect("text("+strconv.Quote(selector)+")", want)
}

// open loads the page afresh, and waits for its answer.
func (b tab) open(url string) {
	b.Helper()
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(url))
	b.eval("await idle()")
}

// visit follows a link within the page.
func (b tab) visit(link string) {
	b.Helper()
	b.eval(fmt.Sprintf("(location.hash = %q, await new Promise((seen) => addEventListener('hashchange', seen, { once: true })), await idle())", link))
}

func (b tab) press(selector, keys string) {
	b.Helper()
	b.eval(fmt.Sprintf("$(%q).focus()", selector))
	b.do(chromedp.KeyEvent(keys))
}

// typeOver replaces the text of a field.
func (b tab) typeOver(selector, keys string) {
	b.Helper()
	b.eval(fmt.Sprintf("$(%q).select()", selector))
	b.press(selector, keys)
}

func (b tab) click(selector string) {
	b.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b tab) download(name string) string {
	b.Helper()
	b.click(`[data-download="` + name + `"]`)
	return b.eval("(await until(() => saved.length), await saved.pop().text())")
}

var (
	builtSite  string
	buildError error
	building   sync.Once
)

// host serves the static form as a plain web server would, under a path.
func host(t testing.TB) string {
	if os.Getenv("TRIAD_REQUIRE_WASM") != "1" {
		t.Skip("the static form takes minutes to compile: set TRIAD_REQUIRE_WASM=1 to test it")
	}
	building.Do(func() {
		if builtSite, buildError = os.MkdirTemp("", "triad-site"); buildError == nil {
			_, buildError = triad(t, ".", "lab", "--static", builtSite)
		}
	})
	if buildError != nil {
		t.Fatal(buildError)
	}
	server := httptest.NewServer(http.StripPrefix("/course/", http.FileServer(http.Dir(builtSite))))
	t.Cleanup(server.Close)
	return server.URL + "/course/"
}

// forms starts each form of the page, and returns its address.
var forms = []struct {
	name  string
	start func(testing.TB) string
}{
	{"served", func(t testing.TB) string { url, _ := serve(t); return url }},
	{"static", host},
}
