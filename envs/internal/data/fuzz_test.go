package data

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"example.com/triadlab.git/internal/input"
)

func soundOrRefused(t *testing.T, a *Array, err error) {
	if err != nil {
		if !input.IsError(err) {
			t.Fatalf("%v is not an input error", err)
		}
		return
	}
	count := 1
	for _, length := range a.Shape {
		count *= length
	}
	if count != len(a.Numbers) || a.Place(count-1).File != "f" {
		t.Fatalf("the shape %v has %d numbers", a, len(a.Numbers))
	}
}

func FuzzNPY(f *testing.F) {
	contents, err := os.ReadFile("../envtest/testdata/phi.npy")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(contents)
	f.Fuzz(func(t *testing.T, contents []byte) {
		a, err := ReadNPY("f", contents)
		soundOrRefused(t, a, err)
	})
}

func FuzzMatrix(f *testing.F) {
	f.Add([]byte("title\nstate;x;y\na;1,5;2\nb;3;4%\n"))
	f.Add([]byte("0,1\n1,2\n3,4\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		a, err := ReadMatrix("f", text, 2)
		soundOrRefused(t, a, err)
	})
}

// The quick way to read a JSON array must agree with the general one.
func FuzzScanArray(f *testing.F) {
	for _, text := range []string{"[[1, 2.5],\n[-3e2, true]]", "[[1], [2, 3]]", "[[1], 2]", "[1, [2]]", "[[], [1]]", `["1"]`} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if !json.Valid(text) {
			return
		}
		read := func(bulky bool) (*Array, error) {
			v, err := ReadJSON("f", slices.Concat([]byte(`{"x":`), text, []byte("}")), func(string) (bool, bool) { return true, bulky })
			if err != nil || len(v.Data.(*input.Table).Values) == 0 {
				return nil, input.Errorf("nothing")
			}
			return ArrayOf(v.Data.(*input.Table).Values[0])
		}
		quick, err := read(true)
		soundOrRefused(t, quick, err)
		general, generalErr := read(false)
		if (err == nil) != (generalErr == nil) || err == nil && (!quick.Has(general.Shape...) || !slices.Equal(quick.Numbers, general.Numbers)) {
			t.Fatalf("%v, %v; but in general %v, %v", quick, err, general, generalErr)
		}
	})
}
