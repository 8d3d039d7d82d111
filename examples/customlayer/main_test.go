package main

import (
	"strings"
	"testing"

	"example.com/nnctl/cli"
	"example.com/nnctl/layer/layertest"
)

func TestPReLU(t *testing.T) { layertest.Check(t, &PReLU{}) }

func TestEveryCommandKnowsTheLayer(t *testing.T) {
	model, data := " "+t.TempDir()+"/model", " --data ../course/datos.xls"
	for _, c := range [][2]string{
		{"train --spec spec.json --out" + model + data, "A 2-16-2 network, with 83 parameters"},
		{"inspect --model" + model, "slope"},
		{"predict --model" + model + data, "probability_1"},
		{"export --model" + model + " --out" + model + ".xlsx", "wrote"},
		{"parts", "prelu: a ReLU that learns"},
	} {
		var out strings.Builder
		if status := cli.Run(t.Context(), strings.Fields(c[0]), &out, &out); status != 0 || !strings.Contains(out.String(), c[1]) {
			t.Errorf("%s: status %d, and no %q in:\n%s", c[0], status, c[1], &out)
		}
	}
}
