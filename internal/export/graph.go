package export

import (
	"cmp"
	"fmt"

	"example.com/nnctl/layer/formula"
)

// A graph turns formulas into ONNX nodes. An array becomes a tensor of shape [N, width], or [width] if it is constant.
type graph struct {
	graphProto
	tensors map[*formula.Array]string
	taken   map[string]int // how often each name was asked for
	// precision and prefix are those of the constants to come.
	precision elementType
	prefix    string
}

// tensor returns the name of an array's tensor, after adding the nodes that it needs.
func (g *graph) tensor(a *formula.Array) string {
	if a.Op == "Const" { // one constant may be needed in both precisions
		return g.constant(a, g.precision, a.Width)
	}
	if g.tensors[a] == "" {
		g.tensors[a] = g.translate(a)
	}
	return g.tensors[a]
}

func (g *graph) translate(a *formula.Array) string {
	x := g.tensor(a.Args[0])
	switch a.Op {
	case "Named":
		return x
	case "Linear":
		return g.node("Gemm", []string{x, g.constant(a.Args[1], g.precision, a.Width, a.Args[0].Width)}, intAttribute("transB", 1))
	case "Lookup":
		return g.node("Gather", []string{g.tensor(a.Args[1]), g.cast(x, intType)})
	case "Pick":
		return g.node("Gather", []string{x, g.constant(formula.Const(floats(a.Places)...), intType, a.Width)}, intAttribute("axis", -1))
	case "Sum":
		return g.node("ReduceSum", []string{x, g.constant(formula.Const(-1), intType, 1)})
	case "Largest":
		return g.node("ReduceMax", []string{x}, intsAttribute("axes", -1))
	case "ArgMax":
		return g.cast(g.node("ArgMax", []string{x}, intAttribute("axis", -1)), g.precision)
	}
	args := []string{x}
	for _, arg := range a.Args[1:] {
		args = append(args, g.tensor(arg))
	}
	switch a.Op {
	case "Join":
		return g.node("Concat", args, intAttribute("axis", 1))
	case "IfLess", "IfEqual":
		return g.node("Where", []string{g.node(a.Op[len("If"):], args[:2]), args[2], args[3]})
	case "IfMissing":
		return g.node("Where", []string{g.node("IsNaN", args[:1]), args[1], args[2]})
	}
	return g.node(a.Op, args) // the other operations have their ONNX names
}

// convert has all later uses of an array see it in another precision.
func (g *graph) convert(a *formula.Array, to elementType) { g.tensors[a] = g.cast(g.tensor(a), to) }

func (g *graph) cast(tensor string, to elementType) string {
	return g.node("Cast", []string{tensor}, intAttribute("to", int(to)))
}

func (g *graph) node(op string, inputs []string, attributes ...message) (output string) {
	output = g.unique(op)
	g.nodes = append(g.nodes, nodeProto("", op, inputs, output, attributes...))
	return output
}

func (g *graph) constant(a *formula.Array, t elementType, shape ...int) string {
	name := g.unique(g.prefix + cmp.Or(a.Name, "Const"))
	g.initializers = append(g.initializers, tensorProto(name, t, a.Numbers, shape...))
	return name
}

// unique returns a name that no column and no other tensor has.
func (g *graph) unique(wanted string) string {
	name := wanted
	for g.taken[name] > 0 {
		g.taken[wanted]++
		name = fmt.Sprint(wanted, "_", g.taken[wanted])
	}
	g.taken[name] = 1
	return name
}
