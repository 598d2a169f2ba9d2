package format

import (
	"bytes"
	"strings"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/internal/input"
)

// readGrid takes one text of several lines, or a list of rows.
func (r reader) readGrid(file record) build.Grid {
	v := file.get("grid")
	g := build.Grid{
		At: v.Place, Slip: file.number("slip", 0), StepReward: file.number("step_reward", 0),
		GoalReward: file.number("goal_reward", 1), PitReward: file.number("pit_reward", -1), CliffReward: file.number("cliff_reward", -100),
	}
	if g.Slip < 0 || g.Slip > 1 {
		r.Fail(file.get("slip").Place, "slip = %v: must be from 0 to 1", g.Slip)
		g.Slip = 0
	}
	if v := file.get("exit_pays"); v != nil {
		when, ok := input.Match(file.word("exit_pays").Text, []string{"on-entry", "next-step"})
		g.PaysNextStep = when == "next-step"
		if !ok {
			r.Fail(v.Place, `exit_pays = %s: must be "on-entry" or "next-step"`, v)
		}
	}
	opening := ""
	if lines := bytes.SplitN(r.text, []byte("\n"), v.Line+1); 0 < v.Line && v.Line <= len(lines) {
		opening = string(bytes.TrimSpace(lines[v.Line-1]))
	}
	for _, part := range r.words("grid", v) {
		if strings.HasSuffix(opening, `"""`) || strings.HasSuffix(opening, "'''") {
			part.At.Line++ // TOML drops the line break after opening quotes
		}
		for line := range strings.Lines(part.Text) {
			if strings.TrimSpace(line) != "" {
				g.Rows = append(g.Rows, build.Name{Text: line, At: part.At})
			}
			if strings.Contains(opening, `"""`) || strings.Contains(opening, "'''") {
				part.At.Line++
			}
		}
	}
	return g
}
