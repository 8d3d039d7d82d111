package trace

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/nnctl/internal/part"
	"example.com/nnctl/layer"
	"example.com/nnctl/loss"
	"example.com/nnctl/optim"
)

// mostFactors is the longest chain that is written out for a weight.
const mostFactors = 5

// An explainer sets the numbers of a step in formulas.
type explainer struct {
	*network
	*notation
	known map[string]float32 // every number so far, by name
	// links holds, for each value, the ways in which the next layer depends on it.
	links map[string][]link
	// chains holds, for each value, factors whose product is the error's derivative by it.
	chains map[string][]Equation
}

// A link leads to an output of a layer, with that output's derivative by one input.
type link struct {
	to    string
	slope Equation
}

// explain describes a step up to its update. Call finish after that, and a new forward pass.
func explain(n *network, names *notation, at *snapshot) (d *Detail, finish func()) {
	e := &explainer{n, names, map[string]float32{}, map[string][]link{}, map[string][]Equation{}}
	e.learn(at)
	d = &Detail{Inputs: e.givens(names.values[0]), Targets: e.givens(names.targets)}
	for i := range n.Layers {
		d.Forward = append(d.Forward, e.forwardThrough(i))
	}
	forward, backward := e.throughLoss()
	d.Forward, d.Backward = append(d.Forward, forward), []Stage{backward}
	for i := n.top - 1; i >= 0; i-- {
		if stage := e.backThrough(i); len(stage.Equations) > 0 {
			d.Backward = append(d.Backward, stage)
		}
	}
	for _, w := range names.weights {
		d.Weights = append(d.Weights, e.describe(w, at))
	}
	n.backpropagate() // looking has spoilt the gradients
	return d, func() {
		for i, w := range names.weights {
			d.Weights[i].New = *w.value()
			d.Weights[i].Change = *w.value() - d.Weights[i].Old
		}
		for j, output := range layer.Floats(n.batch.Output) {
			d.OutputsAfter = append(d.OutputsAfter, Equation{Name: names.values[len(n.Layers)][j], Value: output})
		}
	}
}

func (w weight) value() *float32 { return &w.param.Value[w.param.Index(w.index)] }

func (e *explainer) learn(at *snapshot) {
	e.known["E"] = at.loss
	for i, names := range e.values {
		for j, name := range names {
			e.known[name] = at.values[i][j]
			if i <= e.top {
				e.known[e.gradient(name)] = at.gradients[i][j]
			}
		}
	}
	for j, name := range e.targets {
		e.known[name] = layer.Floats(e.batch.Target)[j]
	}
	for _, w := range e.weights {
		e.known[w.name] = *w.value()
	}
}

func (e *explainer) givens(names []string) (givens []Given) {
	for _, name := range names {
		givens = append(givens, Given{Name: name, Value: e.known[name]})
	}
	return givens
}

// equation sets a known number beside its formula, which may be empty.
func (e *explainer) equation(name, formula string) Equation {
	return Equation{Name: name, Formula: formula, Numbers: substitute(formula, e.known), Value: e.known[name]}
}

// join notes that the derivative of one value by another has a formula and a value.
func (e *explainer) join(from, to, formula string, value float32) {
	name := partial(to, from)
	e.known[name] = value
	e.links[from] = append(e.links[from], link{to, e.equation(name, formula)})
}

func (e *explainer) stage(i int) Stage {
	return Stage{Path: fmt.Sprint("layers.", i), Type: layer.Name(e.Layers[i])}
}

// forwardThrough writes the outputs of layer i, and links its inputs to them.
func (e *explainer) forwardThrough(i int) Stage {
	stage, x, y := e.stage(i), e.values[i], e.values[i+1]
	explained, hasFormulas := own[layer.Explained](e.Layers[i])
	for j, output := range y {
		formula := ""
		if neurons := e.neurons[i]; neurons != nil {
			formula = e.sum(neurons[j], x, output)
		} else if hasFormulas {
			var slopes map[int]string
			formula, slopes = explained.Explain(x, y, j)
			values := e.slopes(i, j)
			for _, k := range slices.Sorted(maps.Keys(slopes)) {
				if !strings.ContainsAny(slopes[k], " ·(0123456789") {
					e.known[slopes[k]] = values[k] // a slope that is a bare word, as dropout's mask, defines it
				}
				e.join(x[k], output, slopes[k], values[k])
			}
		}
		stage.Equations = append(stage.Equations, e.equation(output, formula))
	}
	if e.neurons[i] == nil && !hasFormulas {
		for _, input := range x {
			stage.Takes = append(stage.Takes, e.equation(input, ""))
		}
	}
	return stage
}

func (e *explainer) sum(unit neuron, inputs []string, output string) string {
	var terms []string
	for k, w := range unit.weights {
		terms = append(terms, inputs[k]+"·"+w)
		e.join(inputs[k], output, w, e.known[w])
	}
	if unit.bias != "" {
		terms = append(terms, unit.bias)
	}
	return strings.Join(terms, " + ")
}

// throughLoss writes the error, and the derivatives that backpropagation starts from.
func (e *explainer) throughLoss() (forward, backward Stage) {
	forward = Stage{Path: "loss", Type: part.Name(e.loss)}
	backward = forward
	if e.top < len(e.Layers) {
		backward.Type += " with " + layer.Name(e.Layers[e.top])
	}
	explained, hasFormulas := own[loss.Explained](e.loss)
	var terms []string
	for j, output := range e.values[len(e.Layers)] {
		var term, slope string
		if hasFormulas {
			term, slope = explained.Explain(e.targets[j], output, len(e.targets))
			terms = append(terms, term)
		}
		value := e.values[e.top][j]
		start := e.equation(e.gradient(value), slope)
		backward.Equations = append(backward.Equations, start)
		start.Name = partial("E", value)
		e.chains[value] = []Equation{start}
	}
	forward.Equations = []Equation{e.equation("E", strings.ReplaceAll(strings.Join(terms, " + "), "+ −", "− "))}
	return forward, backward
}

// backThrough writes the gradients of layer i's inputs, from those of its outputs.
func (e *explainer) backThrough(i int) Stage {
	stage := e.stage(i)
	for _, input := range e.values[i] {
		links := e.links[input]
		if links != nil && i == 0 {
			return stage // no weight needs them
		}
		var terms []string
		for _, l := range links {
			if e.neurons[i] != nil {
				terms = append(terms, e.gradient(l.to)+"·"+l.slope.Formula)
			} else {
				terms = append(terms, e.gradient(l.to)+" · "+l.slope.Name)
				stage.Equations = append(stage.Equations, l.slope)
			}
		}
		gradient := e.equation(e.gradient(input), strings.Join(terms, " + "))
		stage.Equations = append(stage.Equations, gradient)
		// Along a single path the chain grows by a factor. Where paths meet, it starts from their sum.
		e.chains[input] = []Equation{{Name: partial("E", input), Formula: gradient.Name, Value: gradient.Value}}
		if len(links) == 1 && len(e.chains[links[0].to]) < mostFactors-1 {
			e.chains[input] = append(slices.Clone(e.chains[links[0].to]), links[0].slope)
		} else if e.neurons[i] != nil && len(links) <= mostFactors {
			e.chains[input][0].Formula = gradient.Formula
		}
	}
	if e.links[e.values[i][0]] == nil {
		for _, output := range e.values[i+1] {
			stage.Takes = append(stage.Takes, e.equation(e.gradient(output), ""))
		}
	}
	return stage
}

func (e *explainer) describe(w weight, at *snapshot) Weight {
	gradient := at.parameters[w.param.Start+w.param.Index(w.index)]
	d := Weight{Name: w.name, Place: place(w.param, w.index), Old: *w.value(), Check: e.check(w.value(), gradient, at), layer: w.layer}
	if w.layer < 0 {
		return d
	}
	sum := e.values[w.layer+1][w.output]
	input, known := e.known[w.input]
	if !known {
		input = 1 // of a bias
	}
	d.Joins = w.input + " → " + sum
	for _, f := range append(slices.Clone(e.chains[sum]), Equation{Name: partial(sum, w.name), Formula: w.input, Value: input}) {
		d.Factors = append(d.Factors, Equation{Name: f.Name, Formula: cmp.Or(f.Formula, f.Name), Value: f.Value})
	}
	return d
}

// rule returns the formulas of an optimizer's step, if it has any.
func rule(o optim.Optimizer) []string {
	if explained, ok := own[optim.Explained](o); ok {
		return explained.Explain()
	}
	return nil
}
