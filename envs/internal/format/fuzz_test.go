package format_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/triadlab.git/envs/internal/envtest"
	"example.com/triadlab.git/envs/internal/format"
	"example.com/triadlab.git/internal/input"
)

// readsOrRefuses checks that a text is either an input error, or a sound MDP that prints and reads back.
func readsOrRefuses(t envtest.Failer, path string, text []byte) {
	m, err := envtest.Parse(path, text)
	if err != nil {
		if !input.IsError(err) {
			t.Fatalf("%v is not an input error", err)
		}
		return
	}
	if len(m.Pairs) > 200 || m.Features.NonZeros() > 2000 {
		return // too slow to be worth the fuzzer's time
	}
	envtest.WellFormed(t, m)
	again, err := envtest.Parse("printed.toml", m.TOML())
	if err != nil {
		t.Fatalf("%v in\n%s", err, m.TOML())
	}
	envtest.Same(t, again, m)
	if _, err := m.Optimal(0); err != nil && !input.IsError(err) {
		t.Fatalf("%v is not an input error", err)
	}
}

func sampleFiles() []string {
	return []string{plainFile, lakeFile, cliffFile, matrixFile, string(envtest.Builtin("gordon", nil).TOML()), `states = 4
actions = 2
shape = [2, 2]
start = [0, 1]
features = { kind = "tiles", size = 1 }
transitions = [{ from = "*", action = "*", to = { 1 = 0.5, 2 = "1/2" }, gamma = 1 }]`}
}

// Changes to bytes mostly break the syntax. These keep it, and change what the keys hold.
func TestAnyValueUnderAnyKeyReadsOrIsRefused(t *testing.T) {
	const oddValues = `values = [0, 1, 2, -1, 0.5, 1e-320, 1e308, nan, true, "", " ", "*", "one", "left", "r0c0", "uniform", "optimal",
"tiles", "S.", [], [0], [1, 0], [0.5, 0.5], ["*"], ["one", "one"], [[]], [[1], [2]], [{}], {}, { one = 1 }, { left = 1 }, { 0 = 1 },
{ kind = "polynomial" }, { left = [1], right = {} }, [{ name = "one", terminal = true }, "two"], { from = "*", done = true }]`
	keys := slices.Concat(format.FileKeys, format.StateKeys, format.TransitionKeys)
	keys = slices.DeleteFunc(keys, func(key string) bool { return key == "gymnasium" }) // it would open files
	samples := sampleFiles()
	rapid.Check(t, func(t *rapid.T) {
		odd := envtest.Must(input.ParseTOML("", []byte(oddValues))).Data.(*input.Table).Values[0].List()
		root := envtest.Must(input.ParseTOML("", []byte(rapid.SampledFrom(samples).Draw(t, "file")))).Data.(*input.Table)
		tables := []*input.Table{root, root}
		for k := 1; k < len(tables); k++ {
			for _, v := range tables[k].Values {
				for _, item := range v.List() {
					if table, ok := item.Data.(*input.Table); ok {
						tables = append(tables, table)
					}
				}
			}
		}
		for range rapid.IntRange(1, 3).Draw(t, "edits") {
			table := tables[rapid.IntRange(0, len(tables)-1).Draw(t, "table")]
			key := rapid.SampledFrom(slices.Concat(table.Keys, keys)).Draw(t, "key")
			if k := slices.Index(table.Keys, key); k >= 0 {
				table.Keys, table.Values = slices.Delete(table.Keys, k, k+1), slices.Delete(table.Values, k, k+1)
			}
			if k := rapid.IntRange(-1, len(odd)-1).Draw(t, "value"); k >= 0 {
				table.Keys, table.Values = append(table.Keys, key), append(table.Values, odd[k])
			}
		}
		text := ""
		for k, key := range root.Keys {
			text += input.Key(key) + " = " + root.Values[k].TOML() + "\n"
		}
		t.Log(text)
		readsOrRefuses(t, "env.toml", []byte(text))
	})
}

func FuzzFile(f *testing.F) {
	for _, text := range sampleFiles() {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) { readsOrRefuses(t, "env.toml", text) })
}

func FuzzGymnasium(f *testing.F) {
	f.Add([]byte(smallTable))
	f.Add([]byte("[[[[1, 0, 1, false]], [[0.5, 0, 0, 1], [0.5, 0, 2, 0]]]]"))
	f.Fuzz(func(t *testing.T, text []byte) { readsOrRefuses(t, "p.json", text) })
}

func fuzzExamples(f *testing.F, path string, names ...string) {
	for _, name := range names {
		f.Add(envtest.Must(os.ReadFile(envtest.ExamplePath(name))))
	}
	f.Add(written(envtest.Builtin("gordon", nil), filepath.Ext(path)[1:]))
	f.Fuzz(func(t *testing.T, contents []byte) { readsOrRefuses(t, path, contents) })
}

func FuzzSheet(f *testing.F) { fuzzExamples(f, "env.csv", "rows.csv", "logged.csv") }
func FuzzJSON(f *testing.F)  { fuzzExamples(f, "env.json", "arrays.json") }
func FuzzNPZ(f *testing.F)   { fuzzExamples(f, "env.npz", "arrays.npz", "types.npz") }
