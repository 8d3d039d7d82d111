// Command asm writes package kernel's AVX2 assembly. It is a module of its own
// so that nnctl does not depend on avo. Run it with go generate.
package main

import (
	"flag"
	"log"
	"os"
	"regexp"

	. "github.com/mmcloughlin/avo/build"
)

func main() {
	// The package is read without its assembly, which may be missing or stale.
	must(os.Chdir(".."))
	must(os.Setenv("GOFLAGS", "-tags=purego"))
	Package("example.com/nnctl/internal/kernel")
	ConstraintExpr("!purego")

	vectors()
	activations()
	softmax()
	steps()
	strips()
	sparse()
	rows()
	fused()

	must(flag.Set("out", "avx2_amd64.s"))
	must(flag.Set("stubs", "avx2_amd64.go"))
	must(flag.Set("pkg", "kernel"))
	Generate()

	text, err := os.ReadFile("avx2_amd64.s")
	must(err)
	if regexp.MustCompile(`\b[XY](1[6-9]|[23]\d)\b`).Match(text) {
		log.Fatal("a function needs more than AVX2's 16 vector registers")
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
