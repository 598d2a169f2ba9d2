package input

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

const document = `a = 1_000
b.c = [1.5, "two",
  { d = true }]
"odd key" = 'C:\x'
[e.f]
g = 0x10
[[h]]
i = -1e-3
[[h]]
[h.j]
k = "\u00e9\n"
`

// widen turns go-toml's integers into the floats that Plain gives.
func widen(x any) any {
	switch x := x.(type) {
	case int64:
		return float64(x)
	case []any:
		for i := range x {
			x[i] = widen(x[i])
		}
	case map[string]any:
		for key := range x {
			x[key] = widen(x[key])
		}
	}
	return x
}

func TestParseTOMLAgreesWithGoTOML(t *testing.T) {
	var want map[string]any
	if err := toml.Unmarshal([]byte(document), &want); err != nil {
		t.Fatal(err)
	}
	text, _ := Decode("f", []byte("\uFEFF"+strings.ReplaceAll(document, "\n", "\r\n")))
	v, err := ParseTOML("f", text)
	if err != nil || !reflect.DeepEqual(v.Plain(), widen(want)) {
		t.Fatalf("got %v, %v, want %v", v, err, want)
	}
	list := v.Data.(*Table).Values[1].Data.(*Table).Values[0].List()
	if list[1].Line != 2 || list[2].Line != 3 {
		t.Errorf("items are on lines %d and %d", list[1].Line, list[2].Line)
	}
}

func FuzzParseTOML(f *testing.F) {
	f.Add([]byte(document))
	f.Fuzz(func(t *testing.T, text []byte) {
		v, err := ParseTOML("f", text)
		if err != nil {
			if !IsError(err) {
				t.Fatal(err)
			}
			return
		}
		again, err := ParseTOML("f", []byte("x = "+v.TOML()))
		if err != nil && strings.Contains(err.Error(), "nested") {
			return // the extra key passed the limit
		}
		if err != nil || again.Data.(*Table).Values[0].TOML() != v.TOML() {
			t.Fatalf("%s reads back as %v, %v", v.TOML(), again, err)
		}
	})
}

func TestSyntaxErrorsGiveTheWayOut(t *testing.T) {
	for line, want := range map[string]string{
		"p = 1/3":         `put a fraction in quotes`,
		"p = .5":          "write a digit before the point",
		"p = 0,5":         "write decimals with a point",
		"p = −1":          "write the minus sign as -",
		"p = True":        "in lower case",
		"p = “x”":         "use straight quotes",
		"p = left":        "put text in quotes",
		"p = false_start": "put text in quotes",
		"p = tiles":       "put text in quotes",
		"p = 1\rq = 2":    "LF or CRLF line ends",
		"```toml":         "remove the Markdown fence",
		"p = 90%":         "write 90% as 0.9",
		"p = (1, 2)":      "in square brackets",
		"p = [1 2]":       "put a comma between",
		"γ = 0.9":         "U+03B3 'γ': spell a Greek letter out",
		"p = \u00a01":     "U+00A0 at start of value: replace the no-break space",
		"p: 1":            "write key = value",
		"// p":            "begin a comment with #",
		`p = "C:\data"`:   "write a path with /",
		"p = \"caf\xe9\"": "save the file as UTF-8",
		"p = 1e999":       "expected a finite number",
		"a = 2":           `"a" is already set on line 1`,
		"p = " + strings.Repeat("[", 40) + strings.Repeat("]", 40): "nested more than 32 deep",
		"p = [left, right]": "put text in quotes",
	} {
		_, err := ParseTOML("f", []byte("a = 1\n"+line))
		if !IsError(err) || !strings.HasPrefix(err.Error(), "f:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", line, err, want)
		}
	}
}

func TestNumbersAsTyped(t *testing.T) {
	for typed, want := range map[any]float64{3: 3, 0.5: 0.5, "1e-2": 0.01, " 1 / 4 ": 0.25} {
		if got, err := Of(typed).Number(); err != nil || got != want {
			t.Errorf("%v is %v, %v", typed, got, err)
		}
	}
	for _, typed := range []any{"1/0", "nan", "half", true, []int{1}} {
		if got, err := Of(typed).Number(); !IsError(err) {
			t.Errorf("%v is %v", typed, got)
		}
	}
	if n, err := Of(1e5).Int(); n != 100_000 || err != nil {
		t.Errorf("1e5 is %v, %v", n, err)
	}
	if _, err := Of(1.5).Int(); fmt.Sprint(Named("steps", err)) != "steps = 1.5: expected a whole number" {
		t.Error(err)
	}
}

func TestMatchIgnoresSpellingOnlyWhereUnambiguous(t *testing.T) {
	known := []string{"behavior", "off_policy", "Ab", "aB"}
	for typed, want := range map[string]string{"Behaviour": "behavior", "off-policy": "off_policy", "aB": "aB", "ab": "", "other": ""} {
		if got, _ := Match(typed, known); got != want {
			t.Errorf("%q matches %q, want %q", typed, got, want)
		}
	}
	if got := Nearest("prob", []string{"from", "probability"}); got != "probability" {
		t.Errorf("the nearest to prob is %q", got)
	}
}

func TestUnknownOffersOnlyANameThatIsAlike(t *testing.T) {
	known := []string{"from", "to", "probability"}
	for typed, want := range map[string]string{
		"form": `the nearest is "from"`, "t": `the nearest is "to"`, "prob": `the nearest is "probability"`,
		"next": "the choices are from, to, probability", "p": "the choices are from, to, probability",
	} {
		if err := (Place{}).Unknown("key", typed, known); !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%v, want %s", err, want)
		}
	}
	if err := (Place{}).Unknown("state", "next", slices.Repeat(known, 100)); !strings.Contains(err.Error(), "the nearest is") {
		t.Errorf("too long a list: %v", err)
	}
}

func TestFaultsAreSortedCappedAndPrintable(t *testing.T) {
	var faults Faults
	for line := 100; line > 0; line-- {
		faults.Add(Place{"f", line}.Errorf("\x1b[2J"))
		faults.Add(Place{"f", line}.Errorf("\x1b[2J"))
	}
	lines := strings.Split(faults.Err().Error(), "\n")
	if len(lines) != MaxFaults+1 || lines[0] != `f:61: \x1b[2J` || lines[MaxFaults] != "stopped after 40 errors" {
		t.Errorf("got %q", lines)
	}
}

func TestReadFileRefusesALargeFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(path, MaxFileSize+1<<20); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadFile(path); !IsError(err) || !strings.Contains(err.Error(), "is 65.0 MB, above the limit of 64 MB") {
		t.Error(err)
	}
}
