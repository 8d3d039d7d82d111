package cli

import (
	"example.com/nnctl/model"
)

func trainCommand() command {
	return command{
		name: "train", summary: "train a network on a table, and save it",
		examples: []string{
			"nnctl train --data churn.xlsx --target left --out churn.safetensors",
			"nnctl train --spec examples/course/spec.json --data examples/course/datos.xls --set layers.0.units=5",
		},
		flags: append(trainingFlags(),
			file("history", "write each epoch's losses and metrics to a CSV or xlsx `FILE`"),
		),
		required: []string{"data"},
		run:      train,
	}
}

func train(c call) error {
	if err := c.checkOutputs("out", "history"); err != nil {
		return err
	}
	path, err := c.modelPath()
	if err != nil {
		return err
	}
	job, err := c.job()
	if err != nil {
		return err
	}
	options, err := c.options(job)
	if err != nil {
		return err
	}
	m, err := c.runJob(job, options)
	if m == nil {
		return err
	} else if err != nil {
		return c.saveUnfinished(m, path, err)
	}
	if err := m.Save(path); err != nil {
		return err
	}
	if err := c.writeHistory(m); err != nil {
		return err
	}
	return c.printTraining(m, path)
}

// runJob trains under a progress bar.
func (c call) runJob(job *model.Job, options model.Options) (*model.Model, error) {
	bar := newProgress(c.log)
	if bar != nil {
		options.OnEpoch = bar.epoch
	}
	m, err := job.Run(c.ctx, options)
	if bar.clear(); m != nil {
		c.note(m.Notes...)
	}
	return m, err
}

// saveUnfinished keeps what an interrupted run has learnt, but never in place of another file.
func (c call) saveUnfinished(m *model.Model, path string, interruption error) error {
	if exists(path) {
		path = freeName(tagged(path, "-unfinished"))
	}
	if err := m.Save(path); err != nil {
		return err
	}
	c.note("training was cut short; the best model so far is saved as " + path)
	if err := c.printTraining(m, path); err != nil {
		return err
	}
	return interruption
}
