package model

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/internal/numeric"
	"example.com/nnctl/internal/team"
	"example.com/nnctl/layer"
)

// blockRows is enough rows to keep the matrix product efficient, and few enough to stay in cache.
const blockRows = 192

// Waking threads pays from sharedWork multiplications on. Each row costs about rowWork beside its weights.
const sharedWork, rowWork = 1 << 22, 1 << 10

var errNotFinite = errors.New("the network's output is not a finite number")

// An averager runs networks on the same rows and averages their outputs. It is safe for concurrent
// use: each goroutine borrows its own set of networks, all on the same weights.
type averager struct {
	model       *Model
	members     [][]float32
	temperature float64
	logits      bool // stop before the last layer
	idle        sync.Pool
	// alone serves blocks while only one goroutine runs them. A pool that has been used keeps its
	// whole model past the next garbage collection, so many short runs would pile up.
	alone struct {
		sync.Mutex
		*worker
	}
}

// A worker is one goroutine's networks.
type worker struct {
	nets   []*Sequential
	output []float32 // of one row
}

func (m *Model) averager(temperature float64, members ...[]float32) *averager {
	return &averager{model: m, members: members, temperature: temperature}
}

// newSequential sets the layers up to predict. With nil values they get zeros.
func (m *Model) newSequential(values []float32, rows int) (*Sequential, error) {
	return NewSequential(m.Spec, m.Config(layer.Config{MaxRows: rows, Values: values, Blank: true}))
}

func (a *averager) borrow() (*worker, error) {
	if w, ok := a.idle.Get().(*worker); ok {
		return w, nil
	}
	return a.newWorker()
}

func (a *averager) borrowForBlock() (w *worker, giveBack func(), err error) {
	if !a.alone.TryLock() {
		w, err = a.borrow()
		return w, func() { a.idle.Put(w) }, err
	}
	if a.alone.worker == nil {
		if a.alone.worker, err = a.newWorker(); err != nil {
			a.alone.Unlock()
			return nil, nil, err
		}
	}
	return a.alone.worker, a.alone.Unlock, nil
}

func (a *averager) newWorker() (*worker, error) {
	w := &worker{output: make([]float32, a.model.Encoding.Outputs)}
	for _, values := range a.members {
		net, err := a.model.newSequential(values, blockRows)
		if err != nil {
			return nil, err
		}
		w.nets = append(w.nets, net)
	}
	return w, nil
}

// forward averages the members' outputs for the inputs in first, a batch of the first network.
// Unless losses is nil, it adds their mean loss for each row to it.
func (a *averager) forward(w *worker, first *Batch, output []float32, losses []float64) {
	share := 1 / float64(len(w.nets))
	clear(output)
	for i, net := range w.nets {
		b, last := first, len(net.Layers)
		if i > 0 {
			b = net.Batch(first.Rows)
			copy(layer.Floats(b.Input), layer.Floats(first.Input))
			copy(layer.Floats(b.Target), layer.Floats(first.Target))
		}
		b.Forward(0, last-1)
		result := layer.Floats(b.Logits)
		if !a.logits {
			if a.temperature != 1 {
				kernel.Scale(result, result, float32(1/a.temperature))
			}
			b.Forward(last-1, last)
			result = layer.Floats(b.Output)
		}
		kernel.AddScaled(output, result, float32(share))
		if losses != nil {
			net.loss.Evaluate(&b.Batch)
			for r, rowLoss := range b.Losses {
				losses[r] += share * rowLoss
			}
		}
	}
}

// outputs are an averager's results for some rows.
type outputs struct {
	values []float32
	losses []float64 // nil if the rows have no targets
}

// A parallel calls job.Do for each task, on some threads.
type parallel func(tasks int, job team.Job)

// taskFunc makes a function a job.
type taskFunc func(task int)

func (f taskFunc) Do(task, _ int) { f(task) }

// run takes rows of a table through the networks, block by block.
func (a *averager) run(ctx context.Context, ex *examples, rows []int, inParallel parallel) (*outputs, error) {
	width := a.model.Encoding.Outputs
	out := &outputs{values: make([]float32, len(rows)*width)}
	if ex.truth != nil && !a.logits {
		out.losses = make([]float64, len(rows))
	}
	if int64(len(rows))*int64(len(a.members)*len(a.members[0])+rowWork) < sharedWork {
		inParallel = (*team.Team)(nil).Run // on this goroutine
	}
	failures := make([]error, (len(rows)+blockRows-1)/blockRows)
	inParallel(len(failures), taskFunc(func(task int) {
		start, end := task*blockRows, min((task+1)*blockRows, len(rows))
		var losses []float64
		if out.losses != nil {
			losses = out.losses[start:end]
		}
		if failures[task] = ctx.Err(); failures[task] == nil {
			failures[task] = a.runBlock(ex, rows[start:end], out.values[start*width:end*width], losses)
		}
	}))
	if i := slices.IndexFunc(failures, func(err error) bool { return err != nil }); i >= 0 {
		return nil, failures[i]
	}
	return out, nil
}

func (a *averager) runBlock(ex *examples, rows []int, output []float32, losses []float64) error {
	w, giveBack, err := a.borrowForBlock()
	if err != nil {
		return err
	}
	defer giveBack()
	b := w.nets[0].Batch(len(rows))
	ex.load(b, rows)
	a.forward(w, b, output, losses)
	width := a.model.Encoding.Outputs
	for i, row := range rows {
		if !numeric.Finite(output[i*width:][:width]...) || losses != nil && !numeric.Finite(losses[i]) {
			return fmt.Errorf("%s: %w", ex.table.Where(row), errNotFinite)
		}
	}
	return nil
}
