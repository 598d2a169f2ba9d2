package format_test

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/internal/catalog"
	"example.com/triadlab.git/envs/internal/envtest"
	"example.com/triadlab.git/envs/internal/format"
)

func TestTheManualsExamplesRunAndItsTablesAreComplete(t *testing.T) {
	manual := strings.ReplaceAll(string(envtest.Must(os.ReadFile("../../../docs/environments.md"))), "\r\n", "\n")
	lake := string(envtest.AsTable(envtest.Builtin("random", catalog.Args{"states": 16, "actions": 4})))
	rows := regexp.MustCompile("(?s)```csv\n(.*?)```").FindStringSubmatch(manual)[1]
	examples := regexp.MustCompile("(?s)```toml\n(.*?)```").FindAllStringSubmatch(manual, -1)
	if len(examples) == 0 {
		t.Fatal("no examples")
	}
	for _, example := range examples {
		m := envtest.Must(envs.Open("env.toml", envtest.Folder(t, "env.toml", example[1], "lake.json", lake, "rows.csv", rows, "phi.csv", "1\n2\n"), nil))
		envtest.WellFormed(t, m)
		envtest.Values(m)
	}
	for _, key := range slices.Concat(format.FileKeys, format.StateKeys, format.TransitionKeys, slices.Sorted(maps.Keys(build.GeneratorOptions))) {
		if !regexp.MustCompile("(?m)`\\[?" + key + "\\]?`|^" + key + " =").MatchString(manual) {
			t.Errorf("the manual does not mention %s", key)
		}
	}
}
