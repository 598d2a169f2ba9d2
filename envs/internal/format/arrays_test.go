package format_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/envs/internal/envtest"
	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/note"
)

const matrixFile = "gamma = 0.9\nP = [[[1, 0, 0], [0.5, 0.5, 0], [0, 0.25, 0.75]], [[0, 1, 0], [0, 0, 1], [1, 0, 0]]]\nR = [[1, 2], [3, 4], [5, 6]]\n"

func noted(m *mdp.MDP, kind note.Kind) bool {
	return slices.ContainsFunc(m.Notes, func(n note.Note) bool { return n.Kind == kind })
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if !input.IsError(err) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v\nwant %s", err, want)
	}
}

// Under action 1, v(0) = 3 + 0.9 v(1) and v(1) = 2 + 0.9 (0.7 v(0) + 0.3 v(1)). types.npz, which
// numpy compressed, has float32, big-endian integers, Fortran order, strings and an object to pass over.
func TestOneMDPInEveryFormat(t *testing.T) {
	for _, name := range []string{"arrays.npz", "arrays.json", "matrix.toml", "rows.csv", "types.npz"} {
		m := envtest.Example(name)
		if name == "rows.csv" || name == "arrays.npz" {
			m = m.WithGamma(0.9)
		}
		if name != "rows.csv" && !noted(m, mdp.ToolboxOrder) {
			t.Errorf("%s does not say how its square arrays were read", name)
		}
		envtest.Near(t, name, envtest.Must(m.Optimal(0)).V, []float64{3.99 / 0.163, 3.89 / 0.163}, 1e-13)
	}
	m := envtest.Example("types.npz")
	if got := fmt.Sprint(m.Name, m.States, m.Target, m.Features.Dense().RawMatrix().Data, noted(m, mdp.Ignored)); got != "typed[low höch] [0 1 1 0] [1 0 1 1] true" {
		t.Errorf("got %s", got)
	}
}

func TestShapesOfArrays(t *testing.T) {
	p := strings.Split(matrixFile, "\n")[1]
	const byPair, byState = "\nR = [[1, 2], [3, 4], [5, 6]]", "\nR = [[1, 1], [2, 2], [3, 3]]"
	for text, plain := range map[string]string{
		p + "\nR = [[1, 3, 5], [2, 4, 6]]":                                                                      p + byPair,
		p + "\nR = [[[1, 9, 9], [3, 3, 9], [9, 5, 5]], [[9, 2, 9], [9, 9, 4], [6, 9, 9]]]":                      p + byPair,
		"P = [[[1, 0, 0], [0, 1, 0]], [[0.5, 0.5, 0], [0, 0, 1]], [[0, '1/4', 0.75], [1, 0, 0]]]" + byPair:      p + byPair,
		"P = [[[1, 0], [0, 1], [0, 0]], [[0.5, 0], [0.5, 0], [0, 1]], [[0, 1], [0.25, 0], [0.75, 0]]]" + byPair: p + byPair,
		p + "\nR = [1, 2, 3]":       p + byState,
		p + "\nR = [[1], [2], [3]]": p + byState,
		"P = [[0, 1], [1, 0]]\nR = [[0, 7], [8, 0]]\nactions = 'go'": "transitions = [{ from = 0, to = 1, reward = 7 }, { from = 1, to = 0, reward = 8 }]",

		// The ways to end an episode, and to leave an action out.
		"P = [[0, 1], [0, 1]]\nR = [7, 0]\nactions = 'go'":                 "terminal = 1\ntransitions = [{ from = 0, to = 1, reward = 7 }]",
		"P = [[0, 1], [1, 0]]\nterminal = [false, true]\nactions = 'go'":   "terminal = 1\ntransitions = [{ from = 0, to = 1 }]",
		"P = [[0, 1], [0, 0]]\nR = [1, 7]\nactions = 'go'":                 "transitions = [{ from = 0, to = 1, reward = 1 }, { from = 1, done = true, reward = 7 }]",
		"P = [[0, 1], [1, 0]]\ndone = [[0, 0], [true, 0]]\nactions = 'go'": "transitions = [{ from = 0, to = 1 }, { from = 1, done = true }]",
		"P = [[[1]], [[0]], [[1]]]\nR = [[1, 0, -inf]]":                    "actions = 3\ntransitions = [{ from = 0, action = 0, to = 0, reward = 1 }]",
	} {
		t.Run(text, func(t *testing.T) {
			envtest.Same(t, envtest.Must(envtest.FromText(text)), envtest.Must(envtest.FromText(plain)))
		})
	}
}

func TestFaultsOfArrays(t *testing.T) {
	const ring = `{"P": [[0, 1],` + "\n" + `[1, 0]]`
	for text, want := range map[string]string{
		`{"P": [[0, 1],` + "\n" + `[0.9, 0]]}`:  `a.json:2: state "1", action "0": probabilities sum to 0.9`,
		`{"P": [[0, 1],` + "\n" + `[2, -1]]}`:   `a.json:2: state "1", action "0", next state number 0: probability = 2: must be from 0 to 1`,
		`{"P": [[0, 1],` + "\n" + `[1]]}`:       "a.json:2: P = [1]: expected a list of 2",
		`{"P": [[0, 1, 0], [1, 0, 0]]}`:         "P has the shape (2, 3)",
		`{"R": [1]}`:                            `has no P among ["R"]`,
		ring + `, "R": [1, 2, 3]}`:              "R has the shape (3): expected (2) by state",
		ring + `, "R": [1, NaN]}`:               "a.json:2: not valid JSON",
		ring + `, "R": [1, null]}`:              `R = "null": expected a number`,
		ring + `, "done": [0, 1]}`:              "give terminal for states",
		ring + `, "R": [0, 1], "terminal": 1}`:  `state "1" is terminal, but R pays there`,
		ring + `, "states": ["a"]}`:             "P has 2 states and 1 actions, but 1 and 1 are listed",
		ring + `, "features": [[1], [2], [3]]}`: "features has the shape (3, 1), but there are 2 states",
		`{"P": [[[1]], [[0]]], "R": [[1, 5]]}`:  "P is all zeros, but R is 5",
	} {
		_, err := envtest.Parse("a.json", []byte(text))
		refused(t, err, want)
	}
	_, err := envs.Open(envtest.ExamplePath("objects.npz"), "", nil)
	refused(t, err, "objects are never unpickled")
	_, err = envtest.Parse("mdp.mat", []byte("MATLAB 5.0 MAT-file"))
	refused(t, err, "is in no format that triad reads: those are an environment file (.toml)")
}

func TestArchivesThatLieAreRefused(t *testing.T) {
	array := func(shape string) string {
		header := "{'descr': '<f8', 'fortran_order': False, 'shape': " + shape + ", }\n"
		return "\x93NUMPY\x01\x00" + string([]byte{byte(len(header)), 0}) + header + "\x00\x00\x00\x00\x00\x00\xf0\x3f"
	}
	for _, c := range []struct {
		member string
		size   uint64
		want   string
	}{
		{array("(1, 1)"), 1 << 40, "above the limit of 256 MB"},
		{array("(2, 2)"), 0, "is damaged"},
		{array("(4294967296, 4294967296)"), 0, "above the limit of 32000000 numbers"},
		{array("(-1, -1)"), 0, "is empty"},
		{"\x93NUMPY\x02\x00\xff\xff\xff\xff{}", 0, "is damaged"},
		{"\x93NUMPY\x01\x00\x04\x00none", 0, "is damaged"},
	} {
		var b bytes.Buffer
		archive, size := zip.NewWriter(&b), uint64(len(c.member))
		member := envtest.Must(archive.CreateRaw(&zip.FileHeader{Name: "P.npy", CompressedSize64: size, UncompressedSize64: max(size, c.size)}))
		envtest.Must(member.Write([]byte(c.member)))
		_, err := envtest.Parse("a.npz", envtest.Must(&b, archive.Close()).Bytes())
		refused(t, err, c.want)
	}
}

func TestFeaturesFromAFile(t *testing.T) {
	// The least eigenvalue and the fixed point below are numpy's.
	want := envtest.Example("features.toml")
	envtest.Near(t, "least eigenvalue", envtest.Rates(want)[:1], []float64{0.117535}, 1e-6)
	for _, c := range [][2]string{
		{"phi.npy", string(envtest.Must(os.ReadFile(envtest.ExamplePath("phi.npy"))))},
		{"savetxt.txt", "# x y\n1 0\n0.5 1\n1 1\n"},
		{"pandas.csv", ",0,1\n0,1.0,0.0\n1,0.5,1.0\n2,1.0,1.0\n"},
		{"no-index.csv", "0,1\n1.0,0.0\n0.5,1.0\n1.0,1.0\n"},
		{"r.csv", "\"\",\"V1\",\"V2\"\n\"1\",1,0\n\"2\",0.5,1\n\"3\",1,1\n"},
		{"by-name.csv", "c,1,1\na,1,0\nb,1/2,1\n"},
		{"excel.csv", "\uFEFFMy features, 2nd try;;\r\n;;\r\nState;x1;x2\r\nA;1;0\r\nB;0,5;1\r\nC;1;1\r\n;;\r\n"},
	} {
		t.Run(c[0], func(t *testing.T) {
			text := strings.Replace(string(envtest.Must(os.ReadFile(envtest.ExamplePath("features.toml")))), "phi.csv", c[0], 1)
			envtest.Same(t, envtest.Must(envs.Open("features.toml", envtest.Folder(t, "features.toml", text, c[0], c[1]), nil)), want)
		})
	}
}

func TestAWeightingOfCounts(t *testing.T) {
	w, _ := envtest.FixedPoint(envtest.Example("weighting-counts.toml"))
	envtest.Near(t, "w", w, []float64{-7.119, -5.763}, 5e-4)
}
