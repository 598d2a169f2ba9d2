package catalog

import (
	"fmt"
	"math"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/envs/sparse"
)

func init() {
	Register(Builtin{
		Name:    "mountain-car",
		Summary: "a car must swing back to climb a hill; on a lattice of positions and speeds, so that Q* is exact",
		Source:  "Sutton and Barto (2018), example 10.1" + unchecked + "; the lattice has the size of Fu et al. (2019)",
		Params: []Param{
			{Name: "positions", Doc: "points along the track", Default: 56, Min: 8, Max: 300},
			{Name: "speeds", Doc: "points from full speed left to full speed right", Default: 32, Min: 8, Max: 300},
			{Name: "repeat", Doc: "ticks for which an action is held; each step pays −1", Default: 1, Min: 1, Max: 20},
			{Name: "features", Doc: "position and speed, scaled to [−1, 1], or 8 tilings of them", Default: "coordinates", Choices: []string{"coordinates", "tiles"}},
		},
		Build: mountainCar,
	})
}

// The track ends at a wall on the left and at the goal on the right.
const carWall, carGoal, carTopSpeed = -1.2, 0.5, 0.07

// drive returns the position and speed one tick later, under a throttle of −1, 0 or 1:
//
//	v ← v + 0.001 throttle − 0.0025 cos 3x
//	x ← x + v
func drive(x, v, throttle float64) (float64, float64) {
	slope := float64(float32(math.Cos(3 * x))) // processors differ in the last digits
	v = max(-carTopSpeed, min(v+float64(0.001*throttle)-float64(0.0025*slope), carTopSpeed))
	if x+v <= carWall {
		return carWall, 0
	}
	return x + v, v
}

// An axis is evenly spaced points, from low to high.
type axis struct {
	low, high float64
	points    int
}

func (a axis) at(i int) float64 { return a.low + (a.high-a.low)*float64(i)/float64(a.points-1) }

// scaled returns point i on a scale from −1 to 1.
func (a axis) scaled(i int) float64 { return axis{-1, 1, a.points}.at(i) }

// around returns the point below x, and the shares of it and of the next whose mean is x.
func (a axis) around(x float64) (below int, shares [2]float64) {
	place := min(float64((x-a.low)/(a.high-a.low)*float64(a.points-1)), float64(a.points-1))
	below = min(int(place), a.points-2)
	return below, [2]float64{float64(below+1) - place, place - float64(below)}
}

// mountainCar moves the car from a lattice point, and then to one of the four points around where
// it lands, with probabilities that keep its mean position and speed. Rounding to the nearest
// point would lose the throttle, which changes the speed by less than the lattice's spacing.
func mountainCar(a Args) (*mdp.MDP, error) {
	track, speeds := axis{carWall, carGoal, a.Int("positions")}, axis{-carTopSpeed, carTopSpeed, a.Int("speeds")}
	d := build.New("mountain-car", 0.99)
	d.ListActions(build.Names([]string{"left", "coast", "right"}))
	land := func(x, v, p float64) (outcomes []mdp.Outcome) {
		i, alongTrack := track.around(x)
		j, alongSpeeds := speeds.around(v)
		for corner := range 4 {
			next := (i+corner/2)*speeds.points + j + corner%2
			outcomes = append(outcomes, mdp.Outcome{Probability: p * alongTrack[corner/2] * alongSpeeds[corner%2], Next: next, Reward: -1})
		}
		return outcomes
	}
	d.Grid = make([][]mdp.GridCell, speeds.points) // the track runs to the right, and speed upward
	for s := range track.points * speeds.points {
		i, j := s/speeds.points, s%speeds.points
		d.AddState(build.Name{Text: fmt.Sprintf("x%dv%d", i, j)})
		d.Cells = append(d.Cells, [2]int{i, j})
		row := &d.Grid[speeds.points-1-j]
		*row = append(*row, mdp.GridCell{State: s, Symbol: "."})
		if a.Text("features") == "coordinates" {
			d.Details[s].Features = &build.FeatureRow{Vector: sparse.Dense([]float64{track.scaled(i), speeds.scaled(j)})}
		}
		for action := range 3 {
			x, v := drive(track.at(i), speeds.at(j), float64(action-1))
			for tick := 1; tick < a.Int("repeat") && x < carGoal; tick++ {
				x, v = drive(x, v, float64(action-1))
			}
			if x >= carGoal {
				d.AddOutcomes(s, action, d.File, mdp.Outcome{Probability: 1, Reward: -1, Done: true})
			} else {
				d.AddOutcomes(s, action, d.File, land(x, v, 1)...)
			}
		}
	}
	const starts = 20 // episodes begin at rest, between −0.6 and −0.4
	d.Start = make([]float64, len(d.Cells))
	for k := range starts {
		for _, o := range land(axis{-0.6, -0.4, starts}.at(k), 0, 1.0/starts) {
			d.Start[o.Next] += o.Probability
		}
	}
	if a.Text("features") == "tiles" {
		d.Generator = &build.Generator{Kind: "tiles", Options: map[string]int{"tilings": 8}}
	}
	d.GivenWeights = build.Weights{Values: []float64{0}, Fill: true}
	d.Defaults = settings("control", 0.01, 100_000)
	return d.Finish()
}
