package tune

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/nnctl/internal/atomicfile"
)

// A folder holds study.json, and a file for each finished trial. Processes share it without locks:
// each file appears whole, and whoever writes it writes the same. A trial's name comes from all that
// it depends on, so none is ever taken for another, and a wider grid finds the trials of a narrower.
type folder struct {
	path string
	id   string // the digest of the manifest
}

// A manifest says what a folder's trials have in common.
type manifest struct {
	Data  string          `json:"data"`
	Rows  [3]int          `json:"rows"`
	Folds int             `json:"folds"`
	Spec  json.RawMessage `json:"spec"`
}

// A label names a stored trial. Repeat and Fold count from 1.
type label struct {
	Settings  []string `json:"settings"`
	Repeat    int      `json:"repeat"`
	Fold      int      `json:"fold,omitempty"`
	candidate string
}

type record struct {
	label
	*trial
	Checksum string `json:"checksum"`
}

var errDamaged = errors.New("damaged")

// Open makes the study store its trials in a folder, and use those that are there.
func (s *Study) Open(path string) error {
	spec, err := s.job.Spec.MarshalJSON()
	if err != nil {
		return err
	}
	p := s.job.Parts
	want := manifest{s.job.Problem.Digest(), [3]int{len(p.Train), len(p.Validation), len(p.Test)}, s.Plan.Folds, spec}
	file := filepath.Join(path, "study.json")
	var found manifest
	switch err = readJSON(file, &found); {
	case errors.Is(err, fs.ErrNotExist):
		if err = os.MkdirAll(path, 0o777); err == nil {
			err = writeJSON(file, want)
		}
	case errors.Is(err, errDamaged) || err == nil && found.Data == "":
		err = fmt.Errorf("%s is damaged, or not nnctl's; remove it, or name another folder", file)
	case err == nil && found.differs(want) != "":
		err = fmt.Errorf("%s holds trials of %s; name another folder, or run the command that made it (see %s)", path, found.differs(want), file)
	}
	if err == nil {
		err = os.MkdirAll(filepath.Join(path, "trials"), 0o777)
	}
	if err != nil {
		return fmt.Errorf("--dir: %w", err)
	}
	s.folder = &folder{path, digestOf(want)}
	return nil
}

func (m manifest) differs(other manifest) string {
	switch {
	case digestOf(m.Spec) != digestOf(other.Spec) && m.Data != other.Data:
		return "other data and another spec"
	case digestOf(m.Spec) != digestOf(other.Spec):
		return "another spec or seed"
	case m.Data != other.Data || m.Rows != other.Rows:
		return "other data"
	case m.Folds != other.Folds:
		return "another --folds"
	}
	return ""
}

// load takes the shard's trials from the folder, and returns those that are still to run.
func (s *Study) load(ctx context.Context, shard Shard) (missing []int, p Progress, err error) {
	for i := range s.trials {
		if !shard.has(i) {
			continue
		}
		if s.trials[i] == nil && s.folder != nil {
			s.trials[i], err = s.folder.read(s.label(i))
		}
		p.Total++
		switch {
		case ctx.Err() != nil:
			return nil, p, ctx.Err()
		case s.trials[i] != nil:
			p.Reused++
			continue
		case errors.Is(err, errDamaged):
			p.Damaged++
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return nil, p, err
		}
		missing = append(missing, i)
	}
	if s.folder != nil && len(missing) > 0 {
		return missing, p, atomicfile.Check(s.folder.file(s.label(missing[0])))
	}
	return missing, p, nil
}

func (s *Study) label(trial int) label {
	at := s.place(trial)
	c := s.candidates[at.candidate]
	return label{s.Plan.assignments(c.values), at.repeat + 1, min(at.fold+1, s.Plan.Folds), c.id}
}

func (f *folder) file(l label) string {
	name := fmt.Sprint(digest(f.id, l.candidate), "-", l.Repeat)
	if l.Fold > 0 {
		name += fmt.Sprint("-", l.Fold)
	}
	return filepath.Join(f.path, "trials", name+".json")
}

func (f *folder) checksum(l label, t *trial) string {
	return digest(filepath.Base(f.file(l)), digestOf(t))
}

func (f *folder) write(l label, t *trial) error {
	return writeJSON(f.file(l), record{l, t, f.checksum(l, t)})
}

func (f *folder) read(l label) (*trial, error) {
	r := record{trial: &trial{}}
	if err := readJSON(f.file(l), &r); err != nil {
		return nil, err
	}
	if r.Checksum != f.checksum(l, r.trial) {
		return nil, errDamaged
	}
	return r.trial, nil
}

func readJSON(path string, into any) error {
	text, err := os.ReadFile(path)
	if err == nil && json.Unmarshal(text, into) != nil {
		return errDamaged
	}
	return err
}

func writeJSON(path string, v any) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(v)
	})
}

func digest(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return fmt.Sprintf("%x", sum[:8])
}

// digestOf digests a value's JSON, which has one spelling however it was laid out.
func digestOf(v any) string {
	text, _ := json.Marshal(v) // all values here are valid JSON or finite numbers
	return digest(string(text))
}
