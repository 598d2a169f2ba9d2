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
		mdp.TiedTarget: `no target is given, and the best actions tie in {count} of the states; the one that solve calls greedy is evaluated, such as "{action}" in "{state}"`,
	})
}
