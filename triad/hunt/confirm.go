package hunt

import (
	"context"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/predict"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/result"
)

// A find is trained until its mean has grown by the factor exp(growth), or for longestRun steps.
// That leaves room to spare: a run counts as diverged at 10⁶, which is about exp(14).
const growth, longestRun = 40, 2e6

// confirm gives the find its Defaults, and trains the searched cell on them alone.
func (h *hunt) confirm(ctx context.Context, find *Find, greedy []int) error {
	m := find.MDP
	m.Defaults, m.DefaultPlaces = map[string]any{}, nil
	for name, choice := range h.single.Choices {
		if name != setting.Env && name != "gamma" && name != "network_weights" && !strings.HasPrefix(name, setting.Params) && !slices.Contains(setting.Switches, name) {
			m.Defaults[name] = choice.Values[0]
		}
	}
	if err := h.pace(m, greedy); err != nil {
		return err
	}
	e := triad.Experiment{Name: m.Name, MDPs: []*envs.MDP{m}, Methods: h.methods, Settings: map[string]any{}}
	for _, name := range setting.Switches {
		e.Settings[name] = h.Settings[name]
	}
	plan, err := triad.NewPlan(e)
	if err != nil {
		return err
	}
	set, err := plan.Run(ctx, triad.Options{Workers: h.options.Workers})
	if err != nil {
		return err
	}
	find.Training = set.Brief().Results[0]
	find.Confirmed = find.Training.Verdict == result.Diverges && find.Training.Cause == result.Structure
	return nil
}

// pace sets the step size and the number of steps, where the experiment has not.
func (h *hunt) pace(m *envs.MDP, greedy []int) (err error) {
	c := &cell.Cell{Settings: h.cell.Settings}
	if c.Task, err = cell.NewTask(m, h.taskSpec); err != nil {
		return err
	}
	approximator, err := cell.NewApproximator(m, c.Settings.Control, c.Settings.Approximator, c.Settings.Options)
	if err != nil {
		return err
	}
	if c.Approximator, err = approximator.For(&c.Settings); err != nil {
		return err
	}
	if c.Task.LargestReward() == 0 && floats.Norm(c.Approximator.Start(0), 1) == 0 {
		m.InitialWeights, m.InitialActionWeights = nil, nil // ones, since nothing would move from zero
	}
	f := predict.Under(c, greedy)
	if f.Unknown != nil {
		return f.Unknown
	}
	alpha, stepped := c.Settings.Alpha, !c.Settings.Method.Batch
	if stepped && !h.single.Given("alpha") && !f.DependsOnAlpha() {
		alpha = stepSize(f.Update, c.Settings.Eta)
	}
	if stepped {
		m.Defaults["alpha"] = alpha
	}
	if !h.single.Given("steps") {
		m.Defaults["steps"] = roundNumber(min(max(growth/f.Update.GrowthRate(alpha), 1000), longestRun), math.Ceil)
	}
	return nil
}

// stepSize returns a step too small to overshoot, so that a blow-up is no fault of the step size.
// It suits a table too, unless growth would then be too slow to show.
func stepSize(f *predict.Update, eta float64) float64 {
	ratio, stiffness := 1.0, longestSquared(f.Problem.Features)*max(eta, 1)
	for _, move := range f.Problem.Moves {
		ratio = max(ratio, move.Ratio)
	}
	for _, m := range f.Analysis.Eigenvalues {
		stiffness = max(stiffness, cmplx.Abs(m)/ratio) // a penalty does not shrink with the features
	}
	if alpha := roundNumber(0.1/(ratio*max(stiffness, 1)), math.Floor); growth/f.GrowthRate(alpha) <= longestRun {
		return alpha
	}
	return roundNumber(0.5/(ratio*stiffness), math.Floor)
}

// roundNumber rounds to one significant figure.
func roundNumber(x float64, round func(float64) float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(x)))
	x, _ = strconv.ParseFloat(strconv.FormatFloat(round(x/unit)*unit, 'g', 1, 64), 64)
	return x
}

// addDesign trains a simplified design and adds it to the Report, unless an earlier find is the
// same MDP. The peak is the design before it was simplified.
func (h *hunt) addDesign(ctx context.Context, s *scorer, d, peak design) error {
	m := d.mdp(h.taskSpec.Gamma)
	for _, earlier := range h.Finds() {
		if differs, ok := compare(m, earlier.MDP); ok && len(differs) == 0 {
			h.Missing = append(h.Missing, s.kind)
			return nil
		}
	}
	m.Name, m.Summary = "hunt-"+h.cell.Settings.Method.Name, fmt.Sprintf("a small task on which %s is unstable", h.Rule)
	if s.kind != Any {
		m.Name += "-" + string(s.kind)
	}
	task, err := cell.NewTask(m, h.taskSpec)
	if err != nil {
		return err
	}
	instability, escape := s.instability(task, d.greedy())
	if h.taskSpec.Control { // start along the runaway: from elsewhere another greedy policy may take over
		for _, w := range escape[:len(m.PairWeights())] {
			m.InitialActionWeights = append(m.InitialActionWeights, math.Round(100*w)/10+0)
		}
	}
	find := &Find{MDP: m, Kind: s.kind, Instability: instability, Known: closestBuiltin(m)}
	find.Peak, _ = s.score(peak.mdp(h.taskSpec.Gamma), peak.greedy(), worthless)
	if h.Find == nil {
		h.Find = find
	} else {
		h.Others = append(h.Others, find)
	}
	return h.confirm(ctx, find, d.greedy())
}
