package trace_test

import (
	"context"
	"flag"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"example.com/nnctl/data"
	"example.com/nnctl/data/tablefile"
	"example.com/nnctl/internal/trace"
	"example.com/nnctl/model"
)

// TestMain fixes the seed of the property tests, unless -rapid.seed gives another.
func TestMain(m *testing.M) {
	must(0, flag.Set("rapid.seed", "1"))
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(spec model.Spec, table *data.Table) *model.Model {
	m, _, err := trace.Start(must(model.NewJob(spec, table)))
	return must(m, err)
}

func run(spec string, table *data.Table, options trace.Options) *trace.Trace {
	return must(trace.Run(context.Background(), start(must(model.ParseSpec([]byte(spec))), table), table, options))
}

func example(name string, options trace.Options) *trace.Trace {
	table := must(tablefile.Read(context.Background(), "../../examples/"+name+"/data.csv", data.Format{}))
	return must(trace.Run(context.Background(), start(must(model.ReadSpec("../../examples/"+name+"/spec.json")), table), table, options))
}

func oneRow(x, y float64) *data.Table {
	return must(data.NewTable(data.NumericColumn("x", []float64{x}), data.NumericColumn("y", []float64{y})))
}

// byName collects a step's numbers. Those after the update have a + behind their names.
func byName(s trace.Step) map[string]float32 {
	values := map[string]float32{"E+": s.ErrorAfter}
	for _, stage := range append(s.Forward, s.Backward...) {
		for _, e := range append(stage.Takes, stage.Equations...) {
			values[e.Name] = e.Value
		}
	}
	for _, w := range s.Weights {
		values[w.Name], values["∂E/∂"+w.Name], values[w.Name+"+"] = w.Old, w.Gradient, w.New
	}
	for _, e := range s.OutputsAfter {
		values[e.Name+"+"] = e.Value
	}
	return values
}

func sigmoid(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

var functions = map[string]func(float64) float64{
	"σ": sigmoid, "tanh": math.Tanh, "exp": math.Exp, "ln": math.Log, "abs": math.Abs,
	"sign": func(x float64) float64 { return math.Copysign(1, x) },
	"Φ":    func(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 },
	"φ":    func(x float64) float64 { return math.Exp(-x*x/2) / math.Sqrt(2*math.Pi) },
}

// A calculator works out a printed line as a student would. It holds the keys still to be pressed.
type calculator []string

var key = regexp.MustCompile(`-?[\d.]+(e[-+]\d+)?|\pL+|\S`)

func calculate(line string) float64 {
	c := calculator(key.FindAllString(strings.ReplaceAll(line, "½ ", "0.5 · "), -1))
	result := c.choice()
	if len(c) > 0 {
		panic(fmt.Sprintf("cannot read %q from %q on", line, c[0]))
	}
	return result
}

func (c *calculator) take(key string) bool {
	found := len(*c) > 0 && (*c)[0] == key
	if found {
		*c = (*c)[1:]
	}
	return found
}

func (c *calculator) after(key string, read func() float64) float64 {
	if !c.take(key) {
		panic(fmt.Sprintf("no %q at %q", key, *c))
	}
	return read()
}

func (c *calculator) choice() float64 {
	x := c.sum()
	if c.take("if") {
		holds := c.sum() > c.after(">", c.sum)
		if other := c.after("else", c.sum); !holds {
			return other
		}
	}
	return x
}

func (c *calculator) sum() float64 {
	for x := c.product(); ; {
		switch {
		case c.take("+"):
			x += c.product()
		case c.take("−"):
			x -= c.product()
		default:
			return x
		}
	}
}

func (c *calculator) product() float64 {
	for x := c.power(); ; {
		switch {
		case c.take("·"):
			x *= c.power()
		case c.take("/"):
			x /= c.power()
		default:
			return x
		}
	}
}

func (c *calculator) power() float64 {
	if c.take("−") {
		return -c.power()
	}
	negative, x := strings.HasPrefix((*c)[0], "-"), c.atom()
	switch {
	case !c.take("²"):
		return x
	case negative:
		return -x * x // as -2² is −4
	}
	return x * x
}

func (c *calculator) atom() (x float64) {
	first := (*c)[0]
	switch c.take(first); {
	case first == "(":
		x = c.choice()
	case first == "max":
		x = max(c.after("(", c.sum), c.after(",", c.sum))
	case first == "min":
		x = min(c.after("(", c.sum), c.after(",", c.sum))
	case functions[first] != nil:
		x = functions[first](c.after("(", c.sum))
	default:
		return must(strconv.ParseFloat(first, 64))
	}
	return c.after(")", func() float64 { return x })
}
