package mdp_test

import (
	"math"
	"slices"
	"testing"

	"example.com/triadlab.git/envs/mdp"
)

// ringWithExits has states 0 to n−1, in each of which "on" moves right or ends with chances 0.7 and
// 0.3, "stay" stays, and the last state's "on" leads back to 0. Outcome 3s is the move, 3s+1 the
// ending and 3s+2 the stay. Episodes start in state s with a chance proportional to s+1.
func ringWithExits(n int) *mdp.MDP {
	m := &mdp.MDP{States: make([]string, n), First: []int{0}}
	for s := range n {
		m.Pairs = append(m.Pairs,
			mdp.Pair{State: s, Outcomes: []mdp.Outcome{{Probability: 0.7, Next: (s + 1) % n}, {Probability: 0.3, Done: true}}},
			mdp.Pair{State: s, Action: 1, Outcomes: []mdp.Outcome{{Probability: 1, Next: s}}})
		m.First, m.Behavior = append(m.First, 2*s+2), append(m.Behavior, 0.6, 0.4)
		m.Start = append(m.Start, float64(2*(s+1))/float64(n*(n+1)))
	}
	return m
}

// Under ringWithExits's behavior the outcomes of a state have chances 0.6 × 0.7, 0.6 × 0.3 and 0.4.
var ringChances = []float64{0.42, 0.18, 0.4}

func sampledOutcomes(s *mdp.Sampler, m *mdp.MDP, seed int64, steps int) (outcomes []int) {
	walkers, keep := []mdp.Walker{s.Walker(mdp.NewRand(seed, 0))}, slices.Repeat([]uint8{1}, 3*len(m.States))
	for _, e := range s.Fill(make([]mdp.Event, steps), walkers, steps, keep) {
		outcomes = append(outcomes, int(e.Outcome))
	}
	return outcomes
}

// wantShares allows each count five standard deviations of its binomial distribution.
func wantShares(t *testing.T, what string, counts []int, chances []float64) {
	t.Helper()
	total := 0.0
	for _, n := range counts {
		total += float64(n)
	}
	for i, p := range chances {
		if total < 1000 || math.Abs(float64(counts[i])-total*p) > 5*math.Sqrt(total*p*(1-p)) {
			t.Errorf("%s: case %d came %d times in %v, want a share of %v", what, i, counts[i], total, p)
		}
	}
}

// With 3 states restarts are multiplied into the endings, and with 100 they take a second draw.
func TestTrajectoriesFollowTheDynamics(t *testing.T) {
	for _, n := range []int{3, 100} {
		m := ringWithExits(n)
		path := sampledOutcomes(m.Trajectories(m.Behavior), m, 1, 1<<16)
		kinds, starts := make([]int, 3), make([]int, n)
		for i, outcome := range path[:len(path)-1] {
			state, kind, next := outcome/3, outcome%3, path[i+1]/3
			kinds[kind]++
			if kind == 1 {
				starts[next]++
			} else if want := (state + 1 - kind/2) % n; next != want {
				t.Fatalf("%d states: outcome %d led to state %d, want %d", n, outcome, next, want)
			}
		}
		wantShares(t, "outcomes", kinds, ringChances)
		wantShares(t, "starts", starts, m.Start)
	}
}

func TestIndependentDrawsStatesAfresh(t *testing.T) {
	m, states := ringWithExits(3), []float64{0.9, 0, 0.1}
	counts, chances := make([]int, 9), make([]float64, 9)
	for _, outcome := range sampledOutcomes(m.Independent(states, m.Behavior), m, 1, 1<<16) {
		counts[outcome]++
	}
	for outcome := range chances {
		chances[outcome] = states[outcome/3] * ringChances[outcome%3]
	}
	wantShares(t, "outcomes", counts, chances)
}

func TestDynamicsDrawsFromTheGivenPair(t *testing.T) {
	m, random := ringWithExits(3), mdp.NewRand(1, 0)
	s, outcomes, starts := m.Dynamics(m.Start), make([]int, 9), make([]int, 3)
	for range 10_000 {
		outcomes[s.Draw(2, &random)]++
		starts[s.Begin(&random)]++
	}
	wantShares(t, "outcomes", outcomes, []float64{0, 0, 0, 0.7, 0.3, 0, 0, 0, 0})
	wantShares(t, "starts", starts, m.Start)
}

func TestAWalkerIgnoresItsCompanyAndWhatIsKept(t *testing.T) {
	const steps, stretch = 60, 20
	m := ringWithExits(100)
	s, keep := m.Trajectories(m.Behavior), slices.Repeat([]uint8{1, 1, 0}, 100)
	walkers, paths := make([]mdp.Walker, 5), make([][]int, 5)
	for i := range walkers {
		walkers[i], paths[i] = s.Walker(mdp.NewRand(int64(i), 0)), slices.Repeat([]int{-1}, steps)
	}
	for done := 0; done < steps; done += stretch {
		for _, e := range s.Fill(make([]mdp.Event, 5*stretch), walkers, stretch, keep) {
			paths[e.Walker][done+int(e.Step)] = int(e.Outcome)
		}
	}
	for i, got := range paths {
		want := sampledOutcomes(s, m, int64(i), steps)
		for step, outcome := range want {
			if keep[outcome] == 0 {
				want[step] = -1
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("walker %d: %v in company, and %v alone", i, got, want)
		}
	}
}
