package lab

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/reports/lab/internal/engine"
)

// maxTabs is the most pages that have an engine at once. Another takes over that of the longest idle.
const maxTabs = 4

// A Server serves the page on the loopback interface.
type Server struct {
	listener net.Listener
	hosts    []string // by which it may be addressed
	files    map[string][]byte
	command  []string

	mu   sync.Mutex
	tabs []*tab // the latest to ask comes last
}

// A tab is one open page.
type tab struct {
	name   string
	latest int // the number of its newest request
	cancel context.CancelCauseFunc
	worker *worker
}

// Listen takes a port of 127.0.0.1, or any free one if that is 0.
func Listen(port int, o Options) (*Server, error) {
	files, err := site(o.Link, nil)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(port))
	if refused, ok := errors.AsType[*net.OpError](err); ok {
		return nil, input.Errorf("port %d is busy or not allowed (%v): choose another with --port N, or any free one with --port 0", port, refused.Err)
	} else if err != nil {
		return nil, err
	}
	address := listener.Addr().String()
	host := strings.TrimSuffix(address, ":80") // as browsers write it
	hosts := []string{host, strings.Replace(host, "127.0.0.1", "localhost", 1)}
	return &Server{listener: listener, hosts: hosts, files: files, command: o.Worker}, nil
}

// URL returns the page's address.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() + "/" }

// Serve answers until ctx ends, and then stops its workers.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler: http.HandlerFunc(s.handle), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second, WriteTimeout: engine.MaxTime + 10*time.Second, MaxHeaderBytes: 64 << 10,
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	err := server.Serve(s.listener)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.tabs {
		t.cancel(errReplaced)
		t.worker.close()
	}
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

func (s *Server) handle(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", policy+"; frame-ancestors 'none'")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	name, origin := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html"), r.Header.Get("Origin")
	switch {
	case !slices.Contains(s.hosts, strings.ToLower(r.Host)): // or a site could point its own name here
		http.Error(w, "The laboratory answers only at "+s.URL(), http.StatusForbidden)
	case origin != "" && origin != "http://"+r.Host:
		http.Error(w, "The laboratory answers only its own page, at "+s.URL(), http.StatusForbidden)
	case name == "ask" && r.Method == http.MethodPost:
		s.ask(w, r)
	case s.files[name] != nil && (r.Method == http.MethodGet || r.Method == http.MethodHead):
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(s.files[name]))
	default:
		http.Error(w, "There is no such page. The laboratory is at "+s.URL(), http.StatusNotFound)
	}
}

// ask streams the engine's replies, a line of JSON each.
func (s *Server) ask(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	fail := func(err error) {
		_ = json.NewEncoder(w).Encode(engine.Reply{Faults: []engine.Fault{{Message: err.Error()}}, Lost: errors.Is(err, errReplaced), Done: true})
	}
	var request struct {
		engine.Request
		Tab string `json:"tab"`
	}
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 2*engine.MaxLink)).Decode(&request)
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		w.WriteHeader(http.StatusRequestEntityTooLarge)
		fail(engine.ErrLongLink)
		return
	} else if err != nil {
		w.WriteHeader(http.StatusBadRequest)
		fail(fmt.Errorf("this is no request of the page: %w", err))
		return
	}
	ctx, stop := context.WithTimeoutCause(r.Context(), engine.MaxTime, errTooLong)
	defer stop()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	err = s.takeTurn(request.Tab, request.ID, cancel).ask(ctx, request.Request, func(line []byte) {
		_, _ = w.Write(line) // a page that has gone ends ctx
		_ = http.NewResponseController(w).Flush()
	})
	if err != nil {
		fail(err)
	}
}

var errReplaced = errors.New("a newer request, perhaps from another tab, has taken the place of this one")

// takeTurn cancels a tab's older request, and returns the tab's worker.
func (s *Server) takeTurn(name string, id int, cancel context.CancelCauseFunc) *worker {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := &tab{worker: &worker{command: s.command}}
	i := slices.IndexFunc(s.tabs, func(t *tab) bool { return t.name == name })
	if i >= 0 && id < s.tabs[i].latest { // it was overtaken on the way
		cancel(errReplaced)
		return s.tabs[i].worker
	}
	if i >= 0 || len(s.tabs) == maxTabs {
		i = max(i, 0)
		t, s.tabs = s.tabs[i], slices.Delete(slices.Clone(s.tabs), i, i+1)
		t.cancel(errReplaced)
	}
	t.name, t.latest, t.cancel = name, id, cancel
	s.tabs = append(s.tabs, t)
	return t.worker
}
