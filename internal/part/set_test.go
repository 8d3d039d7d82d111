package part_test

import (
	"strings"
	"testing"

	"example.com/nnctl/internal/part"
)

const twoShapes = `{"shapes": ["dot", {"type": "circle", "radius": 2}], "title": "old"}`

func TestSetChangesOneKeyOfACopy(t *testing.T) {
	original := decode(t, twoShapes)
	for assignments, want := range map[string]string{
		"shapes.1.radius=7":                     strings.Replace(twoShapes, "2", "7", 1),
		" shapes[1].radius = 7 ":                strings.Replace(twoShapes, "2", "7", 1),
		"shapes.1=group":                        `{"shapes": ["dot", "group"], "title": "old"}`,
		"shapes=null;title=a=b, c":              `{"title": "a=b, c"}`,
		"shapes=[];title=null;page.margins.x=3": `{"shapes": [], "page": {"margins": {"x": 3}}}`,
		"shapes=null;frame=dot;frame.opacity=0": `{"frame": {"type": "dot", "opacity": 0}, "title": "old"}`,
		// The dot's default opacity must not stay behind as a key that a circle lacks.
		"shapes.0.type=circle;shapes.0.radius=1": strings.Replace(twoShapes, `"dot"`, `{"type": "circle", "radius": 1}`, 1),
	} {
		changed, err := part.Set(original, strings.Split(assignments, ";")...)
		if got, want := encode(t, changed), encode(t, decode(t, want)); err != nil || got != want {
			t.Errorf("%s: %v\n got %s\nwant %s", assignments, err, got, want)
		}
	}
	if got := encode(t, original); got != encode(t, decode(t, twoShapes)) {
		t.Errorf("the original became %s", got)
	}
}

func TestSetSaysWhereAndWhy(t *testing.T) {
	for assignments, want := range map[string]string{
		"title":                                  `"title" must be PATH=VALUE`,
		"=1":                                     `"=1" must be PATH=VALUE`,
		"titel=a":                                `titel: unknown key; did you mean "title"?`,
		"titel=null":                             `titel: unknown key`,
		"shapes.2.radius=1":                      `shapes.2: no such item; the list has 2, counted from 0`,
		"shapes.-1=dot":                          `shapes.-1: no such item`,
		"shapes.1.radius=big":                    `shapes.1.radius: must be a number, not "big"`,
		"shapes.1.radius.x=1":                    `shapes.1.radius: must be a number`,
		"shapes.0.opacity=1;shapes.0.type=group": `shapes.0.opacity: unknown key`,
		strings.Repeat("a.", 99) + "a=1":         `a path has at most 64 keys`,
	} {
		_, err := part.Set(decode(t, twoShapes), strings.Split(assignments, ";")...)
		wantError(t, err, want)
	}
}
