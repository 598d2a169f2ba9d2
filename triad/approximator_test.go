package triad_test

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"example.com/triadlab.git/triad/result"
)

func TestLayerNormCuresTheTwoStateNetwork(t *testing.T) {
	rows := run(t, fullTriad, settings{
		"env": "theta-2theta", "task": "control", "gamma": 0.99, "approximator": "mlp", "hidden": 32,
		"normalization": []string{"none", "layer"}, "alpha": 0.001, "steps": 20_000, "seeds": 4,
	})
	if plain := rows[0]; plain.Cause != result.Structure || plain.Theory.Verdict != result.Unstable {
		t.Errorf("without: the cause is %s, and the prediction %s", plain.Cause, plain.Theory.Verdict)
	}
	if layer := rows[1]; layer.Verdict != result.Bounded || layer.Theory.Verdict != result.Stable {
		t.Errorf("with: the verdict is %s, and the prediction %s", layer.Verdict, layer.Theory.Verdict)
	}
}

// One ReLU with the weights (3, −1, k, 0.5) gives 2k + 0.5 and 5k + 0.5 on θ → 2θ, whose values are 0.
func TestANetworkStartsFromGivenWeights(t *testing.T) {
	path, ids := filepath.Join(t.TempDir(), "w.csv"), map[string]bool{}
	for _, c := range []struct {
		given any
		file  string
		k     float64
	}{{[]float64{3, -1, 1, 0.5}, "", 1}, {path, "3\n-1\n1\n0.5\n", 1}, {path, "3,-1,2,0.5", 2}} {
		if err := os.WriteFile(path, []byte(c.file), 0o600); err != nil {
			t.Fatal(err)
		}
		r := runOne(t, fullTriad, settings{"env": "theta-2theta", "approximator": "mlp", "hidden": 1, "network_weights": c.given, "steps": 1})
		near(t, "first error", r.ValueError.Start, math.Hypot(2*c.k+0.5, 5*c.k+0.5)/math.Sqrt2, 1e-12)
		ids[r.ID] = true
	}
	if len(ids) != 3 {
		t.Errorf("other weights must give another id: %v", ids)
	}
}
