package lab

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/metrics"
	"sync"
	"time"

	"example.com/triadlab.git/reports/lab/internal/engine"
)

// Work makes this process the engine of a page: it answers the requests on in until that ends.
// From then on the process can open no file.
func Work(in io.Reader, out io.Writer) error {
	watch := time.NewTicker(20 * time.Millisecond) // first, as the runtime opens a descriptor for its timers
	if err := forbidFiles(); err != nil {
		return err
	}
	go func() {
		heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		for range watch.C {
			metrics.Read(heap)
			if heap[0].Value.Uint64() > engine.MaxMemory {
				os.Exit(statusMemory)
			}
		}
	}()
	var writing sync.Mutex
	encoder, decoder := json.NewEncoder(out), json.NewDecoder(in)
	encoder.SetEscapeHTML(false)
	e := engine.New(func(r engine.Reply) {
		writing.Lock()
		defer writing.Unlock()
		_ = encoder.Encode(r) // if the server has gone, in ends too
	}, func() {})
	for {
		var r engine.Request
		if err := decoder.Decode(&r); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		e.Ask(r)
	}
}

// statusMemory is the exit status of a worker that has passed the limit on memory.
const statusMemory = 3

// grace is how long a worker has to give up a request. Some work cannot be interrupted, and it is
// then ended with its process.
const grace = 250 * time.Millisecond

// A worker runs the engine of one page in a child process, which it starts again when need be.
type worker struct {
	command []string
	turn    sync.Mutex // held for the length of a request

	process *exec.Cmd // nil until it is needed
	in      io.Writer
	replies chan []byte // closed when the process ends
}

func (w *worker) start() error {
	process := exec.Command(w.command[0], w.command[1:]...)
	in, errIn := process.StdinPipe()
	out, errOut := process.StdoutPipe()
	if err := errors.Join(errIn, errOut, process.Start()); err != nil {
		return fmt.Errorf("the engine cannot start: %w", err)
	}
	replies := make(chan []byte)
	w.process, w.in, w.replies = process, in, replies
	go func() {
		defer close(replies)
		for lines := bufio.NewReader(out); ; {
			line, err := lines.ReadBytes('\n')
			if err != nil {
				return
			}
			replies <- line
		}
	}()
	return nil
}

// kill ends the process, and returns its exit status.
func (w *worker) kill() int {
	if w.process == nil {
		return 0
	}
	process := w.process
	w.process = nil
	_ = process.Process.Kill() // it may have ended by itself
	for range w.replies {
	}
	_ = process.Wait() // the status tells how
	return process.ProcessState.ExitCode()
}

func (w *worker) close() {
	w.turn.Lock()
	defer w.turn.Unlock()
	w.kill()
}

// ask passes on each reply to a request, as a line of JSON. It stops the work if ctx ends.
func (w *worker) ask(ctx context.Context, r engine.Request, each func(line []byte)) error {
	w.turn.Lock()
	defer w.turn.Unlock()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if w.process == nil {
		if err := w.start(); err != nil {
			return err
		}
	}
	r.ID = 1
	err := w.relay(ctx, r, each)
	if err != nil && w.process != nil {
		patience, stop := context.WithTimeout(context.Background(), grace)
		defer stop()
		if w.relay(patience, engine.Request{ID: 2}, func([]byte) {}) != nil {
			w.kill()
		}
	}
	return err
}

func (w *worker) relay(ctx context.Context, r engine.Request, each func(line []byte)) error {
	_ = json.NewEncoder(w.in).Encode(r) // if the process has ended, so do its replies
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case line, running := <-w.replies:
			if !running {
				if w.kill() == statusMemory {
					return fmt.Errorf("this needs more than the page's limit of %d GB of memory: make it smaller, or use the command line", engine.MaxMemory>>30)
				}
				return errors.New("the engine stopped unexpectedly: change a setting to start it again")
			}
			var reply struct {
				ID   int
				Done bool
			}
			if json.Unmarshal(line, &reply) != nil || reply.ID != r.ID { // a user's own rule may print
				continue
			}
			each(line)
			if reply.Done {
				return nil
			}
		}
	}
}
