package format

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"example.com/triadlab.git/envs/internal/data"
	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
)

// The columns of a CSV file of transitions or of experience.
const (
	stateColumn = iota
	actionColumn
	nextColumn
	probabilityColumn
	rewardColumn
	doneColumn
	sdColumn
	gammaColumn
	aboutStateColumn
	aboutEnvironmentColumn
	truncatedColumn
	episodeColumn
	columnCount
)

// columnNames lists what each column may be called, as plainName spells it. Export writes the first.
var columnNames = [columnCount][]string{
	stateColumn:            strings.Fields("state s from idstatefrom from_state state_from current_state start_state source src origin obs observation s_t state_t s0"),
	actionColumn:           strings.Fields("action a idaction act action_id a_t action_t"),
	nextColumn:             strings.Fields("next_state sp to idstateto to_state state_to next s_next next_s state_next s_prime state_prime statep new_state end_state ns successor destination dest dst target next_obs next_observation s_t1 s_tp1 state_t1 s1 s2"),
	probabilityColumn:      strings.Fields("probability p prob pr proba transition_probability transition_prob"),
	rewardColumn:           strings.Fields("reward r rew rewards r_t r_t1 reward_t"),
	doneColumn:             strings.Fields("done terminal terminated is_done is_terminal dones terminals"),
	sdColumn:               {"reward_sd"},
	gammaColumn:            {"transition_gamma"},
	aboutStateColumn:       {"about_state"},
	aboutEnvironmentColumn: {"about_environment"},
	truncatedColumn:        strings.Fields("truncated timeout timeouts"),
	episodeColumn:          strings.Fields("episode ep episode_id trajectory"),
}

var (
	prime       = regexp.MustCompile(`['′’_]$`)
	punctuation = regexp.MustCompile(`\(.*|\[.*|[^\pL\d]`)
)

// plainName drops a header's case, punctuation and units, and spells s′ as sp.
func plainName(header string) string {
	return punctuation.ReplaceAllString(prime.ReplaceAllString(strings.ToLower(header), "p"), "")
}

// columnOf returns the column that a header names, or -1.
func columnOf(header string) int {
	plain := plainName(header)
	return slices.IndexFunc(columnNames[:], func(names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.ReplaceAll(name, "_", "") == plain })
	})
}

// A sheet is a CSV file of transitions, or a log of experience.
type sheet struct {
	*data.Sheet
	position [columnCount]int // -1 where there is no such column
	ignored  []string
}

func (s *sheet) has(column int) bool { return s.position[column] >= 0 }

func (s *sheet) isLog() bool { return !s.has(probabilityColumn) }

const sheetHint = "name the columns state, action, next_state, reward, done, and probability unless it is a log"

// findSheet finds the header and its columns.
func findSheet(path string, text []byte) (*sheet, error) {
	s := &sheet{Sheet: data.FindSheet(path, text, func(header []string) int {
		found := map[int]bool{-1: true}
		for _, name := range header[:min(len(header), 200)] {
			found[columnOf(name)] = true
		}
		return len(found) - 2 // one name alone may be chance
	})}
	if s.Header == nil {
		return nil, s.At.Errorf("has no header that triad knows: %s", sheetHint)
	}
	for column := range s.position {
		s.position[column] = -1
	}
	for position, header := range s.Header {
		switch column := columnOf(header); {
		case column >= 0 && s.has(column):
			return nil, s.At.Errorf("the columns %q and %q both mean %s: keep one", s.Header[s.position[column]], header, columnNames[column][0])
		case column >= 0:
			s.position[column] = position
		case !slices.Contains([]string{"", "unnamed0", "index", "id", "row", "no", "t", "step", "time", "timestep"}, plainName(header)):
			s.ignored = append(s.ignored, header)
		}
	}
	return s, s.checkColumns()
}

// checkColumns refuses a sheet that lacks a column, or that would mean something else if a column
// that is not known were read.
func (s *sheet) checkColumns() error {
	for _, header := range s.ignored {
		plain := plainName(header)
		for _, column := range []int{stateColumn, actionColumn, nextColumn, probabilityColumn, rewardColumn, doneColumn} {
			name := columnNames[column][0]
			if !s.has(column) && (levenshtein.ComputeDistance(plain, name) <= len(name)/3 || strings.Contains(plain, name[:4])) {
				return s.At.Errorf("unknown column %q: if it holds the %s, name it so; otherwise give it another name", header, name)
			}
		}
		if s.isLog() && slices.Contains([]string{"count", "counts", "n", "weight", "frequency", "chance"}, plain) {
			return s.At.Errorf("the column %q cannot weight the rows of a log: repeat the rows, or give a probability column", header)
		}
	}
	for _, column := range []int{stateColumn, nextColumn, rewardColumn} {
		if !s.has(column) && (column != rewardColumn || s.isLog() || s.ignored != nil) {
			return s.At.Errorf("there is no %s column among %s: %s", columnNames[column][0], input.Of(s.Header), sheetHint)
		}
	}
	return nil
}

// A sheetRow is one transition. Its Outcome lacks Next.
type sheetRow struct {
	at                  input.Place
	state, action, next string
	mdp.Outcome
	first bool // in a log, it does not follow on from the row before
}

// each visits the transitions, and stops at the first error.
func (s *sheet) each(visit func(*sheetRow) error) error {
	var t sheetRow
	rows, ended, episode := 0, true, ""
	err := s.Each(func(row *data.Row) error {
		var fault error
		cell := func(column int) string { return row.Cell(s.position[column]) }
		number := func(column int, absent float64) (x float64) {
			if !s.has(column) || fault != nil || cell(column) == "" && column > rewardColumn {
				return absent
			}
			x, fault = row.Number(s.position[column], columnNames[column][0])
			return x
		}
		flag := func(column int) (is bool) {
			if fault == nil {
				is, fault = row.Flag(s.position[column], columnNames[column][0])
			}
			return is
		}
		first := ended || cell(episodeColumn) != episode || data.Name(cell(stateColumn)) != data.Name(t.next)
		t = sheetRow{row.At, cell(stateColumn), cell(actionColumn), cell(nextColumn), mdp.Outcome{
			Probability: number(probabilityColumn, 1), Reward: number(rewardColumn, 0), RewardSD: number(sdColumn, 0),
			Done: flag(doneColumn), OwnGamma: cell(gammaColumn) != "", Gamma: number(gammaColumn, 0),
		}, first}
		rows, ended, episode = rows+1, flag(truncatedColumn) || t.Done, cell(episodeColumn)
		switch {
		case t.state == "" || t.action == "" && s.has(actionColumn) || t.next == "" && !t.Done:
			return t.at.Errorf("the row lacks its state, action or next state: fill them in, or remove the row")
		case fault != nil:
			return fault
		case t.Fault() != "":
			return t.at.Errorf("%s", t.Fault())
		case !utf8.ValidString(t.state) || !utf8.ValidString(t.action) || !utf8.ValidString(t.next):
			return t.at.Errorf("a name is not valid text: save the file as UTF-8")
		}
		return visit(&t)
	})
	if err == nil && rows == 0 {
		return s.At.Errorf("there are no rows below the header")
	}
	return err
}

// parseSheet returns a sheet under the key transitions, beside the keys in its about columns.
func parseSheet(path string, text []byte) (*input.Value, error) {
	s, err := findSheet(path, text)
	if err != nil {
		return nil, err
	}
	document := oneKey("transitions", path, s)
	if !s.has(aboutStateColumn) && !s.has(aboutEnvironmentColumn) {
		return document, nil
	}
	keys := document.Data.(*input.Table)
	var states []*input.Value
	err = s.Each(func(row *data.Row) error {
		for _, column := range []int{aboutStateColumn, aboutEnvironmentColumn} {
			text := row.Cell(s.position[column])
			if text == "" {
				continue
			}
			v, err := input.ParseValue(text, row.At)
			table, ok := v.Data.(*input.Table)
			switch {
			case err != nil || !ok:
				return row.At.Errorf("%s = %s: expected keys of an environment file, as in { name = \"one\" }", columnNames[column][0], input.Of(text))
			case column == aboutStateColumn:
				states = append(states, v)
			default:
				keys.Keys, keys.Values = append(keys.Keys, table.Keys...), append(keys.Values, table.Values...)
			}
		}
		return nil
	})
	if states != nil {
		keys.Keys, keys.Values = append(keys.Keys, "states"), append(keys.Values, &input.Value{Place: s.At, Data: states})
	}
	return document, err
}

// find returns the number of the name that a cell stands for.
func find(names *input.Names, cell string) (int, bool) {
	if i, ok := names.Find(cell); ok {
		return i, true
	}
	return names.Find(data.Name(cell))
}
