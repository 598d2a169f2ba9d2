package approx

import (
	"gorgonia.org/gorgonia"

	"example.com/triadlab.git/approx/internal/program"
)

// A machine runs a Graph on gorgonia's tape machine. Fill weights, input and scales, call run,
// and read output and gradient.
type machine struct {
	weights, input, scales []float64
	output, gradient       []float64

	graph   *Graph
	vm      gorgonia.VM
	results []gorgonia.Value // the output, then the gradient of each block of weights
}

func newMachine(g *Graph) *machine {
	building.Lock()
	defer building.Unlock()
	size := int(g.size)
	m := &machine{
		weights: make([]float64, size), input: make([]float64, g.Input.DataSize()), scales: make([]float64, g.Outputs),
		output: make([]float64, g.Outputs), gradient: make([]float64, size),
		graph: g, results: make([]gorgonia.Value, 1+len(g.gradients)),
	}
	// The machine overwrites a value after its last use, unaware that a reshape or slice may share
	// its memory. It spares the derivatives of inputs, so every node is declared to be one.
	for _, n := range g.Input.Graph().AllNodes() {
		if n.Op() != nil {
			gorgonia.SetDerivOf(n, g.Input)
		}
	}
	gorgonia.Read(g.output, &m.results[0])
	for i, gradient := range g.gradients {
		gorgonia.Read(gradient, &m.results[1+i])
	}
	m.vm = gorgonia.NewTapeMachine(g.Input.Graph())
	return m
}

func (m *machine) run() (err error) {
	defer recoverInto(&err)
	defer m.vm.Reset()
	bind(m.input, m.graph.Input)
	bind(m.scales, m.graph.scales)
	bind(m.weights, m.graph.weights...)
	if err := m.vm.RunAll(); err != nil {
		return err
	}
	copy(m.output, program.Entries(m.results[0]))
	rest := m.gradient
	for _, block := range m.results[1:] {
		rest = rest[copy(rest, program.Entries(block)):]
	}
	return nil
}

// bind gives the nodes consecutive parts of data as their values.
func bind(data []float64, nodes ...*gorgonia.Node) {
	for _, n := range nodes {
		size := n.Shape().TotalSize()
		if err := gorgonia.Let(n, program.ValueOf(n, data[:size:size])); err != nil {
			panic(err)
		}
		data = data[size:]
	}
}
