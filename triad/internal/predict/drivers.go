package predict

import (
	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/triad/internal/cell"
)

// Drivers returns each point's share in pushing a network's weights outward as its flow runs away,
// averaged over the paths that do. It is nil if none does.
//
// With e = g − T v, the flow has ½ d‖w‖²/dt = Σ e(point) ∇v(point)·w. The positive terms push.
func (f *Forecast) Drivers() []float64 {
	runaways := f.Flow.Runaways()
	if f.Update != nil || len(runaways) == 0 {
		return nil
	}
	n, err := newNetworkField(f)
	if err != nil {
		return nil
	}
	shares, pushes := make([]float64, n.points), make([]float64, n.points)
	for _, path := range runaways {
		local, err := n.at(path.End)
		if err != nil || floats.HasNaN(local.Drift) {
			continue
		}
		for point, e := range n.errors[:n.points] {
			pushes[point] = max(0, e*n.values.Gradient(point).Dot(path.End))
		}
		if total := floats.Sum(pushes); total > 0 && total < cell.NoLimit {
			floats.AddScaled(shares, 1/total, pushes)
		}
	}
	if floats.Sum(shares) == 0 {
		return nil
	}
	floats.Scale(1/floats.Sum(shares), shares)
	return shares
}
