package catalog_test

import (
	"testing"

	"example.com/triadlab.git/envs"
)

// In the layout of a room, the target's moves end at a neighbouring cell, and pay just where that is G.
func TestRoomsAreLaidOutAsTheyAreWalked(t *testing.T) {
	moves := map[string][2]int{"up": {-1, 0}, "down": {1, 0}, "left": {0, -1}, "right": {0, 1}}
	for _, room := range []string{"lower-left", "upper-left", "upper-right", "lower-right"} {
		for _, hallway := range []string{"clockwise", "counterclockwise"} {
			m, err := envs.Open("rooms", "", map[string]any{"room": room, "hallway": hallway})
			if err != nil {
				t.Fatal(err)
			}
			places := placesOf(t, m)
			for i, pair := range m.Pairs {
				if m.Target[i] == 0 {
					continue
				}
				at, move, o := places[pair.State], moves[m.Actions[pair.Action]], pair.Outcomes[0]
				cell := m.Grid[at[0]+move[0]][at[1]+move[1]]
				if (cell.Symbol == "G") != (o.Reward == 1) || o.Reward == 0 && cell.State != o.Next {
					t.Errorf("%s, %s: %s from %s leads to %+v, but is drawn as %+v", room, hallway, m.Actions[pair.Action], m.States[pair.State], o, cell)
				}
			}
		}
	}
}

func TestMountainCarIsLaidOutWithPositionAcrossAndSpeedUpward(t *testing.T) {
	m, err := envs.Open("mountain-car", "", map[string]any{"positions": 10, "speeds": 8})
	if err != nil {
		t.Fatal(err)
	}
	placesOf(t, m)
	if corner := m.States[m.Grid[0][9].State]; corner != "x9v7" {
		t.Errorf("the top right corner is %s", corner)
	}
}

// placesOf returns the row and column of each state, which must all have one.
func placesOf(t *testing.T, m *envs.MDP) map[int][2]int {
	places := map[int][2]int{}
	for i, row := range m.Grid {
		for j, cell := range row {
			if cell.State >= 0 {
				places[cell.State] = [2]int{i, j}
			}
		}
	}
	if len(places) != len(m.States) {
		t.Fatalf("%s: %d of %d states are on the grid", m.Name, len(places), len(m.States))
	}
	return places
}
