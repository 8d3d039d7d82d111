package xlsx

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"iter"

	"github.com/orisano/gosax"

	"example.com/nnctl/data/internal/grid"
)

const (
	bufferBytes = 64 << 10
	// maxTokenBytes leaves room for a cell's text to be written wholly in escapes.
	maxTokenBytes = 8 * grid.MaxCellBytes
)

// A scanner walks the elements of an XML part. Each element that child finds must be read to its
// end: by child again, by skip or by appendText. After an error, these all return at once.
type scanner struct {
	part   io.ReadCloser
	input  io.LimitedReader // bounds the tokenizer's buffer, which grows to hold any one token
	tokens *gosax.Reader
	err    error

	// The current element's name, without a namespace prefix, and its attributes.
	name, attrs []byte
}

// scan opens a part and enters its root element.
func scan(part *zip.File) (*scanner, error) {
	r, err := part.Open()
	if err != nil {
		return nil, damaged(err)
	}
	s := &scanner{part: r, input: io.LimitedReader{R: r}}
	s.tokens = gosax.NewReaderSize(&s.input, bufferBytes)
	s.tokens.EmitSelfClosingTag = true
	s.child()
	return s, nil
}

func (s *scanner) Close() error { return s.part.Close() }

func (s *scanner) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// token returns the next token. After an error, every token ends an element.
func (s *scanner) token() (kind uint8, content []byte) {
	if s.err != nil {
		return gosax.EventEnd, nil
	}
	s.input.N = maxTokenBytes
	event, err := s.tokens.Event()
	switch {
	case s.input.N == 0:
		s.err = grid.ErrLongCell
	case errors.Is(err, io.EOF) || event.Type() == gosax.EventEOF:
		s.err = damaged(errors.New("its XML breaks off"))
	case err != nil:
		s.err = damaged(err)
	default:
		return event.Type(), event.Bytes
	}
	return gosax.EventEnd, nil
}

// child enters the current element's next child, or reaches the element's end and returns false.
func (s *scanner) child() bool {
	for {
		switch kind, tag := s.token(); kind {
		case gosax.EventStart:
			s.name, s.attrs = gosax.Name(tag)
			s.name = s.name[bytes.IndexByte(s.name, ':')+1:]
			return true
		case gosax.EventEnd:
			return false
		}
	}
}

// childNamed is child, but skips children of other names.
func (s *scanner) childNamed(name string) bool {
	for s.child() {
		if string(s.name) == name {
			return true
		}
		s.skip()
	}
	return false
}

func (s *scanner) skip() {
	for depth := 1; depth > 0 && s.err == nil; {
		if s.child() {
			depth++
		} else {
			depth--
		}
	}
}

// finish reads the rest of the part, for its checksum is tested only at the end.
func (s *scanner) finish() error {
	if s.err == nil {
		if _, err := io.Copy(io.Discard, s.part); err != nil {
			s.err = damaged(err)
		}
	}
	return s.err
}

// attributes yields the names and values of the current element's attributes.
func (s *scanner) attributes() iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) {
		for rest := s.attrs; len(rest) > 0; {
			attribute, after, err := gosax.NextAttribute(rest)
			if err != nil {
				s.fail(damaged(err))
			}
			if quoted := attribute.Value; len(quoted) >= 2 && !yield(attribute.Key, quoted[1:len(quoted)-1]) {
				return
			}
			rest = after
		}
	}
}

// appendText appends the text of the current element to dst.
func (s *scanner) appendText(dst []byte) []byte {
	for {
		switch kind, content := s.token(); kind {
		case gosax.EventText:
			text, err := gosax.Unescape(content)
			if err != nil {
				s.fail(damaged(err))
			}
			dst = append(dst, text...)
		case gosax.EventCData:
			dst = append(dst, bytes.TrimPrefix(content[:len(content)-len("]]>")], []byte("<![CDATA["))...)
		case gosax.EventStart:
			s.skip()
		case gosax.EventEnd:
			return dst
		}
		if len(dst) > grid.MaxCellBytes {
			s.fail(grid.ErrLongCell)
		}
	}
}
