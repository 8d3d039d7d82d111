package report

import (
	"fmt"
	"math"

	"example.com/nnctl/internal/wording"
	"example.com/nnctl/model"
)

// tiles are the shown rows' main scores.
func (r *report) tiles() []tile {
	g, names := r.shown, []string{"rmse", "mae", "r2"}
	if r.classifies() {
		names = []string{"accuracy", "auc", "f1"}
	}
	tiles := []tile{{Label: capital(g.noun()) + "s", Value: grouped(len(g.rows)), Detail: map[string]string{
		newPart: "new to the model", model.TestPart: "kept out of training", model.ValidationPart: "they chose the best epoch",
		model.OutOfFoldPart: "each held out by one network", model.TrainPart: "the model trained on them",
		seenPart: "they match training rows",
	}[g.part]}}
	if r.manyTwins() {
		tiles[0].Detail = grouped(r.twins) + " match a training row"
	}
	details := map[string]string{
		"accuracy": "of rows get the right class", "auc": "0.5 is chance, 1 is perfect", "f1": "the mean over the classes",
		"rmse": "root mean squared error", "mae": "mean absolute error", "r2": "0 is the mean, 1 is perfect",
	}
	if classes := r.Model.Encoding.Classes; len(classes) == 2 {
		details["f1"] = "for the class " + shorten(classes[1], 20)
	}
	if guess, ok := r.Model.Summary.Baseline[g.part][names[0]]; ok && r.original && r.copies == 0 {
		details[names[0]] = wording.Guess(r.Model.Encoding.Task) + ": " + score(names[0], guess)
	}
	if len(r.Model.Encoding.Targets) > 1 {
		names = []string{"r2", "rmse", "mae"}
		details = map[string]string{"r2": "the mean over the targets", "rmse": "of all targets pooled", "mae": "of all targets pooled"}
	}
	for _, name := range names {
		tiles = append(tiles, tile{capital(r.metric(name).Title), scoreOf(g.scores, name), details[name]})
	}
	return tiles
}

func scoreOf(scores model.Scores, metric string) string {
	if x, ok := scores[metric]; ok {
		return score(metric, x)
	}
	return score(metric, math.NaN())
}

// notes are what a reader should know before trusting the pictures.
func (r *report) notes() (notes []string) {
	if r.shown.trainedOn() {
		notes = append(notes, "Every row here matches one that the model trained on, so new rows may score worse. "+
			"For a fair picture, report on a table of other rows, or keep some out with data.split.")
	}
	if r.copies > 0 {
		notes = append(notes, fmt.Sprintf("The inputs of %s of the %s also occur in a training row. Only the table of scores at the end of training counts them as test rows.",
			grouped(r.copies), count(r.Model.Summary.Rows[model.TestPart], "test row")))
	}
	if 2*r.twins > len(r.shown.rows) {
		notes = append(notes, fmt.Sprintf("The inputs of %s of %s also occur in a training row. If those rows are copies, new rows may score worse.",
			grouped(r.twins), r.shown.all()))
	}
	for _, note := range r.shown.Tally.Notes() {
		notes = append(notes, "In the table, "+note+".")
	}
	return notes
}

// source says which rows the pictures of predictions come from.
func (r *report) source() string {
	text := "From " + r.shown.all()
	if r.shown.part == model.OutOfFoldPart {
		text += ": each is predicted by the one network that did not train on it"
		if r.Model.Spec.Ensemble.Repeats > 1 {
			text += ", among those of the first repeat"
		}
	}
	if r.manyTwins() {
		text += fmt.Sprintf(". For %s of them, another row with the same inputs was trained on", grouped(r.twins))
	}
	return text + "."
}

func (r *report) scores() section {
	s := section{Title: "Scores"}
	if !r.original {
		t := r.scoreTable(model.Metrics(r.Model.Encoding.Task)[1:], len(r.groups), func(i int) (string, model.Scores) {
			return r.groups[i].noun() + "s", r.groups[i].scores
		})
		s.Figures = append(s.Figures, figure{Title: "On " + r.Table.Source, Wide: true, Table: t, Caption: "This is not the table that the model " +
			"was trained from, so rows are known by their inputs. A row counts as unseen only if no training or validation row had the same."})
	}
	summary, headline := r.Model.Summary, r.metric(model.Headline(r.Model.Encoding.Task))
	var parts []string
	for _, part := range wording.Parts {
		if summary.Final[part] != nil {
			parts = append(parts, part)
		}
	}
	t := r.scoreTable(model.Metrics(r.Model.Encoding.Task), len(parts), func(i int) (string, model.Scores) {
		return wording.Part(parts[i]), summary.Final[parts[i]]
	})
	before, guess := []any{headline.Title + " before training"}, []any{headline.Title + " if you " + wording.Guess(r.Model.Encoding.Task)}
	for _, part := range parts {
		before = append(before, cell{Text: scoreOf(summary.Initial[part], headline.Name), Class: "aside"})
		guess = append(guess, cell{Text: scoreOf(summary.Baseline[part], headline.Name), Class: "aside"})
	}
	t.add(before...)
	t.add(guess...)
	s.Figures = append(s.Figures, figure{Title: "At the end of training", Wide: true, Table: t, Caption: wording.OutOfFold(summary)})
	return s
}

// scoreTable has a row for each metric, and n columns.
func (r *report) scoreTable(metrics []*model.Metric, n int, column func(i int) (name string, scores model.Scores)) *table {
	t := &table{Class: "scores", Header: []string{""}}
	t.add("rows")
	for _, m := range metrics {
		t.add(m.Title)
	}
	for i := range n {
		name, scores := column(i)
		t.Header, t.Rows[0] = append(t.Header, name), append(t.Rows[0], cell{Text: grouped(int(scores["rows"]))})
		for j, m := range metrics {
			t.Rows[j+1] = append(t.Rows[j+1], cell{Text: scoreOf(scores, m.Name)})
		}
	}
	return t
}
