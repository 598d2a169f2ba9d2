package cell

import (
	"slices"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/triad/learn"
)

// Transition returns what a learner sees of one outcome of a pair, but for noise in the reward.
// In control, To is the first pair of the next state.
func (t *Task) Transition(d *Data, pair int, o envs.Outcome) learn.Transition {
	m := t.MDP
	from := m.Pairs[pair].State
	tr := learn.Transition{
		From: from, To: o.Next, Reward: o.Reward, Discount: m.Discount(o),
		Target: d.Target[pair], Behavior: d.Acting[pair],
	}
	if o.Done {
		tr.To = from
	}
	if t.Control {
		tr.From, tr.To, tr.Ratio = pair, m.First[tr.To], 1
	} else if tr.Behavior > 0 {
		tr.Ratio = tr.Target / tr.Behavior
	}
	return tr
}

// Problem returns the distribution of one-step transitions under d. The features may be nil,
// for a rule that only sweeps.
func (t *Task) Problem(d *Data, features *sparse.Matrix) *learn.Problem {
	m := t.MDP
	p := &learn.Problem{Visits: d.Visits, Features: features, Target: d.Target, Behavior: d.Acting}
	p.Moves = make([]learn.Move, 0, t.Outcomes())
	pairs := m.Pairs
	if d.offline {
		pairs = t.Dataset.Pairs
	}
	for i, pair := range pairs {
		if t.Control {
			p.States = append(p.States, pair.State)
		}
		for _, o := range pair.Outcomes {
			move := learn.Move{Transition: t.Transition(d, i, o), Probability: o.Probability, Ends: o.Done || !t.HasTrajectories()}
			switch {
			case !t.Control:
				move.Probability *= d.Acting[i]
				if move.Probability > 0 {
					p.Moves = append(p.Moves, move)
				}
			case move.Discount == 0:
				p.Moves = append(p.Moves, move)
			default:
				for next := m.First[o.Next]; next < m.First[o.Next+1]; next++ {
					move.To, move.Probability = next, o.Probability*d.Target[next]
					if move.Probability > 0 {
						p.Moves = append(p.Moves, move)
					}
				}
			}
		}
	}
	return p
}

// ReturnsProblem is the Problem that Monte Carlo solves: at each point, a return whose mean is
// the exact value of d's target policy, or with a Dataset the mean of its returns.
func (t *Task) ReturnsProblem(d *Data, features *sparse.Matrix) (*learn.Problem, error) {
	values := t.Truth
	if d.offline && !t.Control { // control has no returns offline
		values = t.meanReturns()
	} else if t.Control {
		var err error
		if _, values, err = t.MDP.Evaluate(d.Target); err != nil {
			return nil, err
		}
	}
	p := &learn.Problem{Visits: d.Visits, Features: features, Target: d.Target, Behavior: d.Acting}
	p.Moves = make([]learn.Move, len(values))
	for point, value := range values {
		p.Moves[point] = learn.Move{Probability: 1, Transition: learn.Transition{
			From: point, To: point, Reward: value, Ratio: 1, Target: 1, Behavior: 1,
		}}
	}
	return p, nil
}

// Rewarding marks the states from which a reward can still count toward the policy's return.
// A nil policy stands for any.
func (t *Task) Rewarding(policy envs.Policy) []bool {
	m := t.MDP
	marked := make([]bool, len(m.States))
	for i, pair := range m.Pairs {
		pays := func(o envs.Outcome) bool { return o.Reward != 0 || o.RewardSD != 0 }
		marked[pair.State] = marked[pair.State] || (policy == nil || policy[i] > 0) && slices.ContainsFunc(pair.Outcomes, pays)
	}
	if !slices.Contains(marked, false) || !slices.Contains(marked, true) {
		return marked
	}
	moves := sparse.ByRows(len(marked), len(marked), min(t.Outcomes(), len(marked)*len(marked)), func(s int, row []sparse.Entry) []sparse.Entry {
		for i := m.First[s]; i < m.First[s+1] && !marked[s]; i++ { // where a marked state leads is of no account
			for _, o := range m.Pairs[i].Outcomes {
				if (policy == nil || policy[i] > 0) && m.Discount(o) > 0 {
					row = append(row, sparse.Entry{Col: o.Next, Value: 1})
				}
			}
		}
		return row
	})
	moves.Transpose().Spread(marked)
	return marked
}
