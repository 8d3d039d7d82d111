package tablefile

import (
	"context"
	"sync"
)

// A worker handles one block after another.
type worker interface {
	// parse runs on all cores at once.
	parse(b *block) error
	// commit follows parse, for one block at a time and in the file's order.
	commit(b *block) error
}

// A scan is one pass over a file's rows.
type scan struct {
	*file
	source source
	hire   func() worker
	group  sync.WaitGroup

	// Under the file's lock for reading:
	hired int
	done  bool
	turn  chan error // gets the outcome of all the blocks taken so far

	left leftovers
}

// scan passes every block to a worker, and returns the error that comes first in the file.
// Each worker reads, parses and commits its own block, which thus stays in its core's cache.
func (f *file) scan(ctx context.Context, hire func() worker) (leftovers, error) {
	f.reading.Lock()
	source, err := f.start()
	f.reading.Unlock()
	if err != nil {
		return leftovers{}, f.failure(err)
	}
	defer source.close()
	s := &scan{file: f, source: source, hire: hire, hired: 1, turn: make(chan error, 1)}
	s.turn <- nil
	s.work(ctx)
	s.group.Wait()
	return s.left, <-s.turn
}

func (s *scan) work(ctx context.Context) {
	w, b := s.hire(), &block{}
	for {
		before, after, err := s.take(ctx, b)
		if before == nil {
			return
		}
		var left leftovers
		if err == nil {
			left, err = s.prepare(b)
		}
		if err == nil && len(b.rows) > 0 {
			err = w.parse(b)
		}
		if earlier := <-before; earlier != nil {
			err = earlier
		}
		if s.left.join(left); err == nil && len(b.rows) > 0 {
			err = w.commit(b)
		}
		if after <- err; err != nil {
			s.stop()
		}
	}
}

// take fills b, and returns the channels on which its turn comes and goes. They are nil when no block is left.
func (s *scan) take(ctx context.Context, b *block) (before, after chan error, err error) {
	s.reading.Lock()
	defer s.reading.Unlock()
	if s.done {
		return nil, nil, nil
	}
	before, s.turn = s.turn, make(chan error, 1)
	if err = ctx.Err(); err == nil {
		err = s.failure(s.source.next(b))
	}
	if s.done = err != nil || b.last; !s.done && s.hired < s.threads {
		s.hired++
		s.group.Go(func() { s.work(ctx) })
	}
	return before, s.turn, err
}

func (s *scan) stop() {
	s.reading.Lock()
	defer s.reading.Unlock()
	s.done = true
}

func (f *file) prepare(b *block) (left leftovers, err error) {
	if b.isText() {
		if err = b.checkUTF8(); err == nil {
			err = b.split()
		}
	}
	if err == nil {
		left, err = f.tidy(b)
	}
	return left, f.failure(err)
}
