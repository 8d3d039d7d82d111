package export_test

import (
	"cmp"
	"os"
	"os/exec"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/nnctl/cli"
	"example.com/nnctl/internal/export"
)

// TestMain puts on the PATH an nnctl that has these tests' outside layers.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"nnctl": cli.Main}) }

func TestONNXRuntimeAgrees(t *testing.T) {
	python := cmp.Or(os.Getenv("NNCTL_PYTHON"), "python3")
	if exec.Command(python, "-c", "import onnx, onnxruntime, safetensors").Run() != nil {
		export.Lacking(t, "a python3, or an NNCTL_PYTHON, that has onnx, onnxruntime and safetensors")
	}
	nnctl, err := exec.LookPath("nnctl")
	if err != nil {
		t.Fatal(err)
	}
	output, err := exec.CommandContext(t.Context(), python, "testdata/check_onnx.py", nnctl).CombinedOutput()
	if t.Logf("%s", output); err != nil {
		t.Error(err)
	}
}
