package cli

import (
	"os"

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
			reportFlag(),
			file("from", "train a saved `MODEL` further, in place of a spec"),
			file("checkpoint", "keep the state of training in a `FILE`, until the model is saved"),
			toggle("resume", "go on from --checkpoint, if it exists"),
		),
		required: []string{"data"},
		run:      train,
	}
}

func train(c call) error {
	if err := c.checkOutputs(outputs{"out": aModel, "history": aTable, "report": aPage, "checkpoint": aCheckpoint}); err != nil {
		return err
	}
	if err := c.checkResume(); err != nil {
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
	options.Checkpoint = c.String("checkpoint")
	m, err := c.runJob(job, options)
	if m == nil {
		return err
	} else if err != nil {
		return c.saveUnfinished(m, path, err)
	}
	if err := m.Save(path); err != nil {
		return err
	}
	if exists(options.Checkpoint) {
		if err := os.Remove(options.Checkpoint); err != nil {
			return err
		}
	}
	if err := c.writeHistory(m); err != nil {
		return err
	}
	if err := c.printTraining(m, path); err != nil {
		return err
	}
	return c.writeTrainingReport(m, job, path, nil)
}

func (c call) checkResume() error {
	switch path := c.String("checkpoint"); {
	case c.Bool("resume") && path == "":
		return usagef("--resume needs the --checkpoint FILE to go on from")
	case !c.Bool("resume") && exists(path):
		return usagef("--checkpoint %s exists; add --resume to go on from it, or remove it to start again", path)
	case c.Bool("resume") && !exists(path):
		c.note("there is no " + path + " yet, so training starts at the beginning")
	}
	return nil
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
	if c.IsSet("history") || c.IsSet("report") {
		c.note("--history and --report are written only for a finished run")
	}
	if err := c.printTraining(m, path); err != nil {
		return err
	}
	return interruption
}
