package tablefile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"example.com/nnctl/data/internal/grid"
)

// An input is a file's bytes, which can be read more than once.
type input struct {
	*io.SectionReader
	name  string
	close func()
}

// openInput opens a path, or standard input for "-".
func openInput(ctx context.Context, path string) (*input, error) {
	if path == "-" {
		return newInput(ctx, "standard input", os.Stdin)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, errors.Unwrap(err))
	}
	in, err := newInput(ctx, path, f)
	if err != nil {
		_ = f.Close()
		return nil, err
	}
	release := in.close
	in.close = func() { release(); _ = f.Close() }
	return in, nil
}

// newInput takes the rest of r, in place if r is a regular file.
func newInput(ctx context.Context, name string, r io.Reader) (*input, error) {
	if f, ok := r.(*os.File); ok {
		info, err := f.Stat()
		if err == nil && info.IsDir() {
			return nil, fmt.Errorf("cannot read %s: it is a folder; name a file", name)
		}
		if start, seekErr := f.Seek(0, io.SeekCurrent); err == nil && seekErr == nil && info.Mode().IsRegular() {
			return &input{io.NewSectionReader(f, start, info.Size()-start), name, func() {}}, nil
		}
	}
	in, err := spool(name, interruptible(ctx, r))
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return in, nil
}

// interruptible returns a reader that ends with the context, even while r waits for a terminal or a pipe.
func interruptible(ctx context.Context, r io.Reader) *io.PipeReader {
	out, in := io.Pipe()
	stop := context.AfterFunc(ctx, func() { in.CloseWithError(ctx.Err()) })
	go func() {
		defer stop()
		_, err := io.Copy(in, r)
		in.CloseWithError(err)
	}()
	return out
}

// spool keeps a stream, in memory if it is small and otherwise in a temporary file.
func spool(name string, r io.ReadCloser) (*input, error) {
	defer func() { _ = r.Close() }()
	const inMemory = 8 << 20
	start, err := io.ReadAll(io.LimitReader(r, inMemory))
	if err != nil || len(start) < inMemory {
		return &input{io.NewSectionReader(bytes.NewReader(start), 0, int64(len(start))), name, func() {}}, err
	}
	f, err := os.CreateTemp("", "nnctl-*")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(f.Name()) // so that even a killed process leaves nothing; Windows allows it only after Close
	discard := func() { _ = f.Close(); _ = os.Remove(f.Name()) }
	size, err := io.Copy(f, &limited{r: io.MultiReader(bytes.NewReader(start), r)})
	if err != nil {
		discard()
		return nil, err
	}
	return &input{io.NewSectionReader(f, 0, size), name, discard}, nil
}

// limited fails once a stream of unknown length passes the limit on unzipped size.
type limited struct {
	r    io.Reader
	read int64
}

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if l.read += int64(n); l.read > grid.MaxUnzippedBytes {
		return n, fmt.Errorf("it passes the limit of %d GiB for compressed or piped data; save it as a plain file",
			grid.MaxUnzippedBytes>>30)
	}
	return n, err
}
