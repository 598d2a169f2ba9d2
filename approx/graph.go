package approx

import (
	"fmt"
	"sync"

	"gorgonia.org/gorgonia"

	"example.com/triadlab.git/approx/internal/program"
	"example.com/triadlab.git/internal/input"
)

// MaxWeights is the most weights that a network may have.
const MaxWeights = 30_000_000

// A Graph is what an Approximator builds its value function on.
type Graph struct {
	Input   *gorgonia.Node // a state's features, as a vector
	Outputs int            // how many values to compute from them
	Options

	weights gorgonia.Nodes
	starts  []normal // the distribution that each block of weights is drawn from
	size    float64  // a float, so that an absurd shape cannot overflow it

	hidden    gorgonia.Nodes // what Activate has returned
	output    *gorgonia.Node
	scales    *gorgonia.Node // an input: how much each output counts in the gradients
	gradients gorgonia.Nodes // of scales·output, one for each block of weights
}

type normal struct{ mean, sd float64 }

// Weights adds a block of weights of the given shape, a scalar if there is none, whose entries
// start as draws from N(0, sd²). The weight vector is the blocks in order, each row by row.
func (g *Graph) Weights(sd float64, shape ...int) *gorgonia.Node {
	return g.block(normal{sd: sd}, shape)
}

// WeightsAt is Weights for a block whose entries all start at the given value.
func (g *Graph) WeightsAt(value float64, shape ...int) *gorgonia.Node {
	return g.block(normal{mean: value}, shape)
}

func (g *Graph) block(start normal, shape []int) *gorgonia.Node {
	size := 1.0
	for _, n := range shape {
		size *= float64(n)
	}
	block := variable(g.Input.Graph(), fmt.Sprint("weights", len(g.weights)), shape...)
	g.weights, g.starts, g.size = append(g.weights, block), append(g.starts, start), g.size+size
	return block
}

// Activate applies the Normalization to a layer, and then the Activation: ReLU if that is empty.
func (g *Graph) Activate(x *gorgonia.Node) (*gorgonia.Node, error) {
	switch g.Normalization {
	case "none", "":
	case "layer":
		if x.Shape().TotalSize() < 2 {
			return nil, input.Errorf(`normalization = "layer" turns a layer of one unit into 0: make each hidden layer wider`)
		}
		x = layerNorm(x)
	default:
		return nil, input.Errorf("normalization = %q: use none or layer", g.Normalization)
	}
	activate := map[string]func(*gorgonia.Node) (*gorgonia.Node, error){"": gorgonia.Rectify, "relu": gorgonia.Rectify, "tanh": gorgonia.Tanh}[g.Activation]
	if activate == nil {
		return nil, input.Errorf("activation = %q: use relu or tanh", g.Activation)
	}
	h, err := activate(x)
	g.hidden = append(g.hidden, h)
	return h, err
}

// layerNorm is (z − mean z) / √(var z + 10⁻⁵) over the units of a layer, with no learned gain or bias.
func layerNorm(z *gorgonia.Node) *gorgonia.Node {
	must := gorgonia.Must
	centred := must(gorgonia.Sub(z, must(gorgonia.Mean(z))))
	variance := must(gorgonia.Mean(must(gorgonia.Square(centred))))
	sd := must(gorgonia.Sqrt(must(gorgonia.Add(variance, gorgonia.NewConstant(1e-5)))))
	return must(gorgonia.HadamardProd(centred, must(gorgonia.Inverse(sd))))
}

// variable adds an input node. It needs a name, or gorgonia merges it with others of its shape.
func variable(g *gorgonia.ExprGraph, name string, shape ...int) *gorgonia.Node {
	if len(shape) == 0 {
		return gorgonia.NewScalar(g, gorgonia.Float64, gorgonia.WithName(name))
	}
	return gorgonia.NewTensor(g, gorgonia.Float64, len(shape), gorgonia.WithShape(shape...), gorgonia.WithName(name))
}

// building serialises the building of graphs, since gorgonia's share constant nodes such as 1.
var building sync.Mutex

// newGraph defines a's graph and has gorgonia differentiate it.
func newGraph(a Approximator, inputs, outputs int, o Options) (g *Graph, err error) {
	building.Lock()
	defer building.Unlock()
	defer recoverInto(&err)

	g = &Graph{Input: variable(gorgonia.NewGraph(), "input", inputs), Outputs: outputs, Options: o}
	g.output, err = a.Define(g)
	if err != nil {
		return nil, err
	}
	switch {
	case a.features == nil && g.size > MaxWeights:
		return nil, input.Errorf("approximator = %q would have %.0f weights on %d features, and the limit is %d: "+
			"use narrower hidden layers or fewer features", a.Name, g.size, inputs, MaxWeights)
	case len(g.weights) == 0:
		return nil, fmt.Errorf("it has no weights: ask for them with Graph.Weights")
	case g.output == nil:
		return nil, fmt.Errorf("its Define returned no node")
	case g.output.DataSize() != outputs && (outputs != 1 || !g.output.IsScalar()):
		return nil, input.Errorf("approximator = %q gives values of shape %v, and this task needs %d for each state",
			a.Name, g.output.Shape(), outputs)
	}
	return g, g.differentiate()
}

// differentiate adds the gradients of scales·output. One backward pass then serves any
// combination of a state's outputs.
func (g *Graph) differentiate() (err error) {
	if err := g.checkOperations(); err != nil {
		return err
	}
	if g.output.Dims() > 1 {
		g.output = gorgonia.Must(gorgonia.Reshape(g.output, []int{g.Outputs}))
	}
	g.scales = variable(g.Input.Graph(), "scales", g.output.Shape()...)
	g.gradients, err = gorgonia.Grad(gorgonia.Must(gorgonia.Mul(g.output, g.scales)), g.weights...)
	return err
}

// compile lowers the graph and its gradients. The error names what it cannot lower.
func (g *Graph) compile() (p *program.Program, err error) {
	defer recoverInto(&err)
	return program.Compile(program.Source{
		Input: g.Input, Scales: g.scales, Weights: g.weights, Output: g.output, Hidden: g.hidden, Gradients: g.gradients,
	})
}

// recoverInto turns a panic, which is how gorgonia reports many faults in a graph, into an error.
func recoverInto(err *error) {
	switch cause := recover().(type) {
	case nil:
	case error:
		*err = cause
	default:
		*err = fmt.Errorf("%v", cause)
	}
}
