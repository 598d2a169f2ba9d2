package triad_test

import (
	"math"
	"strings"
	"testing"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/explain"
	"example.com/triadlab.git/triad/result"
)

func logFile(t *testing.T, rows string) string {
	return write(t, t.TempDir(), "log.csv", "state,action,reward,next_state,done\n"+rows)
}

// Example 6.4 of Sutton and Barto (2018): batch TD gives V(A) = V(B) = 3/4, and Monte Carlo V(A) = 0.
func TestYouAreThePredictor(t *testing.T) {
	m := fromText(t, `gamma = 1
		states = ["A", "B"]
		transitions = [{from = "A", action = "go", to = "B"}, {from = "B", action = "go", done = true, reward = 0.5}]`)
	log := logFile(t, "A,go,0,B,0\nB,go,0,B,1\n"+strings.Repeat("B,go,1,B,1\n", 6)+"B,go,0,B,1\n")
	given := settings{"dataset": log, "approximation": false, "off_policy": true, "updates": []string{"expected", "sampled"}, "alpha": 0.002, "seeds": 1}
	for _, r := range rowsOf(t, triad.Experiment{MDPs: []*envs.MDP{m}, Settings: given}) {
		want := []float64{0, 0.75}
		if r.Bootstrapping {
			want[0] = 0.75
		}
		if gap(plain(r.Weights), want) > 0.05 || gap(plain(r.Theory.FixedPoint), want) > 1e-9 {
			t.Errorf("%s: runs end at %v and theory at %v, want %v", label(r), r.Weights, r.Theory.FixedPoint, want)
		}
	}
}

// With features 1 and 2 and γ = 0.8, a step right from the first state adds 1 − 2γ = −0.6 to M, and one from the
// second 4 (1 − γ) = 0.8. Online they are equally common. Three to one, M = (−1.8 + 0.8) / 4.
func TestASkewedLogMakesAStableProblemUnstable(t *testing.T) {
	log := logFile(t, strings.Repeat("one,right,0,two,0\n", 3)+"two,right,0,two,0\n")
	rows := run(t, fullTriad, settings{"env": "theta-2theta", "gamma": 0.8, "dataset": []any{0, log}, "seeds": 3, "steps": 20_000})
	if online, offline := rows[0], rows[1]; online.Verdict != result.Bounded || offline.Verdict != result.Diverges || offline.Cause != result.Structure {
		t.Errorf("online %s, offline %s (%s)", online.Verdict, offline.Verdict, offline.Cause)
	}
	near(t, "M", rows[1].Theory.MinEigenvalue, -0.25, 1e-12)
	near(t, "coverage", rows[1].Coverage.Mean, 0.5, 0)
}

// Expected updates follow each dataset's mean update exactly, so given time they diverge just where it does.
func TestTheoryCountsTheDatasetsThatDiverge(t *testing.T) {
	r := runOne(t, fullTriad, settings{"env": "theta-2theta", "gamma": 0.8, "dataset": 20, "updates": "expected", "alpha": 0.5, "steps": 5000, "seeds": 60})
	if r.Theory.FlowRuns != 60 || r.DivergedRuns != r.Theory.RunawayRuns || r.DivergedRuns < 5 || r.DivergedRuns > 40 {
		t.Errorf("%d runs diverge, and %d of %d mean updates", r.DivergedRuns, r.Theory.RunawayRuns, r.Theory.FlowRuns)
	}
}

// The edge is where M changes sign, so on the dataset that is explained, and unstable, it lies below γ.
func TestExplainKeepsToOneDataset(t *testing.T) {
	x, err := explain.Explain(t.Context(), triad.Experiment{Settings: settings{"env": "theta-2theta", "gamma": 0.8, "dataset": 10}})
	if err != nil {
		t.Fatal(err)
	}
	if edge := x.Thresholds["gamma"]; x.Theory.Verdict != result.Unstable || len(edge) != 1 || edge[0] > 0.8 {
		t.Errorf("%s, with the edge at %v", x.Theory.Verdict, edge)
	}
}

// A small dataset lacks some of the target's actions. The runs and the matrix must treat that alike.
func TestEveryMethodRestsWhereTheCountsSay(t *testing.T) {
	given := merged(fullTriad, settings{"env": "random", "gamma": 0.5, "dataset": 12, "seeds": 1, "alpha": 0.2, "steps": 30_000, "updates": "expected"})
	for _, more := range []settings{
		{"method": []string{"td", "residual-gradient", "gtd2", "tdc", "tdrc", "lstd", "fitted-vi"}},
		{"target_period": 20}, {"polyak": 0.1}, {"task": "control", "approximation": false},
	} {
		for _, r := range run(t, given, more) {
			if r.Coverage.Mean == 1 || r.Theory.FixedPoint == nil || gap(plain(r.Weights), plain(r.Theory.FixedPoint)) > 1e-3 {
				t.Errorf("%s, %v: the run ends at %v, and theory at %v", r.Rule, more, r.Weights, r.Theory.FixedPoint)
			}
		}
	}
}

// The log lacks q in a, which so counts half. With d = (1/3, 2/3), C = 1/6 + 8/3, and at γ = 1/2,
// A = 0 + 4/3. A fit then multiplies w by 1 − A/C = 9/17.
func TestAFitWeighsAStateByTheActionsThatTheDataHas(t *testing.T) {
	m := fromText(t, `gamma = 0.5
		target = "uniform"
		states = [{name = "a", features = [1]}, {name = "b", features = [2]}]
		transitions = [{from = "*", action = "p", to = "b"}, {from = "*", action = "q", to = "b"}]`)
	given := merged(fullTriad, settings{"method": "fitted-vi", "updates": "expected", "steps": 1, "dataset": logFile(t, "a,p,0,b,0\nb,p,0,b,0\nb,q,0,b,0\n")})
	r := rowsOf(t, triad.Experiment{MDPs: []*envs.MDP{m}, Settings: given})[0]
	near(t, "the run", r.Weights[0], 9.0/17, 1e-12)
	near(t, "theory", 1-r.Theory.MinEigenvalue, 9.0/17, 1e-12)
}

// The log never stays, so a table keeps its initial value there, 5, and the max bootstraps from it:
// q(go) = 1 + 0.5 × 5.
func TestAnUntakenActionKeepsItsValue(t *testing.T) {
	m := fromText(t, `gamma = 0.5
		states = [{name = "a", features = [1]}]
		initial_weights = [5]
		transitions = [{from = "a", action = "go", to = "a", reward = 1}, {from = "a", action = "stay", to = "a"}]`)
	given := merged(fullTriad, settings{"task": "control", "approximation": false, "dataset": logFile(t, "a,go,1,a,0\n"), "seeds": 1, "steps": 5000})
	r := rowsOf(t, triad.Experiment{MDPs: []*envs.MDP{m}, Settings: given})[0]
	near(t, "untaken", r.UntakenValue.Median, 5, 0)
	near(t, "taken", r.Weights[0], 3.5, 1e-9)
	if all := runOne(t, fullTriad, settings{"env": "stay-or-go", "dataset": 1000, "steps": 10}); !math.IsNaN(float64(all.UntakenValue.Median)) {
		t.Errorf("with every action taken, an untaken one has the value %v", all.UntakenValue.Median)
	}
}

func TestALogIsPartOfItsCellsID(t *testing.T) {
	dir := t.TempDir()
	var ids []string
	for _, reward := range []string{"0", "1"} {
		log := write(t, dir, "log.csv", "state,action,reward,next_state\none,right,"+reward+",two\n")
		ids = append(ids, runOne(t, fullTriad, settings{"env": "theta-2theta", "dataset": log, "steps": 10}).ID)
	}
	if ids[0] == ids[1] {
		t.Error("an edited log would be answered from the store")
	}
}

func TestABadLogGetsItsLineAndCause(t *testing.T) {
	for rows, want := range map[string]string{
		"one,right,0,two,0\nthree,right,0,two,0\n": "log.csv:3", "one,right,much,two,0\n": "much", "": "log.csv",
	} {
		_, err := triad.NewPlan(triad.Experiment{Settings: settings{"env": "theta-2theta", "dataset": logFile(t, rows)}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", rows, err)
		}
	}
}
