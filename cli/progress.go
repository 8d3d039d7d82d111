package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"

	"example.com/nnctl/internal/plain"
	"example.com/nnctl/model"
)

const redrawInterval = 100 * time.Millisecond

// A progress is a bar on a terminal. A nil one, and one whose work ends quickly, shows nothing.
type progress struct {
	terminal io.Writer
	bar      *progressbar.ProgressBar
	drawn    time.Time
}

func newProgress(w io.Writer) *progress {
	if !isTerminal(w) {
		return nil
	}
	return &progress{terminal: w, drawn: time.Now()}
}

func (p *progress) epoch(e model.Epoch) {
	p.show(e.Done, e.Total, func() string {
		if loss, ok := e.Validation["loss"]; ok {
			return fmt.Sprintf("epoch %d, validation loss %s", e.Number, plain.Number(loss))
		}
		return fmt.Sprintf("epoch %d, loss %s", e.Number, plain.Number(e.TrainLoss))
	})
}

func (p *progress) show(done, total int, describe func() string) {
	if p == nil || time.Since(p.drawn) < redrawInterval {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(p.terminal), progressbar.OptionSetWidth(20))
	}
	p.drawn = time.Now()
	p.bar.Describe(describe())
	_ = p.bar.Set(done) // work goes on without its bar
}

func (p *progress) clear() {
	if p != nil && p.bar != nil {
		_ = p.bar.Clear()
	}
}
