package format_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/envs/internal/envtest"
	"example.com/triadlab.git/envs/mdp"
)

const plainSheet = "state,action,next_state,probability,reward,done\n1,go,0,0.25,-1.5,0\n1,go,1,0.75,1200,1\n0,go,1,1,0,0\n"

func fromSheet(text string) (*mdp.MDP, error) { return envtest.Parse("env.csv", []byte(text)) }

func TestSheetsAsSaved(t *testing.T) {
	want := envtest.Must(envtest.FromText(`states = 2
transitions = [{ from = 0, to = 1 }, { from = 1, to = 0, probability = 0.25, reward = -1.5 }, { from = 1, done = true, probability = 0.75, reward = 1200 }]`))
	edit := func(edits ...string) string { return strings.NewReplacer(edits...).Replace(plainSheet) }
	for name, text := range map[string]string{
		"plain":          plainSheet,
		"German Excel":   "\uFEFFsep=;\r\n" + edit(",", ";", ".", ",", "\n", ";\r\n", "1200", "1.200,0"),
		"tabs":           edit(",", "\t"),
		"old Mac":        edit("\n", "\r"),
		"title":          "State, action and reward of my task\n\n,,,\n" + edit("\n", "\n,,,,,\n"),
		"other names":    edit("state,action,next_state,probability,reward,done", `S, A, s′,"P(s'|s,a)",Reward ($),Terminated`),
		"index":          ",from,a,to,p,r,done\n0,1.0,go,0.0,25%,−1.5,False\n1,1.0,go,,3/4,1.2e3,TRUE\n2,0.0,go,1.0,1,0,\n",
		"savetxt":        "# " + edit(",", " "),
		"header again":   edit("0,go,1,1", "state,action,next_state,probability,reward,done\n0,go,1,1"),
		"another column": edit("done\n", "done,comment\n", ",1\n", ",1,\"a, b\"\n"),
	} {
		t.Run(name, func(t *testing.T) { envtest.Same(t, envtest.Must(fromSheet(text)), want) })
	}
}

func TestFaultsOfSheets(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"probability", "probabilty", `:1: unknown column "probabilty": if it holds the probability`},
		{"probability", "count", `:1: the column "count" cannot weight the rows of a log`},
		{"reward", "cost", ":1: there is no reward column"},
		{"next_state", "s", `:1: the columns "state" and "s" both mean state`},
		{"state,action,next_state,probability,reward,done\n", "", ": has no header that triad knows"},
		{"0.25", "0.15", `:2: state "1", action "go": probabilities sum to 0.9`},
		{"0.25", "25", ":2: probability = 25: must be from 0 to 1"},
		{"0.25", "0,25", ":2: the row has 7 cells, but the header has 6"},
		{"-1.5", "n/a", `:2: reward = "n/a": expected a finite number`},
		{"-1.5", "", `:2: reward = "": expected a finite number`},
		{"1200", `"1,200"`, `:3: "1,200" could be a decimal or have a mark for thousands`},
		{"1200,1", "1200,maybe", `:3: done = "maybe": expected true or false`},
		{"0,go,1,1", "0,go,home,1,0,0\nhome,go,hom_e,1", `:1: no row leaves state "hom_e": if it is a slip for "home"`},
		{"0,go,1,1", "0,go,,1", ":4: the row lacks its state, action or next state"},
		{"0,go,1,1", `0,"go,1,1`, ":4: not valid CSV"},
		{"0,go,1,1", "0,g\xf6,1,1", ":4: a name is not valid text: save the file as UTF-8"},
	} {
		_, err := fromSheet(strings.Replace(plainSheet, c.old, c.new, 1))
		refused(t, err, "env.csv"+c.want)
	}
}

func TestALogIsTheMDPOfItsCounts(t *testing.T) {
	// B pays 1 in three of its four steps, and A always leads to B, so batch TD values both at 3/4.
	m := envtest.Example("logged.csv").WithGamma(1)
	envtest.Near(t, "v, weighting and start", slices.Concat(envtest.Values(m), m.Weighting, m.Start), []float64{0.75, 0.75, 0.2, 0.8, 0.25, 0.75}, 1e-15)

	m = envtest.Must(fromSheet("s,a,r,sp\n" + strings.Repeat("x,stay,1,x\nx,stay,0,x\nx,stay,1,x\nx,leave,2,end\n", 1000))).WithGamma(0.5)
	if got := fmt.Sprint(m.States, m.Terminal, m.Behavior[:2], len(m.Pairs[0].Outcomes)); got != "[x end] [false true] [0.75 0.25] 2" {
		t.Errorf("got %s", got)
	}
	// v = ¾ (⅔ + ½ v) + ¼ · 2.
	envtest.Near(t, "the behavior's return", []float64{m.Return(m.Behavior)}, []float64{1.6}, 1e-15)
}

func TestReadLog(t *testing.T) {
	m := envtest.Must(envtest.FromText("terminal = 'end'\ntransitions = [{ from = ['a', 'b'], action = 'on', to = 'b' }, { from = 'b', action = 'off', to = 'end' }]"))
	read := func(rows string) ([]envs.Step, error) {
		return envs.ReadLog(filepath.Join(envtest.Folder(t, "log.csv", "s,a,r,sp,truncated\n"+rows), "log.csv"), m)
	}
	steps := envtest.Must(read("a,on,1,b,0\nb,on,2,b,1\nb,off,3,end,0\na,on,4,b,0\na,on,5,b,0\n"))
	if got := fmt.Sprint(steps); got != "[{0 1 1 false false} {1 1 2 false true} {2 0 3 true true} {0 1 4 false true} {0 1 5 false true}]" {
		t.Errorf("got %s", got)
	}
	for rows, want := range map[string]string{
		"a,on,1,b\nc,on,1,b": `log.csv:3: unknown state "c"`,
		"a,of,1,b":           `log.csv:2: unknown action "of"`,
		"a,off,1,b":          `log.csv:2: state "a" does not offer the action "off"`,
		"":                   "log.csv:1: there are no rows",
	} {
		_, err := read(rows)
		refused(t, err, want)
	}
}

func TestASheetMeansWhatAGymnasiumTableDoes(t *testing.T) {
	sheet := envtest.Must(fromSheet("s,a,p,sp,r,done\n0,0,0.5,0,1,False\n0,0,0.5,1,2,True\n1,0,1,1,0,True\n"))
	envtest.Same(t, sheet, envtest.Must(envtest.Parse("env.json", []byte("[[[[0.5, 0, 1, false], [0.5, 1, 2, true]]], [[[1, 1, 0, true]]]]"))))
}
