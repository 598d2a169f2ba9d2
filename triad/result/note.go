package result

import "example.com/triadlab.git/internal/note"

// A Note is a remark as data: a Kind, and the Values that its sentence needs. Package reports words it.
type Note = note.Note

// A NoteKind says what a Note is about.
type NoteKind = note.Kind

// Quoted is the kind of a Note that is only its Text, such as the reason why a cell was skipped.
const Quoted = note.Quoted

// Notes on a cell that is not quite what its settings suggest. The names of their values follow.
const (
	OnPolicyIgnoresReplay  NoteKind = "on-policy-ignores-replay"
	OnPolicyIgnoresDataset NoteKind = "on-policy-ignores-dataset"
	TruncatedReturns       NoteKind = "truncated-returns"
	ExpectedIgnoresReplay  NoteKind = "expected-ignores-replay"
	IgnoredSetting         NoteKind = "ignored-setting" // method, setting
	UnusedSetting          NoteKind = "unused-setting"  // experiment, setting
	RunsOnTape             NoteKind = "runs-on-tape"    // approximator, reason
	OneBehavior            NoteKind = "one-behavior"
	BehaviorIsTarget       NoteKind = "behavior-is-target"
	UncorrectedNStep       NoteKind = "uncorrected-n-step"
	UntakenActions         NoteKind = "untaken-actions"
)

// Notes on what a row's numbers would otherwise hide.
const (
	FarOff            NoteKind = "far-off"              // ratio
	GrowsInLongerRuns NoteKind = "grows-in-longer-runs" // times
	CutReturns        NoteKind = "cut-returns"          // steps
	Recovered         NoteKind = "recovered"            // count, runs, peak
	EndlessEpisode    NoteKind = "endless-episode"      // count, runs
	EndlessPolicy     NoteKind = "endless-policy"       // count, runs
	NeverMoved        NoteKind = "never-moved"
	StartsAtRest      NoteKind = "starts-at-rest"
	StepsTooSmall     NoteKind = "steps-too-small"
	InfiniteTraces    NoteKind = "infinite-trace-variance"
	InfiniteReturns   NoteKind = "infinite-return-variance"
	NoisyReturns      NoteKind = "noisy-returns"  // spread, size
	ClosedClasses     NoteKind = "closed-classes" // classes
	SteadyDrift       NoteKind = "steady-drift"
	ZeroMeanUpdate    NoteKind = "zero-mean-update"
	OnTheEdge         NoteKind = "on-the-edge"
	FewDatasets       NoteKind = "few-datasets" // followed, runs
	FewFlows          NoteKind = "few-flows"    // followed, runs
)

// Notes on why runs stayed bounded, against the theory.
const (
	AlphaDecays     NoteKind = "alpha-decays"
	AboveMeanSquare NoteKind = "above-mean-square" // limit
	SlowGrowth      NoteKind = "slow-growth"       // steps
	LateRunaway     NoteKind = "late-runaway"      // time, span
	MeanStillSmall  NoteKind = "mean-still-small"  // error
	TargetSlowsFlow NoteKind = "target-slows-flow"
	RunsLeaveFlow   NoteKind = "runs-leave-flow"
	FalseIsland     NoteKind = "false-island" // error
	NoOvershoot     NoteKind = "no-overshoot"
)

// Notes on why runs were not bounded, beyond what the theory's verdict says.
const (
	UnstableClass  NoteKind = "unstable-class"
	UndecidedFlow  NoteKind = "undecided-flow"
	MiddlingSteps  NoteKind = "middling-steps"
	RestsPastLimit NoteKind = "rests-past-limit"
	TurnsBack      NoteKind = "turns-back" // peak, error
	LevelsOff      NoteKind = "levels-off" // error
	Overshoots     NoteKind = "overshoots"
	Unexplained    NoteKind = "unexplained"
)

// Note returns the row's first note of a kind.
func (r *Row) Note(kind NoteKind) (Note, bool) {
	for _, n := range r.Notes {
		if n.Kind == kind {
			return n, true
		}
	}
	return Note{}, false
}

// IsDisagreement reports whether a note of the row says why its runs and its theory differ.
// Format 1 named that note by its text.
func (r *Row) IsDisagreement(n Note) bool {
	return r.Disagreement != "" && (r.Disagreement == string(n.Kind) || r.Disagreement == n.Text)
}
