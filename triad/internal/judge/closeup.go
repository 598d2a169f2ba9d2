package judge

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/predict"
	"example.com/triadlab.git/triad/internal/train"
	"example.com/triadlab.git/triad/result"
)

const (
	// kernelPoints is the most points that the tangent kernel is kept for.
	kernelPoints = 12
	// Each costly series may take costlyShare of what the runs would if none stopped. In rough seconds, it may
	// always take a moment, and longer to explain a failure, whose theory is also given more time.
	costlyShare, moment, longer = 0.05, 0.004, 0.15
)

// closeup describes the run that an Outcome follows in detail, if there is one.
func closeup(c *cell.Cell, o *train.Outcome) *result.Closeup {
	if o.Closeup == nil {
		return nil
	}
	moments := o.Closeup.Moments
	view := &result.Closeup{Seed: c.Seed(o.Closeup.Run)}
	for _, m := range moments {
		view.Steps = append(view.Steps, m.Time)
	}
	for i := 0; o.Closeup.Repeat && i < len(o.WeightCurves); i++ {
		view.Weights = append(view.Weights, over(moments, len(moments), func(m train.Moment) float64 { return m.Weights[i] }))
	}
	if moments[0].Values != nil {
		view.Network = network(c.ForRun(o.Closeup.Run), o)
	}
	return view
}

func network(c *cell.Cell, o *train.Outcome) *result.Network {
	t, moments := c.Task, o.Closeup.Moments
	sound := moments // without the one after the last, wild step of a run that diverged
	point, peak := worstPoint(t, moments)
	run, all := o.Runs[o.Closeup.Run], len(moments)
	failed := run.StoppedAt > 0 || run.Collapsed
	if failed && moments[0].Targets != nil {
		point = drivingPoint(t, moments[:max(peak, 1)], point)
	}
	if run.StoppedAt > 0 && all > 1 {
		sound = moments[:all-1]
	}
	n := &result.Network{
		Point: t.PointName(point), Truth: number(t.Truth[point]), Bound: number(t.ValueBound()),
		Estimate: over(moments, all, func(m train.Moment) float64 { return m.Values[point] }),
		Largest:  over(moments, all, func(m train.Moment) float64 { return kernel.MaxAbs(m.Values) }),
	}
	if moments[0].Targets != nil {
		n.Target = over(moments, all, func(m train.Moment) float64 { return m.Targets[point] })
	}

	var visited []int
	for point, d := range t.Visits {
		if d > 0 {
			visited = append(visited, point)
		}
	}
	pass := 1e-7 + 6e-11*float64(c.Approximator.Size()) // of one input through the network
	budget := max(moment, costlyShare*2*pass*float64(len(o.Runs))*gradientsPerRun(c))
	if failed {
		budget = max(budget, longer)
	}
	n.LiveUnits = over(moments, int(budget/(pass*float64(len(visited)))), func(m train.Moment) float64 {
		return c.Approximator.LiveUnits(m.Weights, visited)
	})
	if count := int(budget / predict.LocalCost(c)); count >= fewestValues {
		if local, err := predict.NewLocalUpdate(c); err == nil {
			n.LeastEigenvalue = over(sound, count, func(m train.Moment) float64 { return local.LeastEigenvalue(m.Weights) })
			if n.LeastEigenvalue != nil && len(sound) < all {
				n.LeastEigenvalue = append(n.LeastEigenvalue, result.None)
			}
		}
	}

	slices.SortStableFunc(visited, func(a, b int) int { return cmp.Compare(t.Visits[b], t.Visits[a]) })
	shown := slices.Sorted(slices.Values(visited[:min(len(visited), kernelPoints)]))
	for _, point := range shown {
		n.KernelPoints = append(n.KernelPoints, t.PointName(point))
	}
	later := len(sound) - 1
	if run.Collapsed {
		later = peak // after it, all points look alike
	}
	for _, k := range slices.Compact([]int{0, later}) {
		n.Kernels = append(n.Kernels, tangentKernel(c, moments[k], shown))
	}
	return n
}

// worstPoint returns the point that at some moment adds most to the value error, and that moment.
func worstPoint(t *cell.Task, moments []train.Moment) (point, moment int) {
	worst := -1.0
	for k, m := range moments {
		for p, d := range t.Visits {
			if miss := m.Values[p] - t.Truth[p]; d > 0 && d*miss*miss > worst {
				worst, point, moment = d*miss*miss, p, k
			}
		}
	}
	return point, moment
}

// drivingPoint returns the point whose own target pulls it furthest from the truth, summed over the
// moments in units of each one's largest value. If there is none, it returns the given one.
func drivingPoint(t *cell.Task, moments []train.Moment, point int) int {
	pulls := make([]float64, len(t.Visits))
	for _, m := range moments {
		size := kernel.MaxAbs(m.Values)
		for p, v := range m.Values {
			pulls[p] += t.Visits[p] * (m.Targets[p] - v) * (v - t.Truth[p]) / (size * size)
		}
	}
	if most := floats.MaxIdx(pulls); pulls[most] > 0 {
		return most
	}
	return point
}

// gradientsPerRun counts the gradients that a whole run takes. A batch takes one for each of its states.
func gradientsPerRun(c *cell.Cell) float64 {
	states := len(c.Task.MDP.States)
	if !c.Settings.Expected {
		states = min(max(c.Settings.Batch, 1), states)
	}
	return float64(c.Settings.Steps) * float64(states)
}

// fewestValues is the fewest that make a series.
const fewestValues = 4

// over returns a series with values at so many evenly spread moments. It is nil if those would be
// too few, or none is a number.
func over(moments []train.Moment, count int, of func(train.Moment) float64) []result.Number {
	count = min(count, len(moments))
	if count < min(fewestValues, len(moments)) {
		return nil
	}
	series := slices.Repeat([]result.Number{result.None}, len(moments))
	for i := range count {
		k := i * (len(moments) - 1) / max(count-1, 1)
		series[k] = number(of(moments[k]))
	}
	if !slices.ContainsFunc(series, result.Number.Finite) {
		return nil
	}
	return series
}

// tangentKernel returns ∇v(i)·∇v(j) among some points.
func tangentKernel(c *cell.Cell, m train.Moment, points []int) result.Kernel {
	f, gradients := c.Approximator.New(m.Weights, cell.NoLimit), make([][]float64, len(points))
	for i, point := range points {
		gradients[i] = make([]float64, len(m.Weights))
		f.Gradient(point).AddTo(gradients[i], 1)
	}
	k := result.Kernel{Step: m.Time, Entries: make([][]result.Number, len(points))}
	for i, a := range gradients {
		for _, b := range gradients {
			k.Entries[i] = append(k.Entries[i], number(kernel.Dot(a, b)))
		}
	}
	return k
}
