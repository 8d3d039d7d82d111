// Command asm writes package kernel's assembly for AVX2 or, with -wide, for
// AVX-512. It is a module of its own so that nnctl does not depend on avo. Run
// it with go generate.
package main

import (
	"flag"
	"log"
	"os"
	"regexp"
	"strings"

	. "github.com/mmcloughlin/avo/build"
)

// The instruction set that is being written. Both are written from the same
// formulas, so they give the same bits.
var (
	wide        bool
	suffix      = "AVX2"
	lanes       = 8
	vectorBytes = 32
)

func main() {
	flag.BoolVar(&wide, "wide", false, "write AVX-512")
	flag.Parse()
	if wide {
		suffix, lanes, vectorBytes = "AVX512", 16, 64
	}

	// The package is read without its assembly, which may be missing or stale.
	must(os.Chdir(".."))
	must(os.Setenv("GOFLAGS", "-tags=purego"))
	Package("example.com/nnctl/internal/kernel")
	ConstraintExpr("!purego")

	vectors()
	activations()
	dropout()
	steps()
	strips()
	sparse()
	if !wide { // these wait for memory or for a chain of results, so width gains them little
		totals()
		softmax()
		copies()
		marks()
		rows()
		fused()
	}

	file := strings.ToLower(suffix) + "_amd64"
	must(flag.Set("out", file+".s"))
	must(flag.Set("stubs", file+".go"))
	must(flag.Set("pkg", "kernel"))
	Generate()

	text, err := os.ReadFile(file + ".s")
	must(err)
	if !wide && regexp.MustCompile(`\b[XY](1[6-9]|[23]\d)\b`).Match(text) {
		log.Fatal("a function needs more than AVX2's 16 vector registers")
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
