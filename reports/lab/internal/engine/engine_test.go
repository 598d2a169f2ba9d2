package engine

import (
	"encoding/json"
	"html"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/learn"
	"example.com/triadlab.git/triad/result"
)

// A session is an engine with a page that keeps what it is sent.
type session struct {
	testing.TB
	*Engine
	replies chan Reply
	id      int
}

func newSession(t testing.TB) *session {
	s := &session{TB: t, replies: make(chan Reply, 1000)}
	s.Engine = New(func(r Reply) { s.replies <- r }, func() {})
	return s
}

func (s *session) start(link, want string) {
	s.id++
	s.Ask(Request{ID: s.id, Link: link, Want: want})
}

// ask returns all replies to a request as one.
func (s *session) ask(link, want string) Reply {
	s.start(link, want)
	all := Reply{Parts: map[string]string{}}
	for !all.Done {
		if r := <-s.replies; r.ID == s.id {
			for id, part := range r.Parts {
				all.Parts[id] = part
			}
			if r.Texts != nil {
				all.Texts = r.Texts
			}
			all.File, all.Faults, all.Done = append(all.File, r.File...), r.Faults, r.Done
		}
	}
	return all
}

func (s *session) must(link, want string) Reply {
	s.Helper()
	r := s.ask(link, want)
	if r.Faults != nil {
		s.Fatalf("%s: %v", link, r.Faults)
	}
	return r
}

// shows checks that the text of a part holds each of some phrases.
func (s *session) shows(r Reply, part string, phrases ...string) {
	s.Helper()
	text := html.UnescapeString(strings.Join(strings.Fields(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(r.Parts[part], " ")), " "))
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			s.Errorf("%s shows %q, without %q", part, text, phrase)
		}
	}
}

func (s *session) rows(link string) []result.Row {
	s.Helper()
	var set result.Set
	if err := json.Unmarshal(s.must(link, "results.json").File, &set); err != nil {
		s.Fatal(err)
	}
	return set.Results
}

func with(key, text string) string { return "&" + key + "=" + url.QueryEscape(text) }

const brief = "&seeds=1&steps=50"

func TestTourSaysWhatHappens(t *testing.T) {
	s := newSession(t)
	for i, stop := range Tour {
		r := s.must(TourLink(i+1), Page)
		s.shows(r, "tour", stop.Title)
		if !strings.Contains(r.Parts["verdict"], "verdict "+string(stop.Verdict)) {
			t.Errorf("stop %d is about a cell that %s, but shows %s", i+1, stop.Verdict, r.Parts["verdict"])
		}
		if row := s.player.setup.row(); stop.Verdict == result.Bounded && !(row.ValueError.Median < row.ValueError.Start/2) {
			t.Errorf("stop %d: the error does not fall: %v", i+1, row.ValueError)
		}
	}
}

// On θ → 2θ with equal weights, M = (1 − 2γ)/2 + 2(1 − γ) = 5/2 − 3γ, which is 0 at γ = 5/6.
// At γ = 0.5, M = 1, and the mean is stable for α below 2/M.
func TestEdgesAreOnTheSliders(t *testing.T) {
	s := newSession(t)
	r := s.must("env=theta-2theta"+brief, Page)
	s.shows(r, "edge-gamma", "unstable above 0.833")
	s.shows(r, "edge-alpha", "no step size is stable")
	if !strings.Contains(r.Parts["edge-gamma"], "left:83.3%;width:16.7%") {
		t.Errorf("the mark is misplaced: %s", r.Parts["edge-gamma"])
	}
	r = s.must("env=theta-2theta&gamma=0.5"+brief, Page)
	s.shows(r, "edge-alpha", "unstable above 2 ")
	s.shows(r, "spectrum", "the least is 1")
}

// From w = 1 the step 1 → 2 has δ = r + 2γ − 1 = 0.5 + 1.5 − 1, and x = 1.
func TestStepShowsItsArithmetic(t *testing.T) {
	const file = `gamma = 0.75
start = "a"
states = [{ name = "a", features = [1] }, { name = "b", features = [2] }]
behavior = { go = 0.999999, stay = 0.000001 }
target = { go = 1 }
transitions = [{ from = "*", action = "go", to = "b", reward = 0.5 }, { from = "*", action = "stay", to = "a" }]`
	s := newSession(t)
	link := "alpha=0.1" + brief + with("text", file)
	s.shows(s.must(link+"&at=1", Page), "update", "= r + γ v(b) − v(a) = 0.5 + 0.75 × 2 − 1 = 1", "= 0.1 × 1 × 1 × x = 0.1 x", "v(a) goes from 1 to 1.1", "from 2 to 2.2")
	later := s.must(link+"&at=30", Step)
	s.must(link+"&at=40", Step)
	if back := s.must(link+"&at=30", Step); back.Parts["update"] != later.Parts["update"] || back.Parts["verdict"] != "" {
		t.Errorf("going back gives %s, but going forward %s", back.Parts["update"], later.Parts["update"])
	}
	s.shows(s.must(link+"&at=999", Step), "player", "step 50 of 50")
	s.shows(s.must(link+"&at=3&method=gtd2", Page), "update", "not by α ρ δ x alone")
}

func TestEditsChangeTheProblem(t *testing.T) {
	s := newSession(t)
	// With the features 1 and c, M = ((1 − γc) + c²(1 − γ))/2.
	const base = "env=theta-2theta&gamma=0.75" + brief
	if m := s.rows(base + "&edit.features.1.0=3")[7].Theory.MinEigenvalue; math.Abs(float64(m)-(1-2.25+9*0.25)/2) > 1e-12 {
		t.Errorf("M = %v", m)
	}
	r := s.must("env=baird&edit.behavior.1=1/4&edit.reward.0=2&edit.weights.6=-3"+brief, Page)
	m, err := envs.Open(environmentFile, "", nil)
	if err != nil || string(m.TOML()) != r.Texts[textKey] {
		t.Fatal(err, r.Texts[textKey])
	}
	if !slices.Equal(m.Behavior[:4], []float64{0.75, 0.25, 6.0 / 7, 1.0 / 7}) || m.Pairs[0].Outcomes[5].Reward != 2 || m.Pairs[1].Outcomes[0].Reward != 0 || m.InitialWeights[6] != -3 || m.Summary != "" {
		t.Errorf("the edited file is\n%s", m.TOML())
	}
}

func TestTypedRuleEqualsItsBuiltin(t *testing.T) {
	s := newSession(t)
	const base = "env=random&seeds=2&steps=500"
	texts := s.must(base+"&method=tdrc&tdrc.beta=0.5", Page).Texts
	typed := base + with(ruleKey, texts[ruleKey]) + with(ownKey, texts[ownKey])
	if got, want := s.rows(typed)[7].Weights, s.rows(base + "&method=tdrc&tdrc.beta=0.5")[7].Weights; !slices.Equal(got, want) {
		t.Errorf("typed: %v, built in: %v", got, want)
	}
	if controls := s.must(typed, Page).Parts["controls"]; !strings.Contains(controls, `id="edge-my-rule.beta"`) {
		t.Error("the rule's own setting has no slider")
	}
}

func TestFaultsSayWhere(t *testing.T) {
	s := newSession(t)
	for link, want := range map[string]Fault{
		"gamma=2":                          {Key: "gamma", Message: "from 0 to 1"},
		"gamma=1":                          {Key: "gamma", Message: "never ends"},
		"gama=0.5":                         {Key: "gama", Message: `"gamma"`},
		"off_policy=maybe":                 {Key: "off_policy", Message: "true or false"},
		"env=bairdd":                       {Key: "env", Message: `nearest is "baird"`},
		"env=baird&text=%E":                {Message: "damaged"},
		"alpha=[0.1,0.2]":                  {Message: "one value"},
		"edit.reward.0=x":                  {Key: "edit.reward.0", Message: "not a number"},
		"edit.reward.99=1":                 {Key: "edit.reward.99", Message: "damaged"},
		"edit.features.0.-1=1":             {Key: "edit.features.0.-1", Message: "damaged"},
		"edit.behavior.0=1.5":              {Key: "edit.behavior.0", Message: "from 0 to 1"},
		with("text", "gamma = 0.9\nx = "):  {Key: "text", Line: 2},
		with("rule", "z = x\nw += zeta*z"): {Key: "rule", Line: 2, Message: "zeta"},
		"rule=w%2B%3Dx&own=k":              {Key: "own", Message: "a number"},

		"steps=1e12":                     {Key: "steps", Message: "limit"},
		"seeds=1e6&steps=1":              {Key: "seeds", Message: "limit"},
		"replay=100&batch=60000":         {Key: "steps", Message: "limit"},
		"params.states=1e5":              {Key: "params.states", Message: "limit"},
		"approximator=mlp&hidden=4096x9": {Key: "hidden", Message: "limit"},
		strings.Repeat("x", MaxLink+1):   {Message: "limit"},
	} {
		faults := s.ask(link, Page).Faults
		if len(faults) == 0 || faults[0].Key != want.Key || faults[0].Line != want.Line || !strings.Contains(faults[0].Message, want.Message) {
			t.Errorf("%.40s: got %#v, want %#v", link, faults, want)
		}
	}
}

// Every setting and every key of an environment file is given the path of a file that it could read.
// Its answer must be what it was before the file existed.
func TestNoKeyReachesAFile(t *testing.T) {
	s, dir := newSession(t), t.TempDir()
	contents := map[string]string{
		".toml": string(envs.Starter()), ".csv": strings.Repeat("1,2\n", 7),
		".json": `{"P": [[[1]]], "R": [1], "gamma": 0.5}`,
	}
	keys := []string{"Env", "features", "params.features", "initial_weights", "transitions", "gymnasium", "action_features"}
	for _, d := range triad.Settings() {
		keys = append(keys, d.Name)
	}
	for extension, text := range contents {
		path := filepath.Join(dir, "file"+extension)
		answers := func() (all []Reply) {
			for _, key := range keys {
				all = append(all, s.ask("approximator=mlp&hidden=2"+brief+with(key, path), experimentFile),
					s.ask(brief+with(textKey, "gamma = 0.5\n"+key+" = "+strconv.Quote(path)), experimentFile))
			}
			return all
		}
		without := answers()
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		for i, got := range answers() {
			if got.Faults == nil || !slices.Equal(got.Faults, without[i].Faults) {
				t.Errorf("%s = %s: %v, but without the file %v", keys[i/2], path, got.Faults, without[i].Faults)
			}
		}
	}
	if r := s.ask("env=baird", "../go.mod"); r.Faults == nil || r.File != nil {
		t.Error("a request named a file to download")
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `<img src=x onerror="a()">'&`
	q := strconv.Quote(name)
	file := "name = " + q + "\nsummary = " + q + "\ngamma = 0.9\nstates = [{ name = " + q + ", features = [1, 2] }]\ntransitions = [{ from = " + q + ", action = " + q + ", to = " + q + ", reward = 1 }]"
	s := newSession(t)
	for _, task := range []string{"prediction", "control"} {
		link := "at=1&task=" + task + brief + with(textKey, file)
		r := s.must(link+with(pinKey, link+"&edit.reward.0=2"), Page)
		for id, part := range r.Parts {
			if strings.Contains(part, "<img") || strings.Contains(part, `"a()"`) {
				t.Errorf("%s holds markup: %s", id, part)
			}
		}
		for _, id := range []string{"problem", "table", "update", "diagram", "pin"} {
			s.shows(r, id, name)
		}
	}
}

func TestEveryBuiltinHasAPage(t *testing.T) {
	s := newSession(t)
	var links []string
	for _, b := range envs.Catalog() {
		links = append(links, "env="+b.Name+"&approximation=false")
	}
	for _, name := range learn.Names() {
		if links = append(links, "env=theta-2theta&method="+name); !learn.Lookup(name).Serves(learn.Prediction) {
			links[len(links)-1] += "&task=control"
		}
	}
	links = append(links, "env=baird&updates=expected", "env=baird&dataset=20", "env=baird&n=3", "env=random&params.features=2&bootstrapping=false",
		"env=theta-2theta&task=control&approximator=mlp&hidden=2&alpha=0.001&replay=9&batch=2&target_period=5&double=true&priority=0.5")
	for _, link := range links {
		// The player alone, as the other cells and the edges of a large problem take seconds.
		l, _ := parseLink(link + brief + "&at=2")
		setup, err := open(l)
		a := &answer{Engine: s.Engine, setup: setup, ctx: t.Context()}
		for _, stage := range []func() error{a.showControls, a.showChosen, a.showStep} {
			if err == nil {
				err = stage()
			}
		}
		if err != nil {
			t.Fatalf("%s: %v", link, err)
		}
		for len(s.replies) > 0 {
			for id, part := range (<-s.replies).Parts {
				if strings.Contains(part, "%!") || strings.Contains(part, "NaN") {
					t.Errorf("%s: %s is ill-formed: %.2000s", link, id, part)
				}
			}
		}
	}
}

func TestLongRunDrawsAsItGoesUntilCancelled(t *testing.T) {
	s := newSession(t)
	s.start("env=theta-2theta&task=control&gamma=0.5&approximator=mlp&alpha=0.0001&seeds=1&steps=1e8", Page)
	var r Reply
	for r.Parts["curve"] == "" && !r.Done {
		r = <-s.replies
	}
	s.shows(r, "verdict", "Training")
	s.shows(r, "curve", "each seed so far")
	s.shows(s.must("env=baird"+brief, Page), "verdict", "full triad")
	select {
	case r := <-s.replies:
		t.Errorf("a reply to request %d came after the last", r.ID)
	case <-time.After(2 * frame):
	}
}

// BenchmarkThousandChanges gives the live heap after 100 changes and after 1,000, no two alike.
func BenchmarkThousandChanges(b *testing.B) {
	s := newSession(b)
	heapAfter := func(from, to int) float64 {
		for i := from; i < to; i++ {
			s.must("env=theta-2theta&steps=200&at=5"+with(ruleKey, "w += alpha*rho*delta*x/"+strconv.Itoa(i+1)), Page)
		}
		runtime.GC()
		var m runtime.MemStats
		runtime.ReadMemStats(&m)
		return float64(m.HeapAlloc) / 1e6
	}
	for b.Loop() {
		b.ReportMetric(heapAfter(0, 100), "MB/100")
		b.ReportMetric(heapAfter(100, 1000), "MB/1000")
	}
}
