package train

import (
	"slices"
	"testing"

	"example.com/triadlab.git/triad/result"
)

func TestEveryMeasureIsBothTakenAndDeclared(t *testing.T) {
	var taken, declared []string
	for _, m := range measures {
		taken = append(taken, m.name)
	}
	for _, m := range result.Measures {
		declared = append(declared, m.Name)
	}
	if !slices.Equal(slices.Sorted(slices.Values(taken)), slices.Sorted(slices.Values(declared))) {
		t.Errorf("package train takes %v, and a Row has %v", taken, declared)
	}
}
