package lab_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"example.com/triadlab.git/cmd/cli"
	"example.com/triadlab.git/reports/lab"
	"example.com/triadlab.git/reports/lab/internal/engine"
	"example.com/triadlab.git/triad/learn"
)

// Under this variable the test binary is the triad command, with some rules that misbehave.
const asTriad = "TRIAD_LAB_TEST_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asTriad) == "" {
		os.Setenv(asTriad, "1")
		status := m.Run()
		os.RemoveAll(builtSite)
		os.Exit(status)
	}
	for name, accident := range map[string]func(){
		"test-opens": func() { _, err := os.ReadFile("server_test.go"); panic(fmt.Sprint("opened: ", err)) },
		"test-hangs": func() { select {} },
		"test-exits": func() { os.Exit(1) },
		"test-hoards": func() {
			hoard := make([]byte, 2*engine.MaxMemory) // never touched
			<-make(chan int)
			runtime.KeepAlive(hoard)
		},
	} {
		learn.Register(learn.Method{Name: name, New: func(*learn.Setup) learn.Rule { accident(); return nil }})
	}
	cli.Main()
}

// triad runs a command line in a folder, and returns its output.
func triad(t testing.TB, dir string, args ...string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self, args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%w: %s", err, &stderr)
	}
	return string(out), err
}

// serve starts triad lab, and returns the address that it prints first.
func serve(t testing.TB, args ...string) (url string, stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	out, in := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		cli.Run(ctx, append([]string{"lab", "--port", "0", "--no-open"}, args...), in, os.Stderr)
		in.Close()
	}()
	stop = func() { cancel(); <-done }
	t.Cleanup(stop)
	first, _ := bufio.NewReader(out).ReadString('\n')
	go io.Copy(io.Discard, out) //nolint:errcheck // it ends with the server
	if !strings.HasPrefix(first, "http://127.0.0.1:") || !strings.HasSuffix(first, "/\n") {
		t.Fatalf("the first line is %q", first)
	}
	return strings.TrimSpace(first), stop
}

func post(t *testing.T, url, body string, header ...string) *http.Response {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, url+"ask", strings.NewReader(body))
	if header != nil && header[0] == "Host" {
		request.Host = header[1]
	} else if header != nil {
		request.Header.Set(header[0], header[1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { response.Body.Close() })
	return response
}

func text(response *http.Response) string {
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func request(id int, link string) string {
	body, _ := json.Marshal(map[string]any{"id": id, "tab": "one", "want": engine.Page, "link": link + "&env=theta-2theta&seeds=1&steps=50"})
	return string(body)
}

func TestServerAnswersOnlyItsOwnPage(t *testing.T) {
	url, _ := serve(t)
	port := strings.Trim(url[strings.LastIndex(url, ":"):], ":/")
	for _, c := range []struct {
		header, value string
		want          int
	}{
		{"Origin", strings.TrimSuffix(url, "/"), 200},
		{"Host", "localhost:" + port, 200},
		{"Host", "example.com:" + port, 403},
		{"Host", "127.0.0.1.example.com:" + port, 403},
		{"Origin", "http://example.com", 403},
		{"Origin", "http://127.0.0.1:1", 403},
		{"Origin", "null", 403},
	} {
		if got := post(t, url, "{}", c.header, c.value).StatusCode; got != c.want {
			t.Errorf("%s: %s gets status %d, want %d", c.header, c.value, got, c.want)
		}
	}
	if r := post(t, url, request(1, strings.Repeat("x", 3*engine.MaxLink))); r.StatusCode != 413 || !strings.Contains(text(r), "limit of 200 kB") {
		t.Errorf("a long request gets status %d", r.StatusCode)
	}
	if r := post(t, url, "{"); r.StatusCode != 400 {
		t.Errorf("a broken request gets status %d", r.StatusCode)
	}
	if _, err := triad(t, ".", "lab", "--no-open", "--port", port); err == nil || !strings.Contains(err.Error(), "status 2: port "+port+" is busy") {
		t.Errorf("a busy port gives %v", err)
	}
}

func TestServerOutlivesItsEngine(t *testing.T) {
	url, _ := serve(t)
	check := func(r *http.Response, want string) {
		t.Helper()
		if got := text(r); !strings.Contains(got, want) {
			t.Errorf("want %q, got an answer that ends %q", want, got[max(0, len(got)-300):])
		}
	}
	check(post(t, url, request(1, "method=test-exits")), "stopped unexpectedly")
	check(post(t, url, request(2, "method=test-hoards")), "limit of 1 GB")
	if runtime.GOOS != "windows" { // even code that goes round package input
		check(post(t, url, request(3, "method=test-opens")), "too many open files")
	}
	hung := post(t, url, request(4, "method=test-hangs"))
	check(post(t, url, request(6, "")), "unstable above 0.833")
	check(hung, "a newer request")
	check(post(t, url, request(5, "")), "a newer request")
}

func TestOpensOnTheUsersFiles(t *testing.T) {
	dir := t.TempDir()
	for name, contents := range map[string]string{
		"phi.csv":  "1\n3\n",
		"env.toml": "gamma = 0.9\nstates = [\"a\", \"b\"]\nfeatures = \"phi.csv\"\ntransitions = [{ from = \"*\", to = \"b\" }]\n",
		"mine.toml": "[[experiment]]\nenv = \"env.toml\"\nalpha = [0.25, 0.5]\nmethod = \"mine\"\nmine.k = 3\n" +
			"[[method]]\nname = \"mine\"\nsettings = { k = 2 }\nupdate = \"w += k*alpha*delta*x\"\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(contents), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	url, _ := serve(t, filepath.Join(dir, "mine.toml"))
	b := openBrowser(t)
	b.open(url)
	b.expect(`value("alpha") + " " + value("my-rule.k") + " " + value("edit.features.1.0") + " " + value("rule")`, "0.25 3 3 w += k*alpha*delta*x")
}

func TestBuildKeepsOtherFiles(t *testing.T) {
	if _, err := lab.Build(t.Context(), ".", lab.Options{}); err == nil || !strings.Contains(err.Error(), "holds other files") {
		t.Errorf("got %v", err)
	}
	if _, err := triad(t, t.TempDir(), "lab", "--static", "site"); err == nil || !strings.Contains(err.Error(), "in a checkout") {
		t.Errorf("outside a checkout: %v", err)
	}
}
