"""Holds `nnctl export` to ONNX Runtime, and the model file to Python's safetensors library.

Usage: python check_onnx.py PATH_TO_NNCTL. It needs onnx, onnxruntime, safetensors and numpy.
TestONNXRuntimeAgrees runs it. The tables are made up.
"""

import csv
import hashlib
import json
import math
import random
import re
import subprocess
import sys
import tempfile
from contextlib import chdir
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from safetensors import safe_open

Row = dict[str, str]
Spec = dict[str, Any]
NNCTL = Path(sys.argv[1]).resolve()
TOLERANCE = 1e-4
TARGETS = ["grade", "passed", "cost", "weight"]
TOWNS = ["Málaga", "New York", "oslo", "US", "us", "a*"]


def nnctl(*args: str) -> str:
    done = subprocess.run([NNCTL, *args], capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def make_row(rng: random.Random) -> Row:
    size, serial, town, shop = rng.gauss(0, 1), rng.random(), rng.randrange(len(TOWNS)), rng.randrange(40)
    seconds, member = rng.randrange(1_600_000_000, 1_700_000_000), rng.random() < 0.5
    score = size + 2 * serial + town / 3 + shop % 3 + member + math.sin(seconds / 5e6) - 3.3
    row = {
        "size": f"{size:.4f}",
        "serial": f"{1e11 + 100 * serial:.2f}",  # float32 cannot tell these apart
        "when": datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M:%S"),
        "town": TOWNS[town],
        "shop": str(shop),
        "member": "yes" if member else "no",
        "prediction": f"{rng.random():.3f}",  # as an output is called
        "Gemm": rng.choice("ab"),  # as a node would be called
    }
    for name in ("size", "when", "town", "member"):
        if rng.random() < 0.1:
            row[name] = ""
    return row | {
        "grade": "Low" if score < -1 else "très bien" if score > 1 else "01",
        "passed": "Y" if score > 0 else "N",
        "cost": f"{1e11 + score:.3f}",
        "weight": f"{3 * size - score:.3f}",
    }


def odd_rows(rng: random.Random) -> list[Row]:
    """Returns rows with one cell each that training never saw."""
    cells = {
        "size": ["-40", "NA"],
        "serial": [""],
        "when": ["1969-07-20 20:17:40"],
        "town": ["Lima", "OSLO", " Oslo", "new york ", "New york", "Ma\u0301laga", "Us", "ab", "NA", "?", "Na"],
        "shop": ["7.0", "400", ""],
        "member": ["TRUE", "False", "Y", "0", "1.0", "NULL"],
        "Gemm": [""],
    }
    return [make_row(rng) | {name: cell} for name in cells for cell in cells[name]]


def write_table(path: str, rows: list[Row]) -> None:
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def feed(session: Any, rows: list[Row]) -> dict[str, Any]:
    def number(name: str, cell: str) -> float:
        if cell in ("", "NA"):
            return math.nan
        return datetime.fromisoformat(cell + "Z").timestamp() if name == "when" else float(cell)

    inputs = {}
    for given in session.get_inputs():
        name = given.name.removesuffix("_input")
        numeric = name in ("size", "serial", "when", "prediction")
        assert (given.type, given.shape) == ("tensor(double)" if numeric else "tensor(string)", ["N", 1])
        cells = [[number(name, row[name]) if numeric else row[name]] for row in rows]
        inputs[given.name] = np.array(cells, dtype=np.float64 if numeric else object)
    assert len(inputs) == len(rows[0]) - len(TARGETS)
    return inputs


def check_export(name: str, targets: list[str], spec: Spec, rows: list[Row]) -> None:
    data = {"target": targets, "ignore": [t for t in TARGETS if t not in targets], "max_categories": 10, "bins": 4}
    Path("spec.json").write_text(json.dumps(spec | {"data": data | spec.get("data", {})}))
    nnctl("train", "--data", "train.csv", "--spec", "spec.json", "--kind", "shop=categorical", "--out", "model.safetensors")
    nnctl("export", "--model", "model.safetensors", "--out", "model.onnx")
    header, *table = csv.reader(nnctl("predict", "--model", "model.safetensors", "--data", "new.csv").splitlines())
    want = np.array(table)

    onnx.checker.check_model("model.onnx", full_check=True)
    session = onnxruntime.InferenceSession("model.onnx")
    got = dict(zip([o.name for o in session.get_outputs()], session.run(None, feed(session, rows)), strict=True))
    properties = {key: json.loads(text) for key, text in session.get_modelmeta().custom_metadata_map.items()}
    assert properties["targets"] == targets
    if properties["classes"]:
        assert header[1:] == ["probability_" + label for label in properties["classes"]]
        assert got["prediction"].tolist() == want[:, :1].tolist(), name
        numbers, wanted = got["probabilities"], want[:, 1:].astype(float)
    else:
        assert list(got) == ["prediction"]
        numbers, wanted = got["prediction"], want.astype(float)
    assert numbers.shape == wanted.shape
    assert wanted.std(axis=0).min() > 0.01, f"{name}: the model gives nearly one answer, which would prove nothing"
    gap = np.abs(numbers - wanted).max()
    print(f"{name}: largest difference {gap:.1e}")
    assert gap <= TOLERANCE, name


def check_model_file(path: Path) -> None:
    """Follows docs/format.md, for the default recipe."""
    with safe_open(path, framework="numpy") as file:
        metadata = file.metadata()
        shapes = {name: file.get_tensor(name).shape for name in file.keys()}  # noqa: SIM118 (not a dict)
    assert (metadata["format"], metadata["format_version"]) == ("nnctl", "1")
    blanked = path.read_bytes().replace(metadata["checksum"].encode(), b"0" * 64, 1)
    assert hashlib.sha256(blanked).hexdigest() == metadata["checksum"]
    assert all(re.fullmatch(r"members\.\d+(\.layers\.\d+)+\.\w+", name) for name in shapes)
    layers = json.loads(metadata["spec"])["layers"]
    dense = [(i, layer["units"]) for i, layer in enumerate(layers) if layer["type"] == "dense"]
    for i, units in dense:
        assert shapes[f"members.0.layers.{i}.weight"][0] == units
        assert shapes[f"members.1.layers.{i}.bias"] == (units,)
    assert dense[-1][1] == json.loads(metadata["encoding"])["outputs"]
    print("safetensors: the names, the shapes and the checksum hold")


def dense(units: int) -> Spec:
    return {"type": "dense", "units": units}


def network(*layers: Any, **rest: Any) -> Spec:
    return {"layers": layers, "optimizer": {"type": "adam", "learning_rate": 0.01}, "training": {"max_epochs": 8}} | rest


def every_layer() -> list[Spec]:
    """Returns each layer's example, which takes 10 inputs. The Go tests add some layers that are to be refused."""
    parts = json.loads(nnctl("parts", "--json"))["layer"]
    return [part["example"] for part in parts if not part["name"].startswith("refused_")]


def main() -> None:
    rng = random.Random(1)
    write_table("train.csv", [make_row(rng) for _ in range(800)])
    rows = [make_row(rng) for _ in range(200)] + odd_rows(rng)
    write_table("new.csv", rows)
    squared = {"type": "half_squared_error"}
    short = {"training": {"max_epochs": 10}}

    check_export("default ensemble, classes", ["grade"], short, rows)
    check_model_file(Path("model.safetensors"))
    check_export("default ensemble, two targets", ["weight", "cost"], short, rows)
    check_export("one unit", ["passed"], network(dense(1), "sigmoid", training={"max_epochs": 8, "calibrate": True}), rows)
    check_export("one unbounded unit", ["passed"], network(dense(1), loss=squared), rows)
    check_export("an unbounded unit a class", ["grade"], network(dense(3), loss=squared), rows)
    check_export("a bounded target", ["weight"], network(dense(1), "tanh", data={"scale": "minmax"}), rows)
    for layer in every_layer():
        check_export(layer["type"], ["weight"], network(dense(10), layer, dense(1)), rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        main()
