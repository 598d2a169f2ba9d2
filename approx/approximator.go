package approx

import (
	"fmt"
	"slices"
	"sync"

	"gorgonia.org/gorgonia"

	"example.com/triadlab.git/envs/sparse"
)

// An Approximator is a family of value functions, written as a gorgonia graph.
type Approximator struct {
	Name    string
	Summary string   // one line, for help texts
	Uses    []string // which of the settings "hidden", "activation" and "normalization" Define reads

	// Define builds the outputs from g.Input and from weights that it asks g for: a vector of
	// g.Outputs values, or a scalar if there is only one. It may use gorgonia.Must. It is called
	// more than once, and must build the same graph each time.
	Define func(g *Graph) (*gorgonia.Node, error)

	// features is set where v(p) = w·x(p). It returns the rows x(p) and the initial weights.
	features func(Domain) (*sparse.Matrix, []float64)
}

var registry = struct {
	sync.RWMutex
	list []Approximator
}{list: []Approximator{table, linear, mlp, spiral, vanHasselt}}

// Register makes an approximator available by its name, to Build and to experiment files.
// It panics if the name is empty or taken, or Define is nil.
func Register(a Approximator) {
	registry.Lock()
	defer registry.Unlock()
	if a.Name == "" || a.Define == nil {
		panic("approx: an approximator needs a Name and a Define function")
	}
	if slices.ContainsFunc(registry.list, func(b Approximator) bool { return b.Name == a.Name }) {
		panic(fmt.Sprintf("approx: there is already an approximator named %q", a.Name))
	}
	registry.list = append(registry.list, a)
}

// Lookup returns the approximator of the given name.
func Lookup(name string) (Approximator, bool) {
	registry.RLock()
	defer registry.RUnlock()
	for _, a := range registry.list {
		if a.Name == name {
			return a, true
		}
	}
	return Approximator{}, false
}

// Names lists the approximators: the built-in ones, then the others as they were registered.
func Names() []string {
	registry.RLock()
	defer registry.RUnlock()
	names := make([]string, len(registry.list))
	for i, a := range registry.list {
		names[i] = a.Name
	}
	return names
}
