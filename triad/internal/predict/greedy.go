package predict

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/triad/internal/cell"
)

// FirstGreedy returns the pairs that are greedy when a cell's first run starts. It is nil in prediction.
func FirstGreedy(c *cell.Cell) []int {
	return greedyIn(c.Task, c.Approximator.Values(c.Approximator.Start(c.Seed(0))))
}

// greedyIn returns the pairs that are greedy in some values. It is nil in prediction.
func greedyIn(t *cell.Task, values []float64) []int {
	if !t.Control {
		return nil
	}
	return t.Greedy(nil, values)
}

// Escape returns the direction in which a control task's mean can run away while the given
// pairs stay greedy. It returns nil if the fastest growth changes the greedy policy, and with it
// the matrix, as a spiral does.
func (u *Update) Escape(t *cell.Task, greedy []int) []float64 {
	direction := u.Analysis.Runaway()
	if direction == nil || imag(u.Analysis.Eigenvalues[0]) != 0 {
		return nil
	}
	points, size := u.Problem.Features.Dims()
	q := make([]float64, points)
	for range 2 {
		u.Problem.Features.MulVec(q, direction[:size])
		if slices.Equal(t.Greedy(nil, q), greedy) {
			return direction
		}
		floats.Scale(-1, direction)
	}
	return nil
}

// A policyCache holds what was made for the latest few greedy policies, since a flow that hovers
// keeps coming back to them.
type policyCache[T any] struct {
	make     func(greedy []int) (T, error)
	capacity int
	policies [][]int
	made     []T
}

// newPolicyCache returns a cache for things of about so many numbers each.
func newPolicyCache[T any](numbers int, make func(greedy []int) (T, error)) *policyCache[T] {
	return &policyCache[T]{make: make, capacity: min(max(4_000_000/numbers, 2), 128)}
}

func (c *policyCache[T]) get(greedy []int) (T, error) {
	for i, policy := range slices.Backward(c.policies) {
		if slices.Equal(policy, greedy) {
			return c.made[i], nil
		}
	}
	made, err := c.make(greedy)
	if err != nil {
		return made, err
	}
	if len(c.made) == c.capacity {
		c.policies, c.made = slices.Delete(c.policies, 0, 1), slices.Delete(c.made, 0, 1)
	}
	c.policies, c.made = append(c.policies, greedy), append(c.made, made)
	return made, nil
}
