package layer

import (
	"math"

	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/layer/formula"
)

func init() {
	Register("curves", "passes its inputs on, and adds learnt piecewise-linear curves of each rank that data.bins makes", &Curves{})
}

// Curves lets a network bend sharply at any value of a column, as a tree does. It is the
// piecewise-linear embedding of Gorishniy, Rubachev and Babenko (2022), computed by look-up.
//
// Its outputs are its inputs, then Units curves for each of [Setup.Ranks], or for every input if
// those are not known. A curve has even pieces from −1 to 1, is level outside, and has a mean of 0
// over its knots. What is learnt is the rise of each piece, so that a row moves all of the curve
// beyond it, and rare values stay near their neighbours.
type Curves struct {
	Units  int `json:"units" default:"4" min:"1" max:"256" doc:"the number of curves for each input"`
	Pieces int `json:"pieces" default:"16" min:"1" max:"256" doc:"the number of straight pieces in a curve"`

	bent  []int   // the inputs that get curves
	gain  float32 // 1/√pieces, so that one learning rate suits any number of them
	rise  *Param
	knots knotTable // the curves' heights
	pulls knotTable // their gradients
}

// A knotTable has a row for each knot, with a number for each curve.
type knotTable struct {
	numbers []float32
	curves  int
}

func (t knotTable) row(knot int) []float32 { return t.numbers[knot*t.curves:][:t.curves] }

// centre subtracts from each curve its mean. It borrows the row after the last knot.
func (t knotTable) centre(knots int) {
	mean := t.row(knots)
	clear(mean)
	for knot := range knots {
		kernel.AddScaled(mean, t.row(knot), 1/float32(knots))
	}
	for knot := range knots {
		kernel.Sub(t.row(knot), t.row(knot), mean)
	}
}

// Setup adds the parameter "rise", with a row for each piece. The curves start nearly flat.
func (l *Curves) Setup(s *Setup, inputs int) (int, error) {
	if l.bent = s.Ranks(); l.bent == nil {
		for i := range inputs {
			l.bent = append(l.bent, i)
		}
	}
	curves := max(len(l.bent)*l.Units, 1) // a parameter cannot be empty
	l.gain = float32(1 / math.Sqrt(float64(l.Pieces)))
	l.rise = s.Param("rise", s.Draw(Normal{Std: 0.01}, Site{}), l.Pieces, curves)
	table := func() knotTable { return knotTable{s.Scratch((l.Pieces+2)*curves/s.MaxRows() + 1), curves} }
	if l.knots = table(); s.Training() {
		l.pulls = table()
	}
	return inputs + len(l.bent)*l.Units, nil
}

// locate returns the piece that x is in, and how far along it, from 0 to 1.
func (l *Curves) locate(x float32) (piece int, along float32) {
	if x < -1 {
		x = -1
	} else if x > 1 {
		x = 1
	}
	along = (x + 1) / 2 * float32(l.Pieces)
	piece = int(min(uint(int(along)), uint(l.Pieces-1))) // unsigned, so that even NaN gets a piece
	return piece, along - float32(piece)
}

// ends returns the heights of the curves of the j-th bent input, at both ends of a piece.
func (l *Curves) ends(j, piece int) (left, right []float32) {
	t := l.knots
	at := piece*t.curves + j*l.Units
	return t.numbers[at:][:l.Units], t.numbers[at+t.curves:][:l.Units]
}

// plot sums the rises into heights.
func (l *Curves) plot() {
	rises := knotTable{l.rise.Value, l.knots.curves}
	clear(l.knots.row(0))
	for piece := range l.Pieces {
		copy(l.knots.row(piece+1), l.knots.row(piece))
		kernel.AddScaled(l.knots.row(piece+1), rises.row(piece), l.gain)
	}
	l.knots.centre(l.Pieces + 1)
}

// Forward computes y = left + along · (right − left), from the heights at the ends of x's piece.
func (l *Curves) Forward(x, y *tensor.Dense) {
	l.plot()
	for r := range Rows(x) {
		in, out := Row(x, r), Row(y, r)
		l.lookUp(out[copy(out, in):], in)
	}
}

// lookUp is Forward for the curves of one row.
func (l *Curves) lookUp(heights, x []float32) {
	knots, curves, curve := l.knots.numbers, l.knots.curves, 0
	for _, i := range l.bent {
		piece, along := l.locate(x[i])
		for end := curve + l.Units; curve < end; curve++ {
			left := piece*curves + curve
			heights[curve] = knots[left] + along*(knots[left+curves]-knots[left])
		}
	}
}

// Backward shares each dy between the two knots. A piece's rise then gets the sum of the knots beyond it.
func (l *Curves) Backward(x, _, dy, dx *tensor.Dense) {
	clear(l.pulls.numbers)
	for r := range Rows(x) {
		in := Row(x, r)
		l.pull(Row(dy, r)[len(in):], in)
		if dx != nil {
			l.backwardInputs(in, Row(dy, r), Row(dx, r))
		}
	}
	l.pulls.centre(l.Pieces + 1)
	for piece := l.Pieces - 1; piece >= 0; piece-- {
		beyond := l.pulls.row(piece + 1)
		kernel.Scale(knotTable{l.rise.Grad, l.pulls.curves}.row(piece), beyond, l.gain)
		kernel.Add(l.pulls.row(piece), l.pulls.row(piece), beyond)
	}
}

// pull adds the gradients of one row's curves to the knots.
func (l *Curves) pull(dy, x []float32) {
	pulls, curves, curve := l.pulls.numbers, l.pulls.curves, 0
	for _, i := range l.bent {
		piece, along := l.locate(x[i])
		for end := curve + l.Units; curve < end; curve++ {
			left, pull := piece*curves+curve, dy[curve]
			pulls[left] += pull - along*pull
			pulls[left+curves] += along * pull
		}
	}
}

// backwardInputs computes, for one row, dx = dy + Σ dy · the curve's slope.
func (l *Curves) backwardInputs(x, dy, dx []float32) {
	dy = dy[copy(dx, dy):]
	for j, i := range l.bent {
		if -1 < x[i] && x[i] < 1 {
			piece, _ := l.locate(x[i])
			left, right := l.ends(j, piece)
			for u := range left {
				dx[i] += dy[j*l.Units+u] * (right[u] - left[u]) * float32(l.Pieces) / 2
			}
		}
	}
}

// Formula implements [Exportable]. A curve is its first height, plus each rise times how far x is through that piece.
func (l *Curves) Formula(x *formula.Array) (*formula.Array, Layer) {
	l.plot()
	starts := make([]float64, l.Pieces)
	for piece := range starts {
		starts[piece] = float64(piece) - float64(l.Pieces)/2
	}
	parts := []*formula.Array{x}
	for j, i := range l.bent {
		first, rises := make([]float64, l.Units), make([]float64, l.Units*l.Pieces)
		for piece := l.Pieces - 1; piece >= 0; piece-- {
			left, right := l.ends(j, piece)
			for u := range left {
				first[u], rises[u*l.Pieces+piece] = float64(left[u]), float64(right[u]-left[u])
			}
		}
		through := x.Pick(i).Mul(formula.Const(float64(l.Pieces) / 2)).Sub(formula.Const(starts...)).Max(formula.Const(0)).Min(formula.Const(1))
		parts = append(parts, through.Named("how far through each piece").Linear(formula.Const(rises...).Named("rises")).Add(formula.Const(first...).Named("first heights")))
	}
	return formula.Join(parts...), l
}
