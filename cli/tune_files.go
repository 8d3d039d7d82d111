package cli

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/nnctl/data/tablefile"
	"example.com/nnctl/internal/report"
	"example.com/nnctl/internal/tune"
)

// writeResults writes --results: a row for each candidate, with the mean of every metric.
func (c call) writeResults(study *tune.Study, ranked []*tune.Candidate) error {
	if c.String("results") == "" {
		return nil
	}
	header, metric := []string{"rank"}, study.Metric.Name
	for _, axis := range study.Plan.Axes {
		header = append(header, axis.Name)
	}
	header = append(header, "trials", "failed", "within_noise", "p_value", metric, metric+"_sd", "epochs", "parameters")
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(ranked[0].Means)), func(name string) bool { return name == metric || name == "rows" })
	header = append(header, others...)
	var rows [][]any
	for _, candidate := range ranked {
		row := []any{candidate.Rank}
		for _, value := range candidate.Values {
			row = append(row, cell(value))
		}
		row = append(row, len(candidate.Scores), candidate.Failed, candidate.WithinNoise, orEmpty(candidate.P))
		if s := candidate.Summary; s != nil {
			row = append(row, s.Mean, orEmpty(s.SD), s.Epochs, s.Parameters)
			for _, name := range others {
				if mean, defined := s.Means[name]; defined {
					row = append(row, mean)
				} else {
					row = append(row, nil)
				}
			}
		}
		rows = append(rows, append(row, make([]any, len(header)-len(row))...))
	}
	return tablefile.Write(c.destination("results"), header, rows)
}

// cell returns a setting's value as a number, if it is one.
func cell(value string) any {
	if x, err := strconv.ParseFloat(value, 64); err == nil && json.Valid([]byte(value)) {
		return x
	}
	return value
}

func orEmpty(x *float64) any {
	if x == nil {
		return nil
	}
	return *x
}

// tuningSection returns the ranking as --report draws it.
func tuningSection(study *tune.Study, ranked []*tune.Candidate) *report.Tuning {
	t := &report.Tuning{Metric: study.Metric, Method: method(study, len(ranked)) + " " + strings.Join(verdict(study, ranked), " ")}
	for _, axis := range study.Plan.Axes {
		t.Settings = append(t.Settings, axis.Name)
	}
	for _, c := range ranked {
		shown := report.Candidate{Values: c.Values}
		if c.Summary == nil || c.Failed > ranked[0].Failed { // the mean of its survivors would flatter it
			shown.Failure = cmp.Or(c.Failure, "it has no score")
		} else {
			shown.Score, shown.Spread, shown.Parameters = c.Mean, *cmp.Or(c.SD, new(0.0)), c.Parameters
		}
		t.Candidates = append(t.Candidates, shown)
	}
	return t
}
