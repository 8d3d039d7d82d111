package cli

import (
	"maps"
	"slices"

	"example.com/nnctl/data/tablefile"
	"example.com/nnctl/model"
)

// writeHistory writes --history: a row for each epoch of each member.
func (c call) writeHistory(m *model.Model) error {
	if !c.IsSet("history") {
		return nil
	}
	metrics := slices.Sorted(maps.Keys(m.Members[0].History.Validation))
	header := []string{"member", "epoch", "train_loss"}
	for _, name := range metrics {
		header = append(header, "validation_"+name)
	}
	first := 0
	if len(m.Members) == 1 {
		first = 1
	}
	var rows [][]any
	for i, member := range m.Members {
		for epoch, trainLoss := range member.History.TrainLoss {
			row := []any{i + 1, epoch + 1, trainLoss}
			for _, name := range metrics {
				row = append(row, member.History.Validation[name][epoch])
			}
			rows = append(rows, row[first:])
		}
	}
	return tablefile.Write(c.destination("history"), header[first:], rows)
}
