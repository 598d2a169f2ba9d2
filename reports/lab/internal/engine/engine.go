// Package engine answers the live page. A link holds the page's whole state, and the answer is the
// HTML of the page's parts, sent as each becomes known.
//
// The same engine runs in a child process of the server, and as WebAssembly in a browser's worker.
// It confines its process to files in memory, so it must have that process to itself.
package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/interrupt"
)

// A Request asks about one state of the page.
type Request struct {
	ID   int    `json:"id"`
	Link string `json:"link"` // what follows # in the page's address
	// Want is Page, Step, or the name of a file. A request that wants nothing only cancels.
	Want   string `json:"want"`
	Narrow bool   `json:"narrow"` // the curve has little room, as on a phone
}

// What a Request can want, other than a file.
const (
	Page = "page" // every part
	Step = "step" // the parts that follow one run
)

// A Reply is part of an answer. The first is empty, and says that older requests have ended.
type Reply struct {
	ID     int               `json:"id"`
	Parts  map[string]string `json:"parts,omitempty"` // HTML, by the id of the element that holds it
	Texts  map[string]string `json:"texts,omitempty"` // the contents of the editors, by key
	File   []byte            `json:"file,omitempty"`
	Faults []Fault           `json:"faults,omitempty"`
	Lost   bool              `json:"lost,omitempty"` // the fault is not the request's, so it is worth trying again
	Done   bool              `json:"done,omitempty"`
}

// A Fault says why a request has no answer.
type Fault struct {
	Key     string `json:"key,omitempty"`  // of the link, if the fault lies in one
	Line    int    `json:"line,omitempty"` // within that key's text
	Message string `json:"message"`
}

func (f Fault) Error() string { return f.Message }

func faultIn(key, format string, args ...any) error {
	return Fault{Key: key, Message: fmt.Sprintf(format, args...)}
}

// An Engine answers one request at a time.
type Engine struct {
	send  func(Reply)
	yield func()

	cancel   context.CancelFunc
	finished chan struct{} // closed once the latest request has its last reply

	cache  rowCache
	player *player // of the latest link
}

// New returns an engine that calls send with each reply. It calls yield now and then during long
// work, for a host that must be given time to deliver a newer request.
func New(send func(Reply), yield func()) *Engine {
	input.Confine(nil)
	e := &Engine{send: send, yield: yield, cancel: func() {}, finished: make(chan struct{})}
	close(e.finished)
	return e
}

// Ask cancels the request under way and starts on r. It returns at once. Call it from one goroutine.
func (e *Engine) Ask(r Request) {
	e.cancel()
	ctx, cancel := context.WithCancel(context.Background())
	earlier, finished := e.finished, make(chan struct{})
	e.cancel, e.finished = cancel, finished
	go func() {
		defer close(finished)
		<-earlier
		e.send(Reply{ID: r.ID})
		a := &answer{Engine: e, Request: r, ctx: ctx, yielded: time.Now()}
		err := interrupt.Recover(a.give)
		if ctx.Err() != nil {
			err = nil
		}
		e.send(Reply{ID: r.ID, Faults: faults(err), Done: true})
	}()
}

// faults lists the parts of an error, each with the text that it is about.
func faults(err error) (list []Fault) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			list = append(list, faults(part)...)
		}
		return list
	}
	if f, ok := errors.AsType[Fault](err); ok {
		return []Fault{f}
	}
	bad, ok := errors.AsType[*input.Error](err)
	switch {
	case err == nil:
		return nil
	case !ok:
		first, _, _ := strings.Cut(err.Error(), "\n") // a panic's stack is no use on a page
		return []Fault{{Message: first}}
	case bad.File == environmentFile:
		return []Fault{{Key: textKey, Line: bad.Line, Message: bad.Message}}
	case bad.File == "" || bad.File == "--set":
		key, _, _ := strings.Cut(bad.Message, " = ") // as a message about a setting begins
		return []Fault{{Key: key, Message: bad.Message}}
	}
	return []Fault{{Message: bad.Error()}}
}
