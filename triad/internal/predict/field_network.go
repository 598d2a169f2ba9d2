package predict

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/learn"
	"example.com/triadlab.git/triad/theory"
)

// A networkField is the mean update of a network. That is a linear learner whose features are its
// gradients J, so with T and g the rule's mean update for a table,
//
//	dw/dt = Jᵀ (g − T v) − ridge × w.
//
// For TD, T = D (I − γP), and the values follow dv/dt = K (g − T v), where K = J Jᵀ is the tangent
// kernel. A rule that learns further vectors h has a block of T for each, with J h in place of v.
type networkField struct {
	forecast *Forecast
	config   learn.Config
	values   approx.Function
	tables   *policyCache[table]
	// decay[k] is the rate at which the k-th vector shrinks whatever the features, as under a ridge.
	decay []float64

	points, size int
	jacobian     []float64 // J by rows, as of the latest tangentKernel
	errors       []float64 // g − T v, at the latest y
	terms        []approx.Term
	cost         float64
}

// A table is a rule's mean update for a table, without its decay.
type table struct {
	t *sparse.Matrix
	g []float64
}

func newNetworkField(f *Forecast) (*networkField, error) {
	c := f.cell
	n := &networkField{forecast: f, config: smallStep(c.Settings.Config), points: c.Approximator.Points, size: c.Approximator.Size()}
	if n.points > theory.MaxSize {
		return nil, fmt.Errorf("too large for its mean flow to be followed: the network has %d values, and the limit is %d", n.points, theory.MaxSize)
	}
	if c.Settings.Method.Batch {
		return nil, errors.New("a fit of a network is a search of its own, which has no mean update")
	}
	if err := n.findDecay(); err != nil {
		return nil, err
	}
	n.values = c.Approximator.New(c.Approximator.Start(c.Seed(0)), cell.NoLimit)
	n.tables = newPolicyCache(n.points*n.points, n.tableUnder)
	return n, nil
}

// meanFor returns the rule's mean update as α → 0, for the features of a table times a factor.
func (n *networkField) meanFor(greedy []int, factor float64) (*Update, error) {
	data, err := n.forecast.dataUnder(greedy)
	if err != nil {
		return nil, err
	}
	entries := make([]sparse.Entry, n.points)
	for i := range entries {
		entries[i] = sparse.Entry{Row: i, Col: i, Value: factor}
	}
	c := n.forecast.cell
	p, err := c.Problem(data, sparse.New(n.points, n.points, entries))
	if err != nil {
		return nil, errEndless
	}
	u, err := newUpdate(c.Settings.Method, n.config, p)
	if err == nil && u.SmallStep != nil {
		u.System = *u.SmallStep
	}
	return u, err
}

// findDecay splits the rule's matrix into a decay, and a part that goes with the square of the
// features. It fails if there is more to it, as when a rule divides by their length.
func (n *networkField) findDecay() error {
	var by [3]*mat.Dense
	for factor := range by {
		u, err := n.meanFor(n.forecast.Greedy, float64((factor+1)%3)) // 1 first, for its errors
		if err == nil && factor == 0 {
			err = u.check()
		}
		if err != nil {
			return err
		}
		by[(factor+1)%3] = u.M
	}
	rows, _ := by[0].Dims()
	for k := 0; k < rows; k += n.points {
		n.decay = append(n.decay, by[0].At(k, k))
	}
	for i := range rows {
		for j := range rows {
			decay := n.decay[i/n.points] * kernel.Indicator(i == j)
			once, twice := by[1].At(i, j)-decay, by[2].At(i, j)-decay
			if !(math.Abs(twice-4*once) <= 1e-9*(math.Abs(twice)+decay)) {
				return errors.New("the rule's update is not linear in the gradients, so its mean flow on a network is not known")
			}
		}
	}
	return nil
}

func (n *networkField) tableUnder(greedy []int) (table, error) {
	n.cost += policyCost(n.forecast.cell, n.points)
	u, err := n.meanFor(greedy, 1)
	if err != nil {
		return table{}, err
	}
	rows := make([][]float64, len(u.G))
	for i := range rows {
		rows[i] = u.M.RawRowView(i)
		rows[i][i] -= n.decay[i/n.points]
	}
	return table{sparse.FromRows(rows), u.G}, nil
}

func (n *networkField) start(weights []float64) []float64 {
	return append(weights, make([]float64, (len(n.decay)-1)*n.size)...)
}

func (n *networkField) at(y []float64) (theory.Local, error) {
	n.cost += n.stepCost() / 2
	n.values.SetWeights(y[:n.size])
	v := make([]float64, len(n.decay)*n.points)
	values := cell.ReadValues(v[:n.points], n.values)
	for i := n.points; i < len(v); i++ {
		v[i] = n.values.Gradient(i % n.points).Dot(y[i/n.points*n.size:])
	}
	mean, err := n.tables.get(greedyIn(n.forecast.cell.Task, values))
	if err != nil {
		return theory.Local{}, err
	}
	drift := make([]float64, len(y))
	n.errors = n.errors[:0]
	for k, decay := range n.decay {
		n.terms = n.terms[:0]
		for point := range n.points {
			i := k*n.points + point
			n.errors = append(n.errors, mean.g[i]-mean.t.Row(i).Dot(v))
			n.terms = append(n.terms, approx.Term{Point: point, Scale: n.errors[i]})
		}
		part := drift[k*n.size:][:n.size]
		n.values.SumGradients(part, n.terms)
		kernel.Axpy(-decay, y[k*n.size:][:n.size], part)
	}
	return theory.Local{Drift: drift, Values: values, Linearize: func() theory.Implicit { return n.linearize(mean.t) }}, nil
}

// tangentKernel returns the present gradients, and a block K = J Jᵀ for each vector that is learned.
func (n *networkField) tangentKernel() (gradients [][]float64, tangent *mat.Dense) {
	rows := len(n.decay) * n.points
	gradients, tangent = make([][]float64, n.points), mat.NewDense(rows, rows, nil)
	n.jacobian = append(n.jacobian[:0], make([]float64, n.points*n.size)...)
	for i := range gradients {
		gradients[i] = n.jacobian[i*n.size:][:n.size]
		n.values.Gradient(i).AddTo(gradients[i], 1)
		for j := range i + 1 {
			product := kernel.Dot(gradients[i], gradients[j])
			for k := 0; k < rows; k += n.points {
				tangent.Set(k+i, k+j, product)
				tangent.Set(k+j, k+i, product)
			}
		}
	}
	return gradients, tangent
}

// linearize returns the solver of M = Jᵀ T J + decay, with the present gradients. There are far
// more weights than values, so it solves among the values: with a = 1 / (1 + h × decay),
//
//	(I + hM)⁻¹ u = a u − h a Jᵀ (I + h T K a)⁻¹ T J a u.
func (n *networkField) linearize(t *sparse.Matrix) theory.Implicit {
	rows := len(n.decay) * n.points
	gradients, tangent := n.tangentKernel()
	local := t.Mul(tangent)
	return func(h float64) func([]float64) []float64 {
		shrink := func(row int) float64 { return 1 / (1 + h*n.decay[row/n.points]) }
		shrunk := local
		if slices.Max(n.decay) > 0 {
			shrunk = &mat.Dense{}
			shrunk.Apply(func(_, j int, entry float64) float64 { return entry * shrink(j) }, local)
		}
		divide := theory.NewImplicit(shrunk)(h)
		if divide == nil {
			return nil
		}
		return func(u []float64) []float64 {
			x, change, errors := slices.Clone(u), make([]float64, rows), make([]float64, rows)
			part := func(row int) []float64 { return x[row/n.points*n.size:][:n.size] }
			for row := range rows {
				if row%n.points == 0 {
					kernel.Scale(shrink(row), part(row))
				}
				change[row] = kernel.Dot(gradients[row%n.points], part(row))
			}
			t.MulVec(errors, change)
			for row, e := range divide(errors) {
				kernel.Axpy(-h*shrink(row)*e, gradients[row%n.points], part(row))
			}
			return x
		}
	}
}

func (n *networkField) spent() float64 { return n.cost }

func (n *networkField) stepCost() float64 {
	rows, size := float64(len(n.decay)*n.points), float64(n.size)
	return 3e-6 + flop*(rows*size*(4+rows/32)+rows*rows*rows/8)
}
