package cli

import (
	"slices"
)

func inspectCommand() command {
	return command{
		name: "inspect", summary: "show how a table is read, or what is in a saved model",
		examples: []string{"nnctl inspect --data churn.xlsx", "nnctl inspect --model churn.safetensors"},
		flags:    slices.Concat(flags{modelFlag()}, dataFlags(), flags{kindFlag(), jsonFlag()}),
		run:      inspect,
	}
}

func inspect(c call) error {
	subject, err := c.oneOf("data", "model")
	switch {
	case err != nil:
		return err
	case subject == "data":
		return inspectData(c)
	}
	return inspectModel(c)
}
