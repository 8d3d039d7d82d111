package report

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"example.com/nnctl/data"
	"example.com/nnctl/model"
)

// Names that a page must show as they are.
const (
	script  = `</svg><script>x=1</script>`
	tag     = `<img src=/x>`
	chinese = "高风险客户"
	accents = `año 'é' & co`
)

// A specimen is a kind of model and table, and what its page must hold.
type specimen struct {
	subject Subject
	texts   []string
}

func specimens(t *testing.T) map[string]specimen {
	trained := func(spec, header string, rows int, line func(a, b float64) string, texts ...string) specimen {
		table := read(t, header, madeUp(rows, 1, line))
		return specimen{subject(train(t, spec, table), table), texts}
	}
	all := map[string]specimen{
		"names": trained(layers(3, softmax), tag+","+chinese+strings.Repeat("w", 90)+","+accents, 300, func(a, b float64) string {
			return fmt.Sprintf("%s,%f,%s", []string{"<b>", "北京"}[int(2*a)], b, []string{script, chinese, accents}[int(1.5*(a+b))])
		}, script, tag, chinese, accents, "Decision boundary", "Units and weights", "ROC curve", "Calibration"),
		"targets": trained(layers(2, "")+`, "data": {"target": ["y", "z"]}, "ensemble": {"folds": 3, "repeats": 2}`, "day,b,y,z", 2000, func(a, b float64) string {
			return fmt.Sprintf("2024-%02d-%02d,%f,%f,%g", 1+int(12*a), 1+int(12*28*a)%28, b, 1e11+1e5*(a+b), 1e-6*a*b)
		}, "Residuals: z", "a random 1,500 of the 2,000 out-of-fold rows", "first repeat", "Map of y"),
		"classes": trained(layers(100, softmax), "a,b,y", 3000, func(a, b float64) string {
			return fmt.Sprintf("%f,%f,c%d%d", a, b, int(10*a), int(10*b))
		}, "Each of the 100 classes", "The commonest mistakes"),
		"digits": trained(layers(10, softmax), "a,b,c,y", 500, func(a, b float64) string {
			return fmt.Sprintf("%f,%f,%t,digit %d", a, b, a > b, int(10*a))
		}, "Confusion matrix"),
		"gaps": trained(layers(1, ""), "a,b,y", 200, func(a, b float64) string {
			return fmt.Sprintf("%s,%t,%f", strings.Replace(fmt.Sprintf("%.1f", a), "0.3", "", 1), b > 0.5, a+b)
		}, "with a missing or far-off value"),
		"one row": trained(`"data": {"task": "regression", "split": {"train": 1}, "scale": "none"}, "layers": [{"type": "dense", "units": 1}], "training": {"max_epochs": 1}`,
			"a,b,y", 1, func(_, _ float64) string { return "0,1,0" }, "Every row here matches one that the model trained on", "too few rows"),
	}
	strange := all["digits"].subject
	strange.Table = read(t, "a,b,c,y", []string{"0.5,0.5,true,eleven"})
	all["unknown class"] = specimen{strange, []string{"eleven", "It needs rows of two classes", "TRAINING_FILE"}}

	tuned := all["digits"].subject
	tuned.Tuning = &Tuning{Metric: model.Metrics(data.Classification)[1], Method: "Made up.", Settings: []string{"layers.0.units", "optimizer.learning_rate", "layers.1.type"}}
	for i := range 24 {
		tuned.Tuning.Candidates = append(tuned.Tuning.Candidates, Candidate{Score: 0.95 - float64(i*i)/2000, Spread: 0.01, Parameters: 100 * (i%4 + 1),
			Values: []string{fmt.Sprint(2 + i%4*2), fmt.Sprint(math.Pow10(-1 - i/8)), []string{"tanh", tag + script}[i/4%2]}})
	}
	tuned.Tuning.Candidates[23].Failure = "training diverged"
	all["tuning"] = specimen{tuned, []string{"95.0% ± 1.0%", "failed: training diverged", "optimizer.learning_rate, on a log scale", "Value 1 is " + tag}}
	return all
}

func TestPagesAreSmallAndSteady(t *testing.T) {
	images, notNumbers := regexp.MustCompile(`base64,[^"]*`), regexp.MustCompile(`NaN|Inf\b|ZgotmplZ|%!|<script|<img`)
	for name, s := range specimens(t) {
		page := render(t, s.subject)
		if found := notNumbers.FindString(images.ReplaceAllString(page, "")); found != "" || len(page) > 400_000 {
			t.Errorf("%s: the page has %d bytes, and %q", name, len(page), found)
		}
		if s.subject.Threads = 1; render(t, s.subject) != page {
			t.Errorf("%s: a second page differs", name)
		}
	}
}
