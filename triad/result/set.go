package result

// Version is the version of the stored format. Version 1 differs in that its notes are sentences.
const Version = 2

// A Set is everything that one invocation produced.
type Set struct {
	Version      int           `json:"version"`
	Program      string        `json:"program,omitempty"` // the program's version
	Command      string        `json:"command,omitempty"` // a command line that reproduces the Set
	Experiments  []Experiment  `json:"experiments,omitempty"`
	Environments []Environment `json:"environments,omitempty"`
	Results      []Row         `json:"results"` // by experiment, then environment, switches and settings
	// Gaps says why stored results lack cells, as "shard 2/4 is missing" does. It is found on reading them.
	Gaps []string `json:"-"`
}

// An Experiment describes a group of rows.
type Experiment struct {
	Name        string     `json:"name"`
	Description string     `json:"description,omitempty"`
	Swept       []string   `json:"swept,omitempty"` // settings with several values, but for env and the switches
	Cells       int        `json:"cells"`           // how many were planned; a shard holds fewer
	Source      string     `json:"source"`          // the experiment as an experiment file
	Views       []View     `json:"views,omitempty"` // the figures and tables that it asks for
	ByEnv       []EnvCells `json:"cells_by_env,omitempty"`
	Inputs      []Input    `json:"inputs,omitempty"`
}

// EnvCells is how many cells were planned on one environment.
type EnvCells struct {
	Env   string `json:"env"`
	Cells int    `json:"cells"`
}

// An Input is a file that an experiment names. Results hold it only if it is an environment.
type Input struct {
	Path        string `json:"path"`                  // as the experiment has it
	Environment string `json:"environment,omitempty"` // the Key of the Environment that can stand for it
	Text        string `json:"text,omitempty"`        // or else the file itself
}

// An Environment is an MDP as it was run.
type Environment struct {
	Key     string       `json:"key"` // a digest of File
	Name    string       `json:"name"`
	Summary string       `json:"summary,omitempty"`
	States  int          `json:"states,omitempty"`  // how many there are
	File    string       `json:"file"`              // the MDP as an environment file
	Diagram *Diagram     `json:"diagram,omitempty"` // nil when there are too many states to draw
	Grid    [][]GridCell `json:"grid,omitempty"`    // by row and column; nil unless it is a grid small enough to draw
}

// The largest MDPs that are drawn.
const (
	MostDiagramStates = 12
	MostGridCells     = 2500
)

// A GridCell is one square of a grid.
type GridCell struct {
	State  int    `json:"state"`  // −1 if it is none, as for a wall
	Symbol string `json:"symbol"` // as the grid was drawn
}

// A Diagram is a small MDP, ready to draw.
type Diagram struct {
	States []string `json:"states"`
	Edges  []Edge   `json:"edges"`
}

// An Edge is one outcome of one action.
type Edge struct {
	From        int    `json:"from"`
	To          int    `json:"to"` // −1 where the episode ends
	Action      string `json:"action"`
	Probability Number `json:"probability"` // given the action
	Reward      Number `json:"reward"`
	Target      Number `json:"target"` // the action's probability under each policy
	Behavior    Number `json:"behavior"`
}

// Brief returns the rows alone, without their records: the form that --format json prints.
func (s *Set) Brief() *Set {
	brief := &Set{Version: s.Version, Results: make([]Row, len(s.Results))}
	for i, row := range s.Results {
		row.Record = nil
		brief.Results[i] = row
	}
	return brief
}

// IsFloor reports whether the choice of action matters in c, as it does not in an exit.
func (c GridCell) IsFloor() bool { return c.State >= 0 && (c.Symbol == "." || c.Symbol == "S") }
