package report

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"maps"
	"slices"
	"strings"

	"example.com/nnctl/data"
	"example.com/nnctl/model"
)

// specFile is the name under which the page offers the spec.
const specFile = "report-spec.json"

func (r *report) reproduce() (section, error) {
	spec, err := r.Model.Spec.JSON()
	if err != nil {
		return section{}, err
	}
	words, unknown := r.files()
	caption := "Save the spec below as " + specFile + ". With the same files, version and kind of processor, this gives the same model, bit for bit."
	source := []string{"--spec", specFile}
	if r.Model.Summary.Further {
		caption = "This model was trained further from an earlier one, so the command sets the spec below on that one."
		if source, err = r.settings(spec); err != nil {
			return section{}, err
		}
	}
	if unknown != nil {
		caption += " A model does not record its files: put yours in place of " + strings.Join(unknown, " and ") + "."
	}
	if r.Model.Summary.StopReason == model.Interrupted {
		caption += " The run was interrupted, and this one will go on to the end."
	}
	url := template.URL("data:application/json;base64," + base64.StdEncoding.EncodeToString(spec))
	return section{Title: "Reproduce", Figures: []figure{
		{Title: "The command", Wide: true, Code: r.Quote(r.Program) + " train " + strings.Join(slices.Concat(words, source), " "), Caption: caption},
		{Title: "The spec, with every default filled in", Wide: true, Code: string(spec), Download: &download{specFile, url}},
	}}, nil
}

// files returns the flags that name the run's files, and the words that stand in for those not known.
func (r *report) files() (words, unknown []string) {
	add := func(flag, path, standIn string) {
		if path == "" || path == "-" {
			path, unknown = standIn, append(unknown, standIn)
		}
		words = append(words, "--"+flag, r.Quote(path))
	}
	m, training := r.Model, ""
	if r.original {
		training = r.Flag("data")
	}
	add("data", training, "TRAINING_FILE")
	if m.Summary.Further {
		add("from", r.Flag("from"), "EARLIER_MODEL")
	}
	// A part that has rows, but no share in the split, came from a file or sheet of its own.
	split := cmp.Or(m.Spec.Data.Split, &data.Split{})
	for i, part := range []string{model.ValidationPart, model.TestPart} {
		if share := []float64{split.Validation, split.Test}[i]; share > 0 || m.Summary.Rows[part] == 0 {
			continue
		}
		path, sheet := r.Flag(part+"-data"), r.Flag(part+"-sheet")
		if path != "" || sheet == "" {
			add(part+"-data", path, strings.ToUpper(part)+"_FILE")
		}
		if sheet != "" {
			add(part+"-sheet", sheet, strings.ToUpper(part)+"_SHEET")
		}
	}
	return words, unknown
}

// settings spells a spec as --set flags, for train --from, which takes no --spec.
func (r *report) settings(spec []byte) (words []string, err error) {
	var compact bytes.Buffer
	if err := json.Compact(&compact, spec); err != nil {
		return nil, err
	}
	var sections map[string]json.RawMessage
	if err := json.Unmarshal(compact.Bytes(), &sections); err != nil {
		return nil, err
	}
	delete(sections, "$schema")
	sections["seed"], err = json.Marshal(r.Model.Spec.Seed) // a spec leaves out 0, which would keep the earlier seed
	for _, name := range slices.Sorted(maps.Keys(sections)) {
		words = append(words, "--set", r.Quote(name+"="+string(sections[name])))
	}
	return words, err
}
