package cli

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"example.com/nnctl/internal/plain"
	"example.com/nnctl/internal/tune"
)

func tuneCommand() command {
	return command{
		name: "tune", summary: "train variants of a network, rank them, and save the best",
		examples: []string{
			"nnctl tune --spec examples/course/spec.json --data examples/course/datos.xls --grid layers.0.units=2..8 --repeats 20",
			"nnctl tune --data churn.xlsx --target left --grid optimizer.learning_rate=0.01..0.3:log --trials 12 --repeats 3 --dir study",
			"nnctl tune --spec net.json --data churn.xlsx --folds 5",
		},
		flags: append(trainingFlags(),
			list("grid", "try each of `PATH=VALUES`: a list such as tanh,relu, or a range such as 2..8, 0..0.9:0.3, 16..256:x2 or 0.001..1:log"),
			number("trials", "try `N` candidates drawn at random from the grid", "all"),
			number("repeats", "train each candidate `N` times, from other start weights and validation rows", "1"),
			number("folds", "cross-validate each candidate on `K` folds", "none"),
			text("metric", "rank by this `METRIC`, such as auc, log_loss or mae; accuracy or rmse if absent"),
			file("results", "write the ranking to a CSV or xlsx `FILE`"),
			reportFlag(),
			file("dir", "keep finished trials in a `FOLDER`, and go on from those that are there"),
			text("shard", "run only share `I/N` of the trials into --dir, and rank nothing"),
		),
		required: []string{"data"},
		run:      runTune,
	}
}

func runTune(c call) error {
	plan, shard, err := c.plan()
	if err != nil {
		return err
	}
	if err := c.checkOutputs(outputs{"out": aModel, "results": aTable, "report": aPage}); err != nil {
		return err
	}
	path, err := c.modelPath()
	if err != nil {
		return err
	}
	study, err := c.study(plan)
	if err != nil {
		return err
	}
	result := tuningResult{Metric: study.Metric.Name, Repeats: plan.Repeats, Folds: plan.Folds}
	result.Trials, err = c.runTrials(study, shard)
	if c.IsSet("shard") {
		if err != nil {
			return err
		}
		return c.printShard(shard, result.Trials)
	}
	var allFailed error
	result.Candidates, allFailed = study.Rank()
	if err = cmp.Or(err, allFailed); err != nil {
		return cmp.Or(err, c.printTuning(study, result, nil)) // what is known so far is still shown
	}
	return c.finishTuning(study, result, path)
}

// finishTuning trains and saves the winner, and gives the results. No failure loses the ranking.
func (c call) finishTuning(study *tune.Study, result tuningResult, path string) error {
	errResults := c.writeResults(study, result.Candidates)
	bar := newProgress(c.log)
	m, job, err := study.Train(c.ctx, result.Candidates[0], bar.epoch)
	bar.clear()
	if err == nil {
		c.note(m.Notes...)
		err = m.Save(path)
	}
	if err != nil {
		return cmp.Or(err, c.printTuning(study, result, nil))
	}
	result.trainingResult = new(newTrainingResult(m, path))
	return cmp.Or(c.printTuning(study, result, m), c.writeTrainingReport(m, job, path, tuningSection(study, result.Candidates)), errResults)
}

// plan reads the flags that say which trials to run.
func (c call) plan() (plan tune.Plan, shard tune.Shard, err error) {
	plan = tune.Plan{Samples: c.Int("trials"), Repeats: 1, Folds: c.Int("folds"), Metric: strings.ToLower(c.String("metric"))}
	if c.IsSet("repeats") {
		plan.Repeats = c.Int("repeats")
	}
	for _, text := range c.StringSlice("grid") {
		axis, err := tune.ParseAxis(text)
		if err != nil {
			return plan, shard, usagef("--grid %w", err)
		}
		plan.Axes = append(plan.Axes, axis)
	}
	if c.IsSet("shard") {
		if shard, err = tune.ParseShard(c.String("shard")); err != nil {
			return plan, shard, usagef("--shard: %w", err)
		}
	}
	switch {
	case c.IsSet("trials") && (plan.Samples < 1 || plan.Axes == nil):
		err = errors.New("--trials takes how many candidates to draw from a --grid, 1 or more")
	case plan.Axes == nil && !c.IsSet("repeats") && plan.Folds == 0:
		err = errors.New("tune needs --grid, --repeats or --folds, as in --grid layers.0.units=2..8 --repeats 20")
	case c.IsSet("shard") && c.String("dir") == "":
		err = errors.New("--shard needs --dir, the folder that all shards share")
	default:
		err = plan.Check()
	}
	if err != nil {
		err = usageError{err}
	}
	return plan, shard, err
}

// study reads the data, checks the candidates, and opens --dir.
func (c call) study(plan tune.Plan) (*tune.Study, error) {
	job, err := c.job()
	if err != nil {
		return nil, err
	}
	options, err := c.options(job)
	if err != nil {
		return nil, err
	}
	study, err := tune.New(c.ctx, job, options, plan)
	if errors.As(err, new(tune.SettingError)) {
		return nil, usagef("--grid: %w", err)
	}
	if err == nil && c.String("dir") != "" {
		err = study.Open(c.String("dir"))
	}
	return study, err
}

// runTrials runs the missing trials under a progress bar.
func (c call) runTrials(study *tune.Study, shard tune.Shard) (tune.Progress, error) {
	// With a small table the heap is tiny, and Go would collect it a hundred times a second, on cores
	// that the trials need. Memory that is never touched costs nothing, and puts the collections further apart.
	defer runtime.KeepAlive(make([]byte, 32<<20))
	bar, dir := newProgress(c.log), c.String("dir")
	p, err := study.Run(c.ctx, shard, func(p tune.Progress) {
		if p.Run == 0 && p.Reused > 0 {
			c.note(fmt.Sprintf("%s holds %d of the %s already", dir, p.Reused, plain.Count(p.Total, "trial")))
		}
		if p.Run == 0 && p.Damaged > 0 {
			c.note(fmt.Sprintf("running %s again, whose files in %s are damaged", plain.Count(p.Damaged, "trial"), dir))
		}
		bar.show(p.Done(), p.Total, func() string { return fmt.Sprintf("%d of %d trials", p.Done(), p.Total) })
	})
	bar.clear()
	if err != nil && c.ctx.Err() != nil {
		advice := "with --dir they would be kept"
		if dir != "" {
			advice = "the same command goes on from there"
		}
		c.note(fmt.Sprintf("stopped after %d of %s; %s", p.Done(), plain.Count(p.Total, "trial"), advice))
	}
	return p, err
}
