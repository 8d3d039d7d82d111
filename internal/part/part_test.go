package part_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/nnctl/internal/part"
)

// The tests' spec is a drawing, which has an option of every kind.
type (
	shape   interface{ isShape() }
	drawing struct {
		Shapes []shape `json:"shapes" doc:"what is drawn"`
		Frame  shape   `json:"frame"`
		Page   page    `json:"page"`
		Title  string  `json:"title"`
		Seed   uint64  `json:"seed"`
		Tags   words   `json:"tags"`
		Hidden int     `json:"-"`
	}
	page struct {
		Paper   string             `json:"paper" default:"a4" enum:"a4,letter"`
		Copies  int8               `json:"copies" default:"1"`
		Margins map[string]float64 `json:"margins" min:"0"`
		Size    *[2]float64        `json:"size" above:"0"`
	}
	ink struct {
		Opacity *float64 `json:"opacity" default:"0.5" min:"0" max:"1" doc:"how much it hides"`
	}
	dot    struct{ ink }
	circle struct {
		Radius int  `json:"radius" required:"true" min:"1" below:"100" doc:"the radius" example:"5"`
		Filled bool `json:"filled"`
	}
	group struct {
		Shapes []shape `json:"shapes"`
		cache  int
	}
	// words is written as one string.
	words []string
)

func (dot) isShape()    {}
func (circle) isShape() {}
func (*group) isShape() {}

func (w words) MarshalJSON() ([]byte, error) { return json.Marshal(strings.Join(w, " ")) }
func (words) JSONSchema() string             { return `{"title": "words", "type": "string"}` }

func (w *words) UnmarshalJSON(text []byte) error {
	var line string
	err := json.Unmarshal(text, &line)
	*w = strings.Fields(line)
	return err
}

var shapes = part.NewFamily[shape]("shape")

func init() {
	shapes.Register("dot", "a point", dot{})
	shapes.Register("circle", "a ring", circle{})
	shapes.Register("group", "shapes together", &group{})
}

// accepted maps specs to what they come to once defaults are filled in.
var accepted = map[string]string{
	`{}`:                         `{` + plainPage + `}`,
	`{"$schema": "schema.json"}`: `{` + plainPage + `}`,
	`{"frame": "dot"}`:           `{"frame": {"type": "dot", "opacity": 0.5}, ` + plainPage + `}`,
	`{"frame": {"opacity": 0, "type": "dot"}}`:                  `{"frame": {"type": "dot", "opacity": 0}, ` + plainPage + `}`,
	`{"frame": {"type": "circle", "radius": 1e1}}`:              `{"frame": {"type": "circle", "radius": 10}, ` + plainPage + `}`,
	`{"shapes": [{"type": "group", "shapes": ["group"]}]}`:      `{"shapes": [{"type": "group", "shapes": [{"type": "group"}]}], ` + plainPage + `}`,
	`{"title": 2024, "seed": 18446744073709551615}`:             `{` + plainPage + `, "title": "2024", "seed": 18446744073709551615}`,
	`{"tags": " b  a"}`:                                         `{` + plainPage + `, "tags": "b a"}`,
	`{"page": {"margins": {"z": 0, "a": 2}, "size": [1, 2.5]}}`: `{"page": {"paper": "a4", "copies": 1, "margins": {"a": 2, "z": 0}, "size": [1, 2.5]}}`,
}

const plainPage = `"page": {"paper": "a4", "copies": 1}`

// refused maps specs that a JSON Schema can fault too, to the start of their error.
var refused = map[string]string{
	`[]`:                  `must be an object {…}, not []`,
	`{"shaeps": []}`:      `shaeps: unknown key; did you mean "shapes"?`,
	`{"Title": "a"}`:      `Title: unknown key; did you mean "title"?`,
	`{"hidden": 1}`:       `hidden: unknown key`,
	`{"shapes": "dot"}`:   `shapes: must be a list […], not "dot"`,
	`{"shapes": [null]}`:  `shapes.0: name the shape, as in {"type": …}; choose from "circle", "dot", "group"`,
	`{"frame": {}}`:       `frame: name the shape`,
	`{"frame": "cirlce"}`: `frame.type: unknown shape type "cirlce"; did you mean "circle"?`,
	`{"frame": "circle"}`: `frame.radius: the key is missing; give the radius`,
	`{"title": true}`:     `title: must be text in quotes, not true`,
	`{"seed": -1}`:        `seed: -1 is out of range`,
	`{"seed": "1"}`:       `seed: must be a number, not "1"`,
	`{"tags": 1}`:         `tags: json: cannot unmarshal number`,

	`{"frame": {"type": "circle"}}`:                           `frame.radius: the key is missing`,
	`{"frame": {"type": "circle", "radius": 0}}`:              `frame.radius: must be at least 1, not 0`,
	`{"frame": {"type": "circle", "radius": 100}}`:            `frame.radius: must be below 100, not 100`,
	`{"frame": {"type": "circle", "radius": 1.5}}`:            `frame.radius: must be a whole number, not 1.5`,
	`{"frame": {"type": "circle", "radius": 1, "filled": 1}}`: `frame.filled: must be true or false, not 1`,
	`{"frame": {"type": "dot", "opacity": 1.01}}`:             `frame.opacity: must be at most 1, not 1.01`,
	`{"page": {"paper": "leter"}}`:                            `page.paper: unknown value "leter"; did you mean "letter"?`,
	`{"page": {"margins": {"top": -1}}}`:                      `page.margins.top: must be at least 0, not -1`,
	`{"page": {"size": [1]}}`:                                 `page.size: must list 2 values, not 1`,
	`{"page": {"size": [1, 0]}}`:                              `page.size.1: must be above 0, not 0`,

	`{"shapes": ["dot", {"type": "group", "shapes": [{"type": "dot", "radius": 1}]}]}`: `shapes.1.shapes.0.radius: unknown key`,
}

// refusedByDecodeAlone has faults of syntax, and of what Go can hold.
var refusedByDecodeAlone = map[string]string{
	" \n":                       `it is empty`,
	"{\n  \"seed\": 1,\n}":      `line 3, column 1 is not valid JSON: invalid character '}' looking for beginning of object key string; remove the comma`,
	`{"title": "ñ" // a note`:   `line 1, column 15 is not valid JSON: invalid character '/' after object key:value pair; JSON has no comments`,
	`{'seed': 1}`:               `line 1, column 2 is not valid JSON`,
	`{} {}`:                     `line 1, column 4 is not valid JSON`,
	`{"seed": 1, "seed": 2}`:    `seed: the key is given twice`,
	`{"seed": 1e39}`:            `seed: 1e39 is too large`,
	`{"page": {"copies": 128}}`: `page.copies: 128 is out of range`,
	`{"page": {"copies": 0}}`:   `page.copies: cannot be 0`,

	strings.Repeat("[", 100) + strings.Repeat("]", 100): `it is nested more than 64 levels deep`,
}

func decode(t testing.TB, text string) (d drawing) {
	t.Helper()
	if err := part.Decode([]byte(text), &d); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return d
}

func encode(t testing.TB, v any) string {
	t.Helper()
	text, err := part.Encode(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func wantError(t *testing.T, err error, start string) {
	t.Helper()
	if err == nil || !strings.HasPrefix(err.Error(), start) {
		t.Errorf("got %v\nwant %s", err, start)
	}
}

func TestDecodeFillsInDefaults(t *testing.T) {
	for text, want := range accepted {
		if got := encode(t, decode(t, text)); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestDecodeSaysWhereAndWhy(t *testing.T) {
	for _, cases := range []map[string]string{refused, refusedByDecodeAlone} {
		for text, want := range cases {
			wantError(t, part.Decode([]byte(text), new(drawing)), want)
		}
	}
	err := part.Decode([]byte(`{"frame": "star"}`), new(drawing))
	if unknown, ok := errors.AsType[*part.UnknownError](err); !ok || unknown.Name != "star" || unknown.Family != shapes {
		t.Errorf("%v is not the UnknownError of a shape", err)
	}
}

func TestCloneCopiesOptionsAndNothingElse(t *testing.T) {
	original := &group{Shapes: []shape{dot{}, dot{ink{new(0.0)}}}, cache: 7}
	clone, err := part.Clone[shape]("frame", original)
	if err != nil {
		t.Fatal(err)
	}
	*original.Shapes[1].(dot).Opacity = 1
	want := &group{Shapes: []shape{&dot{ink{new(0.5)}}, &dot{ink{new(0.0)}}}}
	if diff := cmp.Diff(shape(want), clone, cmp.AllowUnexported(group{}, dot{})); diff != "" {
		t.Error(diff)
	}
}

func TestCloneChecksGoValues(t *testing.T) {
	loop := &group{}
	loop.Shapes = []shape{loop}
	for want, s := range map[string]shape{
		"frame.radius: must be at least 1":       circle{Radius: -2},
		"frame.opacity: json: unsupported value": dot{ink{new(math.NaN())}},
		"frame: must not be nil":                 (*group)(nil),
		"frame.shapes.0: struct {":               &group{Shapes: []shape{struct{ dot }{}}},
		"the spec is nested too deeply":          loop,
	} {
		_, err := part.Clone("frame", s)
		wantError(t, err, want)
	}
}

func TestRegisterPanicsOnAMistake(t *testing.T) {
	for want, register := range map[string]func(){
		`shape "dot" is registered twice`:                      func() { shapes.Register("dot", "", page{}) },
		`part_test.dot is registered as both "dot" and "spot"`: func() { shapes.Register("spot", "", &dot{}) },
		`shape "one" must be a struct`:                         func() { shapes.Register("one", "", 1) },
	} {
		func() {
			defer func() { wantError(t, fmt.Errorf("%v", recover()), want) }()
			register()
		}()
	}
}

func TestIndentBreaksOnlyWhatIsLong(t *testing.T) {
	long := strings.Repeat("a", 100)
	got, err := part.Indent([]byte(`{"b":[1,{"c":[]}],"a":["` + long + `",{"d":null}]}`))
	want := "{\n  \"b\": [1, {\"c\": []}],\n  \"a\": [\n    \"" + long + "\",\n    {\"d\": null}\n  ]\n}\n"
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

// FuzzDecode holds that what is accepted can be written, and reads back as the same.
func FuzzDecode(f *testing.F) {
	for _, cases := range []map[string]string{accepted, refused, refusedByDecodeAlone} {
		for text := range cases {
			f.Add(text, "shapes.0.opacity=1")
		}
	}
	f.Fuzz(func(t *testing.T, text, assignment string) {
		var d drawing
		if part.Decode([]byte(text), &d) != nil {
			return
		}
		if changed, err := part.Set(d, assignment); err == nil {
			d = changed
		}
		written := encode(t, d)
		laidOut, err := part.Indent([]byte(written))
		if err != nil {
			t.Fatal(err)
		}
		if again := encode(t, decode(t, string(laidOut))); again != written {
			t.Errorf("%s reads back as %s", written, again)
		}
	})
}
