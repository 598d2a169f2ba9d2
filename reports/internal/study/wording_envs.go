package study

import (
	"maps"

	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/triad/result"
)

// These are the sentences on what was assumed while an environment was read.
func init() {
	maps.Copy(sentences, map[result.NoteKind]string{
		mdp.ZeroGamma:           "Gamma is 0, so values count the next reward alone",
		mdp.ScaledProbabilities: "{subject}: probabilities sum to {sum}; they and any like them were scaled to sum to 1",
		mdp.MergedNames:         `{kind} "{name}" is read as "{known}"; to keep them apart, list both in {kind}s`,
		mdp.MissingAction:       `{policy}: state "{state}" does not offer "{action}"; in such states the other actions share its probability`,
		mdp.NoActionOffered:     `{policy}: state "{state}" offers none of its actions; such states keep the default`,
		mdp.DefaultFeatures:     "no features are given, so approximation uses features = {features}",
		mdp.DefaultStart: "a Gymnasium table has no start, so episodes begin in any state that is not terminal; " +
			"an environment file can name the table and give start",
		mdp.AbsorbingEnds: `state "{state}" is never left and pays nothing, so entering it or any like it ends the episode; terminal = false keeps the loop`,
		mdp.AbsorbingStays: `state "{state}" is never left, so a run that enters it learns about no other state; ` +
			"if the episode ends there, give it terminal = true in place of its transitions",
		mdp.ToolboxOrder: "there are as many actions as states, {count}, so the arrays are read in the MDP Toolbox's order: " +
			"P as [action][state][next], and R as [state][action]",
		mdp.OtherOrder:   "P has the shape {shape}, so it is read as {order}",
		mdp.RewardByNext: "{key} has a row and a column for each state, so it is read as [state][next]",
		mdp.ZeroRow:      `state "{state}" has a row of zeros for action "{action}", so it does not offer that action; likewise for other such rows`,
		mdp.DeadEnd:      `no transition leaves state "{state}", so the episode ends there and in any like it`,
		mdp.Ignored:      "these are not read: {names}",
		mdp.ReadAsLog:    "there is no probability column, so this is read as a log of {rows} steps, whose counts give the MDP, the behavior and the weighting",
		mdp.MergedOutcomes: `arrays hold one outcome for each next state, so where there are several, as for "{action}" in "{state}", they are merged: ` +
			"the values stay the same, but not the samples; CSV keeps them apart",
		mdp.TiedTarget: `no target is given, and the best actions tie in {count} of the states; the one that solve calls greedy is evaluated, such as "{action}" in "{state}"`,
	})
}
