package cell

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/setting"
)

// A TaskSpec holds the settings that decide what is learned, and from which data. A Task is made
// from these alone, so cells with equal TaskSpecs can share one.
type TaskSpec struct {
	Gamma              float64
	Control, OffPolicy bool
	EvaluateBehavior   bool
	Behavior           string
	Mix                float64
	Epsilon            float64 // at the last step

	DatasetSize int
	DatasetSeed int64
	Log         *setting.Log
}

// TaskSpecOf picks a cell's TaskSpec from its settings.
func TaskSpecOf(s *setting.Settings) TaskSpec {
	spec := TaskSpec{
		Gamma: s.Gamma, Control: s.Control, OffPolicy: s.OffPolicy, EvaluateBehavior: s.EvaluateBehavior,
		Behavior: s.Behavior, Mix: s.Mix, Epsilon: Decay(s.Epsilon, s.EpsilonDecay, s.Length()-1),
		DatasetSize: s.DatasetSize, Log: s.Log,
	}
	if s.DatasetSize > 0 {
		spec.DatasetSeed = s.Seed
	}
	return spec
}

// Decay returns the value of a step size or of ε after some steps.
func Decay(initial, rate float64, steps int) float64 { return initial / (1 + rate*float64(steps)) }

// A Task is what is to be learned in one MDP, with its exact answer. Its points are the states in
// prediction, and the state-action pairs in control. Cells share it, so it never changes.
type Task struct {
	TaskSpec
	MDP *envs.MDP // under the task's discount
	// Data is fixed in prediction. In control it is what the best policy would bring about.
	Data
	Truth   []float64      // the exact values, by point
	Optimum *envs.Solution // V* and Q*, in control

	// Explorer is the policy that is followed when the target is not.
	Explorer envs.Policy
	// Independent reports that each step's state is drawn afresh, from the MDP's weighting.
	Independent bool

	// Dataset, if not nil, is what the learner and its theory see in place of Data. Errors are still
	// weighted by Data. Where each seed draws its own, this is that of DatasetSeed: see Cell.ForRun.
	Dataset *Dataset
	sampler *envs.Sampler // draws the Dataset

	largestReward float64
	ownClasses    func() [][]int // of Data, in prediction
}

// Data describes the transitions that a learner sees.
type Data struct {
	Target, Acting envs.Policy // the policy that is learned, and the one that acts
	StateVisits    []float64   // d, by state
	Visits         []float64   // d, by point

	offline bool // it describes the Task's Dataset
}

// NewTask finds the data and the exact values. Its errors are faults in the input, such as an endless task under γ = 1.
func NewTask(m *envs.MDP, q TaskSpec) (*Task, error) { return NewTaskAfter(nil, m, q) }

// NewTaskAfter is NewTask, but takes over the solutions that an earlier Task of the same MDP shares
// with this one. The earlier Task may be nil.
func NewTaskAfter(earlier *Task, m *envs.MDP, q TaskSpec) (*Task, error) {
	t := &Task{TaskSpec: q, MDP: m.WithGamma(q.Gamma), Explorer: m.Behavior, largestReward: largestReward(m)}
	t.Independent = q.OffPolicy && m.Weighting != nil && q.Behavior != setting.EpsilonGreedy
	if q.Behavior != setting.OwnBehavior {
		t.Explorer = m.EpsilonGreedy(m.First[:len(m.States)], 1)
	}
	if earlier == nil || earlier.Control != q.Control {
		earlier = new(Task)
	}
	solve := t.solvePrediction
	if q.Control {
		solve = t.solveControl
	}
	if err := solve(earlier); err != nil || !q.Offline() {
		return t, err
	}
	if q.Log == nil {
		t.sampler = t.Sampler()
	}
	t.Dataset = t.newDataset()
	return t, nil
}

// Explore returns the chance that an action comes from Explorer, and not from the target or
// greedy policy, given the present ε.
func (t *Task) Explore(epsilon float64) float64 {
	share := 1.0
	if t.OffPolicy {
		share = t.Mix
	}
	if t.Behavior == setting.EpsilonGreedy || t.Control && !t.OffPolicy {
		return share * epsilon
	}
	if !t.OffPolicy && !t.EvaluateBehavior {
		return 0
	}
	return share
}

// TargetEpsilon returns the ε of the policy that control learns about: 0 off-policy.
func (t *Task) TargetEpsilon(epsilon float64) float64 {
	if t.OffPolicy {
		return 0
	}
	return epsilon
}

func (t *Task) solvePrediction(earlier *Task) error {
	m := t.MDP
	target, err := m.TargetPolicy()
	if err != nil {
		return err
	}
	t.Target, t.Acting = target, blend(target, t.Explorer, t.Explore(t.Epsilon))
	if t.EvaluateBehavior {
		t.Target = t.Acting
	}
	if err := m.CheckCoverage(t.Target, t.Acting); err != nil {
		return err
	}
	if t.Gamma == earlier.Gamma && slices.Equal(t.Target, earlier.Target) {
		t.Truth = earlier.Truth
	} else if t.Truth, _, err = m.Evaluate(t.Target); err != nil {
		return err
	}
	if !t.Independent && !earlier.Independent && slices.Equal(t.Acting, earlier.Acting) {
		t.StateVisits = earlier.StateVisits
	} else {
		t.StateVisits, err = t.stateVisits(t.Target, t.Acting)
	}
	t.Visits = t.StateVisits
	t.ownClasses = sync.OnceValue(func() [][]int { return t.findClasses(&t.Data) })
	return err
}

func (t *Task) solveControl(earlier *Task) (err error) {
	if t.Gamma == earlier.Gamma && earlier.Optimum != nil {
		t.Optimum = earlier.Optimum
	} else if t.Optimum, err = t.MDP.Optimal(0); err != nil {
		return err
	}
	best := t.Optimum
	if targetEpsilon := t.TargetEpsilon(t.Epsilon); targetEpsilon > 0 {
		if best, err = t.MDP.Optimal(targetEpsilon); err != nil {
			return err
		}
	}
	t.Truth = best.Q
	t.Data, err = t.DataFor(best.Greedy, t.Epsilon)
	return err
}

// DataFor returns the data of a control run whose greedy pairs, by state, are those given.
func (t *Task) DataFor(greedy []int, epsilon float64) (Data, error) {
	m := t.MDP
	d := Data{Target: m.EpsilonGreedy(greedy, t.TargetEpsilon(epsilon))}
	if t.Dataset != nil {
		return t.offlineData(d.Target), nil
	}
	d.Acting = blend(m.EpsilonGreedy(greedy, 0), t.Explorer, t.Explore(epsilon))
	var err error
	if d.StateVisits, err = t.stateVisits(d.Target, d.Acting); err != nil {
		return d, err
	}
	t.spread(&d)
	return d, nil
}

// DataUnder returns the data that theory assumes: the Task's own in prediction, and in control
// that of the given greedy pairs at the final ε.
func (t *Task) DataUnder(greedy []int) (*Data, error) {
	if !t.Control && t.Dataset != nil {
		return new(t.offlineData(t.Target)), nil
	}
	if !t.Control {
		return &t.Data, nil
	}
	d, err := t.DataFor(greedy, t.Epsilon)
	if err != nil {
		return nil, err
	}
	return &d, nil
}

func (t *Task) stateVisits(target, acting envs.Policy) ([]float64, error) {
	switch {
	case !t.Independent:
		return t.MDP.Visits(acting)
	case t.Mix == 1:
		return t.MDP.Weighting, nil
	}
	onPolicy, err := t.MDP.Visits(target)
	if err != nil {
		return nil, err
	}
	return blend(onPolicy, t.MDP.Weighting, t.Mix), nil
}

// Greedy returns each state's pair of highest value: the first, among equals.
func (t *Task) Greedy(dst []int, q []float64) []int {
	dst = dst[:0]
	for s := range t.MDP.States {
		first := t.MDP.First[s]
		dst = append(dst, first+floats.MaxIdx(q[first:t.MDP.First[s+1]]))
	}
	return dst
}

// ValueError returns the root-mean-square error of the values v, weighted by Visits.
// It works in units of scale, so that the squares stay in range.
func (t *Task) ValueError(v []float64, scale float64) float64 {
	sum := 0.0
	for point, d := range t.Visits {
		if d > 0 {
			miss := (v[point] - t.Truth[point]) / scale
			sum += d * miss * miss
		}
	}
	return scale * math.Sqrt(sum)
}

// Outcomes returns the number of the MDP's outcomes.
func (t *Task) Outcomes() (count int) {
	for _, pair := range t.MDP.Pairs {
		count += len(pair.Outcomes)
	}
	return count
}

// PointName names a state, or a state and its action.
func (t *Task) PointName(point int) string {
	if !t.Control {
		return t.MDP.States[point]
	}
	pair := t.MDP.Pairs[point]
	return t.MDP.States[pair.State] + ", " + t.MDP.Actions[pair.Action]
}

// ValueBound returns the largest absolute value that the rewards allow: max |r| / (1 − γ).
// Under γ = 1 it is max |r| for each state, or the largest true value.
func (t *Task) ValueBound() float64 {
	horizon := float64(len(t.MDP.States))
	if t.Gamma < 1 {
		horizon = 1 / (1 - t.Gamma)
	}
	return max(horizon*t.LargestReward(), kernel.MaxAbs(t.Truth))
}

// LargestReward returns the largest absolute reward, counting one standard deviation of its noise.
func (t *Task) LargestReward() float64 { return t.largestReward }

func largestReward(m *envs.MDP) float64 {
	largest := 0.0
	for _, pair := range m.Pairs {
		for _, o := range pair.Outcomes {
			largest = max(largest, math.Abs(o.Reward)+o.RewardSD)
		}
	}
	return largest
}

// blend returns (1 − share) a + share b. Entries that are equal stay exactly as they are.
func blend(a, b []float64, share float64) []float64 {
	mixed := slices.Clone(a)
	for i := range mixed {
		if a[i] != b[i] {
			mixed[i] = (1-share)*a[i] + share*b[i]
		}
	}
	return mixed
}
