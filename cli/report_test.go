package cli_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestReportReproduces follows each page's instructions in a shell, and expects the same model file.
func TestReportReproduces(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	const quick = " --set training.max_epochs=3"
	const network = " --spec spec.json"
	for name, c := range map[string]struct{ run, standIns string }{
		"recipe":        {run: `nnctl train --data "it's here.csv" --ignore b --seed 7 --out m --report r.html` + quick},
		"own parts":     {run: "nnctl train --data a.csv --validation-data b.csv --test-data c.csv --out m --report r.html" + network},
		"later":         {run: "nnctl train --data a.csv --target a --out m" + quick + " && nnctl report --model m --data a.csv --out r.html"},
		"later, parts":  {"nnctl train --data a.csv --test-data c.csv --out m" + network + " && nnctl report --model m --data a.csv --out r.html", "TEST_FILE c.csv"},
		"another table": {"nnctl train --data a.csv --out m" + network + " && nnctl report --model m --data b.csv --out r.html", "TRAINING_FILE a.csv"},
		"further": {run: "nnctl train --data a.csv --seed 4 --out first" + network +
			" && nnctl train --from first --data b.csv --seed 0 --set training.early_stopping=null --set optimizer.learning_rate=0.1 --out m --report r.html"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			write := func(name string, text []byte) {
				if err := os.WriteFile(filepath.Join(dir, name), text, 0o600); err != nil {
					t.Fatal(err)
				}
			}
			shell := func(script string) []byte {
				cmd := exec.CommandContext(t.Context(), "sh", "-c", script)
				cmd.Dir = dir
				out, err := cmd.CombinedOutput()
				if err != nil {
					t.Fatalf("%s: %v\n%s", script, err, out)
				}
				return out
			}
			for i, name := range []string{"a.csv", "b.csv", "c.csv", "it's here.csv"} {
				table := bytes.NewBufferString("a,b,y\n")
				for row := 100 * i; row < 100*i+100; row++ {
					a, b := math.Sin(float64(row)), math.Cos(float64(row*row))
					fmt.Fprintf(table, "%f,%f,%t\n", a, b, a > b)
				}
				write(name, table.Bytes())
			}
			write("spec.json", []byte(`{"layers": [{"type": "dense", "units": 1}, {"type": "sigmoid"}], "training": {"max_epochs": 5, "early_stopping": {"patience": 2}}}`))
			shell(c.run)

			page := string(shell("cat r.html"))
			find := func(pattern string) string {
				return html.UnescapeString(regexp.MustCompile(pattern).FindStringSubmatch(page)[1])
			}
			shown := find(`<code>(\{[^<]*)</code>`)
			if offered, err := base64.StdEncoding.DecodeString(find(`application/json;base64,([^"]*)`)); err != nil || string(offered) != shown {
				t.Errorf("the spec to download is %s (%v), and the one shown %s", offered, err, shown)
			}
			write(find(`download="([^"]*)"`), []byte(shown))
			shell(strings.NewReplacer(strings.Fields(c.standIns)...).Replace(find(`<code>(nnctl [^<]*)</code>`)) + " --out again && cmp m again")
		})
	}
}
