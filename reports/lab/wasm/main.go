//go:build js && wasm

// Wasm is the live page's engine in a browser's worker. triad lab --static builds it, and
// web/worker.js starts it. Requests and replies are JSON.
package main

import (
	"encoding/json"
	"runtime/debug"
	"syscall/js"
	"time"

	"example.com/triadlab.git/reports/lab/internal/engine"
)

func main() {
	debug.SetGCPercent(400) // collection shares the one thread
	worker := js.Global()
	e := engine.New(func(r engine.Reply) {
		text, _ := json.Marshal(r) // it holds only strings and whole numbers
		worker.Call("postMessage", string(text))
	}, func() {
		time.Sleep(time.Microsecond) // messages arrive only while every goroutine waits
	})
	worker.Set("onmessage", js.FuncOf(func(_ js.Value, args []js.Value) any {
		var r engine.Request
		if json.Unmarshal([]byte(args[0].Get("data").String()), &r) == nil {
			e.Ask(r)
		}
		return nil
	}))
	worker.Call("postMessage", `{"ready":true}`)
	select {}
}
