package model

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"example.com/nnctl/data"
	"example.com/nnctl/layer"
	"example.com/nnctl/optim"
)

// Further returns a job that trains a copy of the model on a table of new rows, from its present
// weights. The encoding and the classes stay as they are. Spec is the model's, with any changes to
// the split, the loss, the optimizer, the training or the seed.
func (m *Model) Further(spec Spec, table *data.Table) (*Job, error) {
	was, is := m.Spec.Data, spec.Data
	was.Split, was.Format, is.Split, is.Format = nil, data.Format{}, nil, data.Format{}
	if !reflect.DeepEqual(was, is) || !reflect.DeepEqual(m.Spec.Ensemble, spec.Ensemble) {
		return nil, errors.New("a model that is trained further keeps its columns, their encoding and its ensemble; train a new one to change them")
	}
	if _, ok := spec.Optimizer.(optim.FullBatch); ok {
		spec.Training.BatchSize = 0 // it was the number of the old rows
	}
	problem, err := m.Encoding.Problem(table, spec.Data)
	if err != nil {
		return nil, err
	}
	return &Job{Spec: spec, Problem: problem, table: table, from: m}, nil
}

// inherit starts the learners from the weights of the model that is trained further.
func (r *run) inherit(from *Model) error {
	for i, l := range r.learners {
		earlier := from.Members[i]
		if !slices.EqualFunc(l.net.Params, earlier.Params, func(p, q *layer.Param) bool { return p.Name == q.Name && slices.Equal(p.Shape, q.Shape) }) {
			return errors.New("layers: a model that is trained further keeps the shapes of its parameters; train a new one to change them")
		}
		copy(l.net.Values, earlier.Values)
		copy(l.average.values, earlier.Values)
	}
	r.model.Temperature = from.Temperature
	return nil
}

// keepStart lets the inherited weights stand as epoch 0, so that they are kept unless training does better.
func (r *run) keepStart(ctx context.Context) error {
	err := r.each(func(l *learner) error { return l.validate(ctx) })
	if err == nil {
		r.judge()
	}
	return err
}

// keepUnseen moves the rows that the earlier model has trained on to training, as they can no longer
// judge it. For an ensemble, the shares are its members'.
func (j *Job) keepUnseen(shares []data.Parts) ([]data.Parts, error) {
	if j.from == nil {
		return shares, nil
	}
	roles, _, err := j.from.Fingerprint.Match(j.Problem.Schema, j.Problem.Table)
	if err != nil {
		return nil, err
	}
	kept := make([]data.Parts, len(shares))
	for member, share := range shares {
		train := slices.Clone(share.Train)
		unseen := func(rows []int) (unseen []int) {
			for _, row := range rows {
				if fold, ok := roles[row].Fold(); roles[row] < data.Trained || ok && fold == member && len(shares) > 1 {
					unseen = append(unseen, row)
				} else {
					train = append(train, row)
				}
			}
			return unseen
		}
		kept[member] = data.Parts{Validation: unseen(share.Validation), Test: unseen(share.Test)}
		slices.Sort(train)
		kept[member].Train = train
	}
	return kept, nil
}
