package model

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"time"

	"example.com/nnctl/internal/atomicfile"
	"example.com/nnctl/internal/safetensors"
)

const checkpointFormat = "nnctl checkpoint"

// A checkpoint is written about once a second, but less often if that took over a twentieth of the time.
const checkpointInterval, trainingPerWriting = time.Second, 20

// trainWithCheckpoints goes on from the checkpoint if there is one, and renews it between epochs.
func (r *run) trainWithCheckpoints(ctx context.Context, path string) error {
	identity, err := r.identity()
	if err != nil {
		return err
	}
	if err := r.resume(path, identity); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot resume from %s: %w", path, err)
	}
	for interval := checkpointInterval; ; {
		deadline := time.Now().Add(interval)
		if err := r.trainUntil(ctx, func() bool { return time.Now().After(deadline) }); err != nil || r.stopped() {
			return err
		}
		start := time.Now()
		if err := atomicfile.Write(path, func(w io.Writer) error { return r.writeCheckpoint(w, identity) }); err != nil {
			return err
		}
		interval = max(checkpointInterval, trainingPerWriting*time.Since(start))
	}
}

// identity sums up all that decides a run: the spec, the data, the split and the start weights.
func (r *run) identity() (string, error) {
	sum := sha256.New()
	encoder := json.NewEncoder(sum)
	err := encoder.Encode([]any{r.model.Spec, r.model.Encoding, r.job.Problem.Digest(), r.job.Parts})
	for _, l := range r.learners {
		err = errors.Join(err, encoder.Encode(l.net.Values))
	}
	return hex.EncodeToString(sum.Sum(nil)), err
}

// state points to all that a learner carries from one epoch to the next. Each epoch seeds its own random numbers.
func (l *learner) state() (facts []any, vectors map[string]*[]float32) {
	return []any{&l.history, &l.stopper, &l.net.updater.steps},
		map[string]*[]float32{"values": &l.net.Values, "optimizer": &l.net.updater.memory, "best": &l.best, "average": &l.average.values}
}

func (r *run) writeCheckpoint(w io.Writer, identity string) error {
	f := newFile(checkpointFormat)
	f.Metadata["identity"] = identity
	var order []string
	for i, l := range r.learners {
		facts, vectors := l.state()
		text, err := json.Marshal(facts)
		if err != nil {
			return err
		}
		f.Metadata[strconv.Itoa(i)] = string(text)
		for name, vector := range vectors {
			name = fmt.Sprint(i, ".", name)
			f.Tensors[name], order = safetensors.Tensor{Shape: []int{len(*vector)}, Numbers: *vector}, append(order, name)
		}
	}
	return safetensors.Write(w, f, order)
}

func (r *run) resume(path, identity string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // only read
	f, err := readFile(file, checkpointFormat)
	if err != nil {
		return err
	}
	if f.Metadata["identity"] != identity {
		return errors.New("it is from other data, another spec or another seed; give the same ones, or remove it to start again")
	}
	for i, l := range r.learners {
		facts, vectors := l.state()
		if err := json.Unmarshal([]byte(f.Metadata[strconv.Itoa(i)]), &facts); err != nil || !l.history.consistent() {
			return safetensors.ErrDamaged
		}
		l.best = make([]float32, min(len(f.Tensors[fmt.Sprint(i, ".best")].Numbers), len(l.net.Values)))
		for name, vector := range vectors {
			saved := f.Tensors[fmt.Sprint(i, ".", name)].Numbers
			if len(saved) != len(*vector) {
				return safetensors.ErrDamaged
			}
			copy(*vector, saved)
		}
	}
	r.model.Notes = append(r.model.Notes, fmt.Sprintf("resumed from %s, with %d epochs done", path, r.learners[0].history.Epochs))
	return nil
}
