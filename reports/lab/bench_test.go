package lab_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/heapprofiler"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// BenchmarkChange times a move of the γ slider in Chromium, from the event to the frame that shows
// the chosen cell, to that with all eight verdicts, and to the end of the answer. No cell is cached.
func BenchmarkChange(b *testing.B) {
	const move = `await (async () => {
		const start = performance.now(), times = [];
		set($("#control-gamma [type=range]"), 98 - %d %% 25);
		const drawn = (id) => () => !$(id).classList.contains("stale");
		for (const done of [drawn("#curve"), () => drawn("#cells")() && !text("#cells").includes("…"), () => document.body.ariaBusy === "false"]) {
			await until(done);
			times.push(new Promise((painted) => requestAnimationFrame(() => setTimeout(() => painted(performance.now() - start)))));
		}
		return (await Promise.all(times)).join(" ");
	})()`
	for _, form := range forms {
		b.Run(form.name, func(b *testing.B) {
			address := form.start(b)
			browser := openBrowser(b)
			browser.open(address)
			for _, env := range []string{"baird", "baird-star", "theta-2theta", "tsitsiklis-van-roy", "kolter"} {
				b.Run(env, func(b *testing.B) {
					page, sums := tab{b, browser.ctx}, [3]float64{}
					page.visit("gamma=0.5&env=" + env)
					for i := 0; b.Loop(); i++ {
						for k, field := range strings.Fields(page.eval(fmt.Sprintf(move, i))) {
							ms, _ := strconv.ParseFloat(field, 64)
							sums[k] += ms
						}
					}
					for k, unit := range []string{"ms/cell", "ms/eight", "ms/whole"} {
						b.ReportMetric(sums[k]/float64(b.N), unit)
					}
					b.ReportMetric(0, "ns/op")
				})
			}
		})
	}
}

// BenchmarkThousandChanges gives the page's live heap after 100 changes and after 1,000.
// The engine's own is in its package.
func BenchmarkThousandChanges(b *testing.B) {
	address, _ := serve(b, "theta-2theta", "--set", "steps=200")
	page := openBrowser(b)
	page.open(address)
	heapAfter := func(changes int) float64 {
		for i := range changes {
			page.eval(fmt.Sprintf(`(set($("#control-gamma [type=range]"), %d), await idle())`, i%99))
		}
		_, err := chromedp.Call(page.ctx, heapprofiler.CollectGarbage, cdp.Empty{})
		page.must(err)
		heap, err := chromedp.Call(page.ctx, runtime.GetHeapUsage, cdp.Empty{})
		page.must(err)
		return (heap.UsedSize + heap.EmbedderHeapUsedSize) / 1e6
	}
	for b.Loop() {
		b.ReportMetric(heapAfter(100), "MB/100")
		b.ReportMetric(heapAfter(900), "MB/1000")
	}
}
