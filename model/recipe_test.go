package model_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/nnctl/data"
	"example.com/nnctl/model"
)

// A law makes up tables. Its columns x0, x1, … are standard normal, and give the last, y.
type law struct {
	columns int
	target  func(x []float64, random *rand.Rand) float64
}

func (l law) table(rows int, seed uint64) *data.Table {
	random, x, numbers := rand.New(rand.NewPCG(seed, 1)), make([]float64, l.columns), make([][]float64, l.columns+1)
	for range rows {
		for j := range x {
			x[j] = random.NormFloat64()
		}
		for j, number := range append(x, l.target(x, random)) {
			numbers[j] = append(numbers[j], number)
		}
	}
	var columns []*data.Column
	for j := range l.columns {
		columns = append(columns, data.NumericColumn(fmt.Sprint("x", j), numbers[j]))
	}
	return must(data.NewTable(append(columns, data.NumericColumn("y", numbers[l.columns]))...))
}

func above(x, limit float64) float64 {
	if x > limit {
		return 1
	}
	return 0
}

var (
	line  = law{3, func(x []float64, _ *rand.Rand) float64 { return above(x[0]+x[1], 0) }}
	noise = law{8, func(_ []float64, r *rand.Rand) float64 { return above(r.Float64(), 0.5) }}
)

func quick(assignments ...string) model.Spec {
	return must(model.Spec{Effort: model.Quick}.Set(assignments...))
}

func scoresOn(t *testing.T, m *model.Model, table *data.Table) model.Scores {
	return must(m.Evaluate(t.Context(), table, 0)).Scores()
}

func TestRecipeLearnsHardTables(t *testing.T) {
	for name, c := range map[string]struct {
		law
		rows   int
		metric string
		least  float64 // on new rows
	}{
		"30 rows":                {line, 30, "accuracy", 0.8},
		"more columns than rows": {law{150, func(x []float64, _ *rand.Rand) float64 { return 2*x[0] + x[1] }}, 100, "r2", 0.6},
		"2% positives":           {law{4, func(x []float64, r *rand.Rand) float64 { return above(x[0]+r.NormFloat64()/3, 2.15) }}, 1500, "auc", 0.97},
		"100 classes": {law{2, func(x []float64, _ *rand.Rand) float64 {
			return math.Floor(5+5*math.Erf(x[0]/math.Sqrt2))*10 + math.Floor(5+5*math.Erf(x[1]/math.Sqrt2))
		}}, 2000, "accuracy", 0.7},
		"a skewed target":   {law{3, func(x []float64, _ *rand.Rand) float64 { return math.Exp(x[0]) }}, 1000, "r2", 0.8},
		"a target near 1e9": {law{3, func(x []float64, _ *rand.Rand) float64 { return 1e9 + x[0]*x[1] }}, 600, "r2", 0.9},
		"heavy-tailed inputs": {law{3, func(x []float64, _ *rand.Rand) float64 {
			y := x[0] + x[1]
			x[0], x[1], x[2] = math.Exp(5*x[0]), math.Sinh(4*x[1]), 1/x[2]
			return y
		}}, 600, "r2", 0.9},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := scoresOn(t, train(t, quick(), c.table(c.rows, 1)), c.table(1000, 2))[c.metric]
			if t.Log(got); got < c.least {
				t.Errorf("%s is %.3f on new rows, want at least %g", c.metric, got, c.least)
			}
		})
	}
}

func TestRecipeSeesPastWildTargets(t *testing.T) {
	clean := law{3, func(x []float64, _ *rand.Rand) float64 { return x[0]*x[1] + x[2] }}
	wild := law{3, func(x []float64, r *rand.Rand) float64 { return clean.target(x, r) + r.NormFloat64()/r.NormFloat64() }} // Cauchy noise
	if got := scoresOn(t, train(t, quick(), wild.table(2000, 1)), clean.table(1000, 2))["r2"]; got < 0.7 {
		t.Errorf("R² is %.3f against the clean target", got)
	}
}

func TestRecipeKeepsAClassOfOneRow(t *testing.T) {
	table := line.table(100, 1)
	table.Columns[3].Numbers[0] = 2
	m := train(t, quick(), table)
	if s := m.Summary.Final[model.OutOfFoldPart]; len(m.Encoding.Classes) != 3 || s["accuracy"] < 0.85 || s["rows"] != 100 {
		t.Errorf("classes %v, scores %v", m.Encoding.Classes, s)
	}
}

func TestRecipeFitsTinyTablesWhole(t *testing.T) {
	for rows := 2; rows <= 10; rows += 4 {
		table := noise.table(rows, 1)
		copy(table.Columns[8].Numbers, []float64{0, 1})
		job := must(model.NewJob(quick(), table))
		final := must(job.Run(t.Context(), model.Options{})).Summary.Final
		if len(final) != 1 || final[model.TrainPart]["accuracy"] != 1 || !strings.Contains(fmt.Sprint(job.Notes()), "too few rows") {
			t.Errorf("%d rows: scores %v, notes %q", rows, final, job.Notes())
		}
	}
}

func TestRecipeHasNoMoreFoldsThanGroups(t *testing.T) {
	if m := train(t, quick("data.split.group=colour"), madeUp(90, 1)); len(m.Members) != 3 {
		t.Errorf("%d members for 3 groups", len(m.Members))
	}
}

func TestRecipeFollowsATrendPastItsRows(t *testing.T) {
	day := 0.0
	trend := law{2, func(x []float64, _ *rand.Rand) float64 { day++; x[0] = day; return day/10 + x[1] }}
	m := train(t, quick("effort=standard", `data.split={"train": 0.9, "test": 0.1, "order": "file"}`), trend.table(600, 1))
	// Holding the last level seen, as a tree does, would be off by 6/√3 = 3.5.
	if got := m.Summary.Final[model.TestPart]["rmse"]; got > 3 {
		t.Errorf("RMSE %.2f on the last tenth", got)
	}
}

func TestRecipeUsesThousandsOfLabels(t *testing.T) {
	shops := func(rows int, seed uint64, effect float64) *data.Table {
		random, shop, y := rand.New(rand.NewPCG(seed, 2)), make([]string, rows), make([]float64, rows)
		for i := range rows {
			k := random.IntN(1000)
			shop[i], y[i] = fmt.Sprint("shop ", k), effect*math.Sin(float64(k))+random.NormFloat64()
		}
		return must(data.NewTable(data.CategoricalColumn("shop", shop), data.NumericColumn("y", y)))
	}
	for effect, least := range map[float64]float64{0: -0.02, 1.5: 0.35} { // the best possible R² is 0, and 0.53
		m := train(t, quick(), shops(5000, 1, effect))
		claimed, got := m.Summary.Final[model.OutOfFoldPart]["r2"], scoresOn(t, m, shops(5000, 2, effect))["r2"]
		if again := firstFoldError(t, m, shops(5000, 1, effect)); again < 0.97*m.Summary.Final[model.OutOfFoldPart]["rmse"] {
			t.Errorf("effect %g: scored again, a fold's RMSE is only %.3f", effect, again)
		}
		if t.Log(claimed, got); got < least || claimed > got+0.04 {
			t.Errorf("effect %g: R² is %.3f out of fold, and %.3f on new rows", effect, claimed, got)
		}
	}
}

func firstFoldError(t *testing.T, m *model.Model, table *data.Table) float64 {
	var rows []int
	roles, _, err := m.Fingerprint.Match(m.Encoding.Schema, table)
	for row, role := range must(roles, err) {
		if fold, _ := role.Fold(); fold == 0 {
			rows = append(rows, row)
		}
	}
	member := must(m.HoldingOut(0, table, roles))
	return must(member.EvaluateRows(t.Context(), table, rows, 0)).Scores()["rmse"]
}

// No model can beat a coin on noise. Members that chose their epochs on their own folds would seem to.
func TestOutOfFoldScoreIsNotFlattered(t *testing.T) {
	const tables = 20
	var accuracy, logLoss float64
	for seed := range uint64(tables) {
		table := noise.table(40, seed)
		copy(table.Columns[8].Numbers, slices.Repeat([]float64{0, 1}, 20))
		s := train(t, quick(), table).Summary.Final[model.OutOfFoldPart]
		accuracy, logLoss = accuracy+s["accuracy"]/tables, logLoss+s["log_loss"]/tables
	}
	if t.Log(accuracy, logLoss); accuracy > 0.54 || logLoss < math.Ln2-0.005 {
		t.Errorf("on noise, accuracy is %.3f and log loss %.3f", accuracy, logLoss)
	}
}

func TestProbabilitiesAreCalibrated(t *testing.T) {
	coin := law{4, func(x []float64, r *rand.Rand) float64 { return above(1/(1+math.Exp(-2*x[0]-x[1])), r.Float64()) }}
	e := must(train(t, quick(), coin.table(2000, 1)).Evaluate(t.Context(), coin.table(20000, 2), 0))
	var rows, surplus [5]float64
	for i, class := range e.TrueClasses {
		p := float64(e.Probabilities[2*i+1])
		bin := min(int(5*p), 4)
		rows[bin], surplus[bin] = rows[bin]+1, surplus[bin]+p-float64(class)
	}
	for bin := range rows {
		if off := surplus[bin] / rows[bin]; !(math.Abs(off) < 0.05) {
			t.Errorf("probabilities near %.1f are off by %.3f", 0.2*float64(bin)+0.1, off)
		}
	}
}

func TestPrintedRecipeTrainsTheSameModel(t *testing.T) {
	table, spec := madeUp(120, 1), quick("data.target=size")
	printed := must(must(must(model.NewJob(spec, table)).Untrained()).Spec.JSON())
	again := must(model.Train(t.Context(), must(model.ParseSpec(printed)), table, model.Options{Threads: 1}))
	if !bytes.Equal(saved(again), saved(train(t, spec, table))) {
		t.Errorf("the model differs when trained from\n%s", printed)
	}
}

func TestEffortSizesTheRecipeOnly(t *testing.T) {
	job, before := must(model.NewJob(model.Spec{}, line.table(100, 1))), 0
	for _, effort := range []string{"quick", "standard", "thorough"} {
		m := must(must(job.Set("effort=" + effort)).Untrained())
		work := m.Parameters() * m.Spec.Training.MaxEpochs
		if work < 3*before {
			t.Errorf("%s is %d of work, after %d", effort, work, before)
		}
		before = work
	}
	_, err := model.Train(t.Context(), smallSpec("effort=quick"), madeUp(50, 1), model.Options{})
	wantError(t, err, "has layers of its own")
}

func TestRecipeCompletesAPartialSpec(t *testing.T) {
	for _, given := range []string{
		`optimizer={"type": "adam"}`, `optimizer={"type": "sgd", "learning_rate": 0.1}`, `optimizer={"type": "rprop"}`,
		`loss={"type": "half_squared_error"}`, "training.class_weights=balanced", "training.max_epochs=20", "training.batch_size=1000",
		"data.scale=none", "data.bins=8", `data.split={"train": 0.6, "validation": 0.2, "test": 0.2}`, "data.split.order=file", "ensemble.folds=2",
	} {
		t.Run(given, func(t *testing.T) {
			t.Parallel()
			m := train(t, quick(given), line.table(150, 1))
			if got := scoresOn(t, m, line.table(500, 2))["accuracy"]; got < 0.9 {
				t.Errorf("accuracy %.3f", got)
			}
		})
	}
}

func TestValidationRowsChooseAnEnsemblesEpochs(t *testing.T) {
	contrary := law{3, func(x []float64, _ *rand.Rand) float64 { return above(0, x[0]+x[1]) }}
	m := must(model.Train(t.Context(), quick(), line.table(150, 1), model.Options{Validation: contrary.table(50, 2)}))
	for _, member := range m.Summary.Members {
		if member.BestEpoch != 1 {
			t.Errorf("kept epoch %d, though all learning harms the validation rows", member.BestEpoch)
		}
	}
}
