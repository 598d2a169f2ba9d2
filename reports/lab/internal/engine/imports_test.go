package engine

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// Package input is the engine's only way to a file, and input.Confine closes it. This holds
// whatever is added to the packages that the engine uses.
func TestOnlyInputReachesTheSystem(t *testing.T) {
	const module = "example.com/triadlab.git/"
	listed, err := exec.Command("go", "list", "-deps", "-f", `{{range .GoFiles}}{{$.ImportPath}} {{$.Dir}}/{{.}}{{"\n"}}{{end}}`, ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	reaches := regexp.MustCompile(`\bos\.[A-Z]\w*|"(net|net/http|os/exec|syscall|io/ioutil|plugin)"|filepath\.(Glob|Walk|EvalSymlinks)|\bnp[yz]\w*\.(Open|Create)\(|zip\.OpenReader|\.(ParseFiles|ParseDir|Save\w*File|OutputFileAndClose)\(`)
	checked := 0
	for line := range strings.Lines(string(listed)) {
		pkg, path, _ := strings.Cut(strings.TrimSpace(line), " ")
		if !strings.HasPrefix(pkg, module) || pkg == module+"internal/input" {
			continue
		}
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		checked++
		for _, use := range reaches.FindAllString(string(source), -1) {
			if use != "os.Getenv" {
				t.Errorf("%s uses %s: read files through package input", path, use)
			}
		}
	}
	if checked == 0 {
		t.Error("no file was checked")
	}
}
