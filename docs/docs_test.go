// Package docs_test keeps the manual true.
package docs_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/triadlab.git/cmd/cli"
)

var update = flag.Bool("update", false, "rewrite the output that the pages show")

// A session is a console block: a command, perhaps cut by head or tail, and its output.
var session = regexp.MustCompile("(?s)```console\n(\\$ triad((?:\\\\\n|[^\\\\\n])*?)(?: \\| (head|tail) -(\\d+))?\n)(.*?)```")

var word = regexp.MustCompile(`"[^"]*"|[^\s\\]+`)

func pages(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob("*.md")
	if err != nil {
		t.Fatal(err)
	}
	return append(paths, "../README.md")
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestPagesShowWhatTheirCommandsPrint(t *testing.T) {
	commands := 0
	for _, path := range pages(t) {
		page := read(t, path)
		fresh := session.ReplaceAllStringFunc(page, func(block string) string {
			parts := session.FindStringSubmatch(block)
			got := output(t, parts[2], parts[3], parts[4])
			if commands++; got != parts[5] && !*update {
				t.Errorf("%s: %sprints\n%s\nbut the page shows\n%s", path, parts[1], got, parts[5])
			}
			return "```console\n" + parts[1] + got + "```"
		})
		if *update && fresh != page {
			if err := os.WriteFile(path, []byte(fresh), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	if commands == 0 {
		t.Error("no page shows a command")
	}
}

func output(t *testing.T, arguments, cut, count string) string {
	t.Helper()
	args := word.FindAllString(arguments, -1)
	for i := range args {
		args[i] = strings.Trim(args[i], `"`)
	}
	var stdout, stderr strings.Builder
	if status := cli.Run(t.Context(), args, &stdout, &stderr); status != 0 {
		t.Errorf("triad%s: exit status %d\n%s", arguments, status, &stderr)
	}
	lines := slices.Collect(strings.Lines(stdout.String()))
	n, _ := strconv.Atoi(count)
	switch n = min(n, len(lines)); cut {
	case "head":
		lines = lines[:n]
	case "tail":
		lines = lines[len(lines)-n:]
	}
	return strings.Join(lines, "")
}

func TestLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading, punctuation := regexp.MustCompile(`(?m)^#+ (.*)$`), regexp.MustCompile(`[^\w -]`)
	for _, path := range pages(t) {
		for _, parts := range link.FindAllStringSubmatch(read(t, path), -1) {
			target := path
			if parts[1] != "" {
				target = filepath.Join(filepath.Dir(path), parts[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
				continue
			}
			named := func(h []string) bool {
				return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == parts[2]
			}
			if parts[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(read(t, target), -1), named) {
				t.Errorf("%s: %s has no heading #%s", path, target, parts[2])
			}
		}
	}
}

func TestExtendingQuotesItsProgram(t *testing.T) {
	functions := regexp.MustCompile("(?s)```go\n(func .*?)```").FindAllStringSubmatch(read(t, "extending.md"), -1)
	if len(functions) == 0 {
		t.Error("the page quotes no function")
	}
	for _, function := range functions {
		if !strings.Contains(read(t, "mylab/main.go"), function[1]) {
			t.Errorf("mylab/main.go lacks\n%s", function[1])
		}
	}
}

func TestArchitectureNamesWhatItsFilesDeclare(t *testing.T) {
	pointers := regexp.MustCompile("`(?:\\w+\\.)?(\\w+)` in \\[.*?\\]\\((.*?)\\)").FindAllStringSubmatch(read(t, "architecture.md"), -1)
	if len(pointers) == 0 {
		t.Fatal("the page points to no code")
	}
	for _, p := range pointers {
		if !regexp.MustCompile(`(?m)^(func|const|type) (\(.*?\) )?` + p[1] + `\b`).MatchString(read(t, p[2])) {
			t.Errorf("%s does not declare %s", p[2], p[1])
		}
	}
}
