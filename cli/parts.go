package cli

import (
	"reflect"
	"slices"
	"strings"

	"example.com/nnctl/internal/part"
	"example.com/nnctl/internal/plain"
	"example.com/nnctl/model"
)

func partsCommand() command {
	return command{
		name: "parts", summary: "list the keys, layers, losses, optimizers and schedules that a spec can use",
		examples: []string{"nnctl parts", "nnctl parts --schema > spec.schema.json"},
		flags:    flags{toggle("schema", "print a JSON Schema, which gives editors completion"), jsonFlag()},
		run:      parts,
	}
}

func parts(c call) error {
	spec := reflect.TypeFor[model.Spec]()
	if c.Bool("schema") {
		_, err := c.out.Write(part.Schema(spec))
		return err
	}
	if c.Bool("json") {
		result := map[string]any{"keys": part.DescribeOptions(spec)}
		for _, family := range part.Families() {
			result[family.Name] = family.Describe()
		}
		return c.printJSON(result)
	}
	c.printf("KEYS")
	c.printf("")
	printOptions(c, part.DescribeOptions(spec))
	for _, family := range part.Families() {
		c.printf("")
		c.printf("%s TYPES", strings.ToUpper(family.Name))
		for _, d := range family.Describe() {
			c.printf("")
			c.printf("%s: %s", d.Name, d.Doc)
			printOptions(c, d.Options)
		}
	}
	return nil
}

func printOptions(c call, options []part.OptionDescription) {
	t := &plain.Table{Align: "lll"}
	for _, o := range options {
		facts := slices.DeleteFunc([]string{o.Type, o.Allowed}, func(s string) bool { return s == "" })
		if o.Required {
			facts = append(facts, "required")
		} else if o.Default != nil {
			facts = append(facts, "default "+string(o.Default))
		}
		t.Add("", o.Key, o.Doc+" ("+strings.Join(facts, "; ")+")")
	}
	t.Print(c.out)
}
