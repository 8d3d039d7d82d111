// Package report shows a model in pictures, on one HTML page that needs no network and no scripts.
//
// [Write] sorts a table's rows by what they were to the model, scores them, and builds the page section
// by section. A section is plain values, which page.html lays out and escapes.
package report

import (
	"context"
	_ "embed"
	"html/template"
	"io"
	"slices"
	"strings"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/plain"
	"example.com/nnctl/internal/wording"
	"example.com/nnctl/model"
)

// A Subject is what a report is about.
type Subject struct {
	Model *model.Model
	// Name is that of the model's file. Program is the command that runs nnctl, and Version its version.
	Name, Program, Version string
	// Table has the model's inputs and targets. It need not be the table that the model trained on.
	Table *data.Table
	// Tuning is nil unless the model came of a search.
	Tuning *Tuning
	// Flag returns a flag of the command line, such as "data", or "". A model does not know its files.
	Flag func(name string) string
	// Quote makes a text one word for a shell.
	Quote func(string) string
	// Threads limits the cores used; 0 is all.
	Threads int
}

// A report is a subject whose rows have been scored.
type report struct {
	Subject
	// groups has the table's rows from the least seen to the most, and shown is the one that is drawn.
	groups []*group
	shown  *group
	// original says that the table is the one that the model was trained from.
	original bool
	// twins counts the shown rows that were held out, but have the inputs of a training row.
	twins int
	// copies counts the rows of a file of test rows that count as seen for that reason.
	copies int
}

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style template.CSS
)

// Write writes the page. The same subject always gives the same bytes.
func Write(ctx context.Context, w io.Writer, subject Subject) error {
	r := &report{Subject: subject}
	if err := r.scoreGroups(ctx); err != nil {
		return err
	}
	p, err := r.page(ctx)
	if err != nil {
		return err
	}
	t, err := template.New("page").Funcs(template.FuncMap{"safe": plain.Safe}).Parse(layout)
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

func (r *report) page(ctx context.Context) (*page, error) {
	columns, err := r.columns(ctx)
	if err != nil {
		return nil, err
	}
	reproduce, err := r.reproduce()
	if err != nil {
		return nil, err
	}
	boundary, err := r.boundary(ctx)
	if err != nil {
		return nil, err
	}
	predictions := r.numbers
	if r.classifies() {
		predictions = r.classes
	}
	sections := []section{r.scores(), r.Tuning.section(), r.training(), predictions(boundary), columns, r.network(), reproduce}
	return &page{
		Title: "Predicting " + shorten(strings.Join(r.Model.Encoding.Targets, ", "), 60), Name: r.Name, Version: r.Version,
		Lead: strings.Join(wording.Model(r.Model), " "), Tiles: r.tiles(), Notes: r.notes(), Style: style,
		Sections: slices.DeleteFunc(sections, func(s section) bool { return s.Figures == nil }),
	}, nil
}

func (r *report) classifies() bool { return r.Model.Encoding.Task == data.Classification }

func (r *report) metric(name string) *model.Metric {
	metrics := model.Metrics(r.Model.Encoding.Task)
	return metrics[slices.IndexFunc(metrics, func(m *model.Metric) bool { return m.Name == name })]
}

// keenMetric is the one that notices small changes, and in which no target drowns another.
func (r *report) keenMetric() *model.Metric {
	switch {
	case r.classifies():
		return r.metric("log_loss")
	case len(r.Model.Encoding.Targets) > 1:
		return r.metric("r2")
	}
	return r.metric("rmse")
}
