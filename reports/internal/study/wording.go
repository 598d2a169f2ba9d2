package study

import (
	"math"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/triad/result"
)

// sentences holds the wording of each kind of note. {name} stands for the value of that name.
var sentences = map[result.NoteKind]string{
	result.OnPolicyIgnoresReplay:  "replay is off-policy data, so on-policy cells ignore it",
	result.OnPolicyIgnoresDataset: "a dataset is off-policy data, so on-policy cells ignore it and learn online",
	result.TruncatedReturns:       "where the dataset breaks off within an episode, its returns end there too",
	result.ExpectedIgnoresReplay:  "expected updates draw no samples, so they ignore replay",
	result.IgnoredSetting:         "{method} ignores the setting {setting}",
	result.UnusedSetting:          `no cell of experiment "{experiment}" uses the setting {setting}`,
	result.RunsOnTape:             `approximator "{approximator}" runs on gorgonia's tape, which is far slower: {reason}`,
	result.OneBehavior:            "every state has one action, so there is no other behavior to try",
	result.BehaviorIsTarget:       "the behavior equals the target here, so the off-policy data is in fact on-policy",
	result.UncorrectedNStep:       "n-step Q-learning applies no importance ratio, as in DQN's variants, so it is biased toward the behavior",
	result.UntakenActions:         "the behavior never takes some actions, so their values are not learned",

	result.FarOff:            "the error ends at {ratio} times the problem's scale",
	result.GrowsInLongerRuns: "these steps alone do not tell slow growth from a hump or a plateau: the error went on growing in runs {times} times as long",
	result.CutReturns:        "some episodes did not end, and their returns were cut short (after at most {steps} steps)",
	result.Recovered:         "in {count} of {runs} runs the values ran away, to an error of up to {peak}, and came back with the network still alive",
	result.EndlessEpisode:    "in {count} of {runs} runs an episode had not ended after more than a million steps, so the run counts as it stood then",
	result.EndlessPolicy:     "in {count} of {runs} runs the greedy policy may loop for ever, so its regret is infinite",
	result.NeverMoved:        "no update moved the weights, so the runs say nothing about stability",
	result.StartsAtRest:      "no update moved the weights: the run starts at a fixed point, so it says nothing about stability",
	result.StepsTooSmall:     "no update moved the weights, although the mean update would: the runs are too short or their steps too small",
	result.InfiniteTraces:    "the trace has infinite variance, so sampled runs need not follow the mean update",
	result.InfiniteReturns:   "the importance-sampled returns have infinite variance, so expect spikes, and an error that may not fall",
	result.NoisyReturns: "the runs learned little: the importance-sampled returns have a finite but huge variance, " +
		"with a standard deviation of {spread} about values of {size}",
	result.ClosedClasses:  "each run stays in one of {classes} closed classes of states, while errors and theory average over all",
	result.SteadyDrift:    "the mean update pushes the weights along a direction in which nothing pushes back, so they drift at every step size",
	result.ZeroMeanUpdate: "the mean update is zero at all weights, so only noise moves a run",
	result.OnTheEdge:      "the cell is exactly on the edge: the mean flow circles for ever, and a step of any size spirals slowly outward",
	result.FewDatasets:    "theory covers the datasets of only the first {followed} of {runs} runs",
	result.FewFlows:       "the mean flow was followed from the initial weights of only the first {followed} of {runs} runs",

	result.AlphaDecays: "the first step size is too large, but α decays below the limit",
	result.AboveMeanSquare: "the mean is stable, but α is above the mean-square limit of {limit} for independent samples: " +
		"the variance may grow too slowly to show, or through runs too rare to be among these",
	result.SlowGrowth:      "the mean update is unstable, but it grows e-fold only every {steps} steps: run for longer",
	result.LateRunaway:     "the mean flow runs away, but only at α × steps = {time}, and these runs end at {span}: run for longer",
	result.MeanStillSmall:  "the mean flow runs away, but within these steps its own error stays below {error}: run for longer",
	result.TargetSlowsFlow: "the mean flow runs away, but it is the limit of a small step, in which a target network keeps up; at this step the runs stayed bounded",
	result.RunsLeaveFlow:   "the mean flow runs away within these steps, but runs at this step size did not follow it",
	result.FalseIsland: "the error of the mean weights reaches {error}, but these runs stayed far below: " +
		"the mean is carried by rare runs (a false island of stability)",
	result.NoOvershoot: "the mean update overshoots at this α near its fixed point, but these runs stayed bounded",

	result.UnstableClass:  "the mean update is stable over all closed classes together, but unstable within one, where a run stays",
	result.UndecidedFlow:  "the mean flow that a run follows was seen neither to run away nor to settle, so no cause is established",
	result.MiddlingSteps:  "the mean update runs away at small steps, but is stable at some middling ones: sweep alpha",
	result.RestsPastLimit: "the mean update is stable, but the weights of its fixed point are past the limit: the features are tiny or nearly redundant, or the fixed point is far off",
	result.TurnsBack:      "the mean flow settles, but its error first rises to {peak}; it then turns back, and ends at {error}",
	result.LevelsOff:      "the mean flow settles, but its error rises on the way, and levels off at {error}",
	result.Overshoots:     "the mean flow settles, but steps of this size do not follow it",
	result.Unexplained:    "the mean flow settles, and does not account for this rise",
}

// Word returns the sentence of a note, without its full stop.
func Word(n result.Note) string {
	sentence, known := sentences[n.Kind]
	switch {
	case !known && n.Text == "":
		return string(n.Kind) // from a newer program
	case !known:
		return n.Text
	}
	if _, placed := n.Values["place"]; placed {
		sentence = "{place}: " + sentence
	}
	var replacements []string
	for name, value := range n.Values {
		text := "∞"
		switch x := value.(type) {
		case string:
			text = x
		case float64:
			text = notation.Number(x)
			if x == math.Trunc(x) && math.Abs(x) < 1e9 {
				text = notation.Count(int(x))
			}
		}
		replacements = append(replacements, "{"+name+"}", text)
	}
	return strings.NewReplacer(replacements...).Replace(sentence)
}

// Words returns the sentence of each note.
func Words(notes []result.Note) []string {
	words := make([]string, len(notes))
	for i, n := range notes {
		words[i] = Word(n)
	}
	return words
}

// Disagreement returns the sentence on why a row's runs and theory differ, or "".
func Disagreement(row *result.Row) string {
	for _, n := range row.Notes {
		if row.IsDisagreement(n) {
			return Word(n)
		}
	}
	return ""
}
