package part_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"example.com/nnctl/internal/part"
	"example.com/nnctl/layer"
	"example.com/nnctl/loss"
	"example.com/nnctl/optim"
)

func TestDescribe(t *testing.T) {
	type raw = json.RawMessage
	want := []part.Description{
		{"circle", "a ring", raw(`{"type": "circle", "radius": 5}`), []part.OptionDescription{
			{Key: "radius", Type: "whole number", Allowed: "at least 1 and below 100", Required: true, Doc: "the radius"},
			{Key: "filled", Type: "true or false", Default: raw("false")},
		}},
		{"dot", "a point", raw(`{"type": "dot"}`), []part.OptionDescription{
			{Key: "opacity", Type: "number", Allowed: "at least 0 and at most 1", Default: raw("0.5"), Doc: "how much it hides"},
		}},
		{"group", "shapes together", raw(`{"type": "group"}`), []part.OptionDescription{{Key: "shapes", Type: "list of shapes"}}},
	}
	if diff := cmp.Diff(want, shapes.Describe()); diff != "" {
		t.Error(diff)
	}
}

// An outline holds itself, which must not send descriptions or schemas round for ever.
type outline struct {
	Page   page
	Next   *outline
	Table  [][]float64
	Tags   words
	Inks   []ink
	Indent int
	Lines  int `doc:"as many as fit if absent"`
}

func TestDescribeOptionsOpensStructs(t *testing.T) {
	var got []string
	for _, o := range part.DescribeOptions(reflect.TypeFor[outline]()) {
		got = append(got, fmt.Sprintf("%s|%s|%s|%s", o.Key, o.Type, o.Allowed, o.Default))
	}
	want := []string{
		"page|object||", `page.paper|text|one of a4, letter|"a4"`, "page.copies|whole number||1",
		"page.margins|object of numbers|at least 0|", "page.size|list of numbers|above 0|",
		"next|object||", "table|list of lists of numbers||", "tags|words||",
		"inks|list of objects||", "inks.N.opacity|number|at least 0 and at most 1|0.5", "indent|whole number||0", "lines|whole number||",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	compile[outline](t)
}

func parse(t *testing.T, text string) (tree any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &tree); err != nil {
		t.Fatal(err)
	}
	return tree
}

// compile has an independent validator read T's schema, which it first holds to the draft's own.
func compile[T any](t *testing.T) *jsonschema.Schema {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("spec.json", parse(t, string(part.Schema(reflect.TypeFor[T]())))); err != nil {
		t.Fatal(err)
	}
	schema, err := compiler.Compile("spec.json")
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestSchemaAgreesWithDecode(t *testing.T) {
	schema := compile[drawing](t)
	for short, full := range accepted {
		for _, text := range []string{short, full} {
			if err := schema.Validate(parse(t, text)); err != nil {
				t.Errorf("%s: %v", text, err)
			}
		}
	}
	for text := range refused {
		if schema.Validate(parse(t, text)) == nil {
			t.Errorf("the schema lets %s through", text)
		}
	}
	if doc, paper := schema.Properties["shapes"].Description, schema.Properties["page"].Properties["paper"].Default; doc != "what is drawn" || *paper != "a4" {
		t.Errorf("an editor would show %q and %v", doc, *paper)
	}
}

func TestRealPartsAreFullyDescribed(t *testing.T) {
	t.Run("layer", checkFamily[layer.Layer])
	t.Run("initialiser", checkFamily[layer.Initializer])
	t.Run("loss", checkFamily[loss.Loss])
	t.Run("optimizer", checkFamily[optim.Optimizer])
	t.Run("schedule", checkFamily[optim.Schedule])
	var names []string
	for _, f := range part.Families() {
		names = append(names, f.Name)
	}
	if diff := cmp.Diff([]string{"initialiser", "layer", "loss", "optimizer", "schedule", "shape"}, names); diff != "" {
		t.Error(diff)
	}
}

func checkFamily[P any](t *testing.T) {
	type spec struct{ Part P }
	schema := compile[spec](t)
	for _, d := range part.FamilyOf(reflect.TypeFor[P]()).Describe() {
		var example spec
		if err := part.Decode(fmt.Appendf(nil, `{"part": %s}`, d.Example), &example); err != nil {
			t.Fatalf("the example of %s: %v", d.Name, err)
		}
		full := parse(t, encode(t, example))
		if err := schema.Validate(full); err != nil {
			t.Errorf("%s: %v", d.Name, err)
		}
		for _, o := range d.Options {
			if o.Doc == "" {
				t.Errorf("%s.%s has no doc tag", d.Name, o.Key)
			}
			// They differ on a zero that the bounds allow but a plain field cannot tell from its default.
			zeroed := parse(t, encode(t, example))
			zeroed.(map[string]any)["part"].(map[string]any)[o.Key] = 0
			if _, err := part.Set(example, "part."+o.Key+"=0"); (err == nil) != (schema.Validate(zeroed) == nil) {
				t.Errorf("the schema and Decode (%v) differ on %s.%s = 0", err, d.Name, o.Key)
			}
		}
	}
}
