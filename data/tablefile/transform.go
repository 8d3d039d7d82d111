package tablefile

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"example.com/nnctl/data"
	"example.com/nnctl/data/internal/emit"
	"example.com/nnctl/internal/plain"
)

// A Source is a file to be read for a model, a batch at a time.
type Source struct {
	// Path names the file, or is "-" for standard input.
	Path   string
	Format data.Format
	Schema data.Schema
	// Keep gives the columns, by name or position from 1, that start each row of the output as the file has them.
	Keep []string
	// Threads is the most workers to use, or 0 for one on each core.
	Threads int
}

// A Worker adds a row to out for each row of a batch. The batch has the schema's inputs,
// and its slices last only until the call returns.
type Worker func(batch *data.Table, out *Rows) error

// A Summary says how a Transform went.
type Summary struct {
	Rows  int
	Notes []string
}

// Transform turns each row of a file into a row of output, in order and in constant memory. The output's columns are
// the kept ones, and then those in header. Several goroutines may call work at once.
func Transform(ctx context.Context, from Source, to Destination, header []string, work Worker) (Summary, error) {
	in, err := openInput(ctx, from.Path)
	if err != nil {
		return Summary{}, err
	}
	defer in.close()
	f, err := openFile(in, from.Format, from.Schema)
	if err != nil {
		return Summary{}, err
	}
	defer f.close()
	if from.Threads > 0 {
		f.threads = min(f.threads, from.Threads)
	}
	f.blockRows = min(f.blockRows, 1+outputCells/max(len(header), 1))
	s, err := newStream(ctx, f, from)
	if err != nil {
		return Summary{}, err
	}
	err = to.write(s.headerWith(header), func(format emit.Format, w io.Writer) error {
		left, err := f.scan(ctx, func() worker { return s.newTransformer(work, format, w) })
		f.noteLeftovers(left)
		return err
	})
	if err != nil {
		return Summary{}, err
	}
	return s.summary(), nil
}

// outputCells bounds a block's output, which for many classes is far larger than its input.
const outputCells = 128 << 10

// A stream is what the workers of a Transform share.
type stream struct {
	*file
	inputs    []*column // as the first rows settle them
	kept      []int
	keptNames []string
	// decided returns the inputs as the whole file settles them. That takes a pass of its own, so it is called only
	// when a cell has two readings and the first rows do not say which.
	decided func() ([]*column, error)

	// As far as the output is written:
	rows    int
	tallies []tally
	used    []*column
}

func newStream(ctx context.Context, f *file, from Source) (*stream, error) {
	all, inputs, err := f.columns(from.Schema, data.Input)
	if err != nil {
		return nil, err
	}
	s := &stream{file: f, inputs: inputs, used: inputs}
	for _, c := range inputs {
		s.tallies = append(s.tallies, c.tally.proof())
	}
	for _, name := range from.Keep {
		i, err := find(f.name, f.names, name)
		if err != nil {
			return nil, fmt.Errorf("--keep: %w", err)
		}
		if !slices.Contains(s.kept, f.places[i]) {
			s.kept, s.keptNames = append(s.kept, f.places[i]), append(s.keptNames, f.names[i])
		}
	}
	s.decided = sync.OnceValues(func() ([]*column, error) {
		copies, byPlace := make([]*column, len(all)), map[int]*column{}
		for i, c := range all {
			copies[i] = new(*c)
			byPlace[c.at] = copies[i]
		}
		_, _, err := f.load(ctx, copies, nil)
		f.settle(copies)
		decided := make([]*column, len(inputs))
		for i, c := range inputs {
			decided[i] = byPlace[c.at]
		}
		return decided, err
	})
	return s, nil
}

// headerWith puts the kept columns' names before the given ones, which none of them may repeat.
func (s *stream) headerWith(header []string) []string {
	names := slices.Concat(s.keptNames, header)
	for i, name := range s.keptNames {
		fresh := name
		for slices.Contains(header, fresh) || fresh != name && slices.Contains(names, fresh) {
			fresh = "kept_" + fresh
		}
		if names[i] = fresh; fresh != name {
			s.note("the kept column %s is written as %s", quote(name), quote(fresh))
		}
	}
	return names
}

func (s *stream) summary() Summary {
	for i, c := range s.used {
		c.tally = s.tallies[i]
		s.notes = append(s.notes, c.notes()...)
	}
	if s.rows == 0 {
		s.note("%s has no rows below its header", s.name)
	}
	return Summary{s.rows, s.notes}
}

// A transformer is one worker of a stream.
type transformer struct {
	*stream
	work         Worker
	columns      []*column
	settled      bool // on the whole file
	pieces       []piece
	dictionaries []dictionary
	batch        data.Table
	out          Rows
	w            io.Writer
}

func (s *stream) newTransformer(work Worker, format emit.Format, w io.Writer) *transformer {
	n := len(s.inputs)
	t := &transformer{stream: s, work: work, columns: s.inputs, pieces: make([]piece, n), dictionaries: make([]dictionary, n), w: w}
	t.batch.Source, t.out = s.name, Rows{format: format, kept: s.kept}
	for _, c := range s.inputs {
		t.batch.Columns = append(t.batch.Columns, &data.Column{Name: c.name, Kind: c.given})
	}
	return t
}

func (t *transformer) parse(b *block) (err error) {
	for i := 0; i < len(t.columns); i++ {
		if t.parseColumn(b, i); !t.settled && t.open(t.columns[i], &t.pieces[i].tally) {
			if t.columns, err = t.decided(); err != nil {
				return err
			}
			t.settled = true
			t.parseColumn(b, i)
		}
		if err := t.fault(t.columns[i], &t.pieces[i].tally); err != nil {
			return err
		}
	}
	t.batch.Lines = t.batch.Lines[:0]
	for _, r := range b.rows {
		t.batch.Lines = append(t.batch.Lines, int32(r.line))
	}
	t.out.reset(b)
	if err := t.work(&t.batch, &t.out); err != nil {
		return err
	}
	if t.out.count != len(b.rows) {
		return fmt.Errorf("a worker made %s of a batch of %d", plain.Count(t.out.count, "row"), len(b.rows))
	}
	return nil
}

func (t *transformer) parseColumn(b *block, i int) {
	c, p, read := t.columns[i], &t.pieces[i], t.batch.Columns[i]
	if c.holds != nil {
		p.parse(b, c.at, c.reading)
		read.Numbers, read.Notation = p.numbers, c.usedNotation()
		return
	}
	d := &t.dictionaries[i]
	d.reset()
	p.tally = tally{}
	read.Codes = d.appendCodes(read.Codes[:0], b, c.at, &p.tally)
	read.Levels = slices.Clip(d.levels)
}

func (t *transformer) commit(b *block) error {
	if t.settled {
		t.used = t.columns
	}
	for i, c := range t.used {
		t.tallies[i].join(&t.pieces[i].tally)
		if err := t.fault(c, &t.tallies[i]); err != nil { // a notation other than that of earlier blocks
			return err
		}
	}
	t.rows += len(b.rows)
	return t.out.writeTo(t.w, t.rows)
}
