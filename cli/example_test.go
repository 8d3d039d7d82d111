package cli_test

import (
	"context"
	"fmt"
	"os"

	"example.com/nnctl/cli"
)

func ExampleRun() {
	status := cli.Run(context.Background(), []string{"eval", "--model", "m.safetensors"}, os.Stdout, os.Stdout)
	fmt.Println(status)
	// Output:
	// nnctl: eval needs --data, as in: nnctl eval --model churn.safetensors --data march.xlsx
	// 2
}
