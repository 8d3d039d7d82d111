// Nnctl trains neural networks on tables, and predicts with them. Run it with --help for its commands.
package main

import "example.com/nnctl/cli"

func main() { cli.Main() }
