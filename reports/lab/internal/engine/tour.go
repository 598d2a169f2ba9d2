package engine

import (
	"fmt"

	"example.com/triadlab.git/triad/result"
)

// A Stop is one step of the guided path.
type Stop struct {
	Title, Text, Link string
	Verdict           result.Verdict // that the text describes, which a test holds it to
}

// Tour leads from a table that converges to divergence, and on to its cures.
var Tour = []Stop{
	{"A table is safe", "Baird's problem has seven states and no rewards, so every true value is 0. With all three switches off, each state has its own entry and learns from whole returns. The error falls.",
		"env=baird&approximation=false&bootstrapping=false&off_policy=false", result.Bounded},
	{"Add function approximation", "Now the states share eight weights, so an update to one moves the others. The error still falls.",
		"env=baird&approximation=true&bootstrapping=false&off_policy=false", result.Bounded},
	{"Add bootstrapping", "TD learns from the next state's estimate in place of the return. Two ingredients are on, and all is well.",
		"env=baird&approximation=true&bootstrapping=true&off_policy=false", result.Bounded},
	{"Add off-policy data", "The target policy always goes to state 7, but the behavior seldom does. The other states chase an estimate that their own updates push away, and that is too rarely corrected.",
		"env=baird", result.Diverges},
	{"A smaller step is no cure", "With α at 0.006 the blow-up only comes later than in the pinned run. An eigenvalue lies left of zero, and α cannot move it.",
		"env=baird&alpha=0.006&pin=env%3Dbaird", result.Diverges},
	{"Cure: look less far ahead", "At γ = 0.8 the eigenvalues have crossed to the right. Drag γ into the hatched part of its track and watch them cross back.",
		"env=baird&gamma=0.8&pin=env%3Dbaird", result.Bounded},
	{"Cure: data nearer the target", "Here the behavior chooses only a tenth of the actions, so state 7 is corrected often enough. Drag the mix to find the edge.",
		"env=baird&off_policy_mix=0.1&steps=30000&pin=env%3Dbaird", result.Bounded},
	{"Cure: another rule", "TDC descends a true gradient, and stays bounded with all three switches on. Bounded is not the same as accurate: see how slowly the error falls.",
		"env=baird&method=tdc&alpha=0.002&steps=30000&pin=env%3Dbaird", result.Bounded},
	{"Networks are not spared", "This is Q-learning with a small network on two states. Try the tricks of DQN among the controls: replay, a target period and double Q-learning. Over to you.",
		"env=theta-2theta&task=control&gamma=0.99&approximator=mlp&hidden=32&alpha=0.001&steps=5000", result.Diverges},
}

// TourLink returns the link of a stop, counting from 1.
func TourLink(stop int) string { return fmt.Sprintf("%s&%s=%d", Tour[stop-1].Link, tourKey, stop) }

func (s *setup) tourView() markup {
	at := s.number(tourKey, len(Tour))
	if at == 0 {
		return ""
	}
	var ways markup
	if at > 1 {
		ways += h(`<a class="button" id="tour-back" href="#%s">Back</a>`, TourLink(at-1))
	}
	if at < len(Tour) {
		ways += h(`<a class="button primary" id="tour-next" href="#%s">Next</a><button id="tour-end" data-set="tour=">Skip</button>`, TourLink(at+1))
	} else {
		ways += `<button id="tour-end" class="primary" data-set="tour=">Finish</button>`
	}
	return h(`<div class="stop"><p><b>%d/%d %s.</b> %s</p><nav aria-label="Tour">%s</nav></div>`, at, len(Tour), Tour[at-1].Title, Tour[at-1].Text, ways)
}
