//go:build linux

package main

import (
	"fmt"
	"testing"
)

func TestVerifyRefusesWorkLeftUndone(t *testing.T) {
	w := workload{cells: 1, size: size{seeds: 5, steps: 100}}
	output := func(runs, diverged, steps int) string {
		return fmt.Sprintf(`{"results": [{"runs": %d, "diverged_runs": %d, "settings": {"steps": %d}}]}`, runs, diverged, steps)
	}
	if err := w.verify([]byte(output(5, 0, 100))); err != nil {
		t.Error(err)
	}
	for _, short := range []string{output(4, 0, 100), output(5, 1, 100), output(5, 0, 10), `{"results": []}`} {
		if w.verify([]byte(short)) == nil {
			t.Errorf("accepted %s", short)
		}
	}
}
