"""Times nnctl and its peers in turn, and prints the results as Markdown. Run it through run.sh."""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

CASES = [
    *["2-3-1:1", "2-8-1:1", "30-32-2:1", "100-1:1", "20-17-17-17-17-17-17-1:1"],
    *["10-7-7-7-7-7-3:256", "30-64-64-2:4", "30-64-64-2:32", "30-64-64-2:1024", "37-101-51-1:50"],
    *["50-128-500:128", "54-256-256-7:256", "784-512-256-10:32", "784-512-256-10:256"],
]
ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/speed.md"
START, END = "<!-- bench/run.sh --write replaces from here -->", "<!-- to here -->"


class Run(NamedTuple):
    output: str
    seconds: float
    megabytes: float


def run(*command: object) -> Run:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen([str(word) for word in command], stdout=output, stderr=errors, cwd=ROOT)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{command[0]} failed:\n{errors.read()}")
        return Run(output.read(), seconds, usage.ru_maxrss / 1024)


def fastest(*command: object) -> Run:
    return min((run(*command) for _ in range(3)), key=lambda r: r.seconds)


def write_table(path: Path, widths: list[int], rows: int) -> None:
    """Normal inputs, and a class that depends on the first two."""
    rng, classes = random.Random(0), max(2, widths[-1])
    with path.open("w") as file:
        print(*(f"x{i}" for i in range(widths[0])), "y", sep=",", file=file)
        for _ in range(rows):
            x = [round(rng.gauss(0, 1), 4) for _ in range(widths[0])]
            print(*x, int(abs(x[0] + x[1] + rng.gauss(0, 0.3)) * classes) % classes, sep=",", file=file)


def spec(widths: list[int], batch: int) -> dict[str, object]:
    """A sigmoid network with SGD for a batch of 1, and else a ReLU network with Adam."""
    hidden, last, loss = "relu", "softmax" if widths[-1] > 1 else "sigmoid", "cross_entropy"
    optimizer = {"type": "adam", "learning_rate": 0.001}
    if batch == 1:
        hidden, last, loss = "sigmoid", "sigmoid", "half_squared_error"
        optimizer = {"type": "sgd", "learning_rate": 0.25}
    layers = [layer for units in widths[1:] for layer in ({"type": "dense", "units": units}, {"type": hidden})]
    return {
        "data": {"task": "classification", "scale": "none", "split": {"train": 1}},
        "layers": [*layers[:-1], {"type": last}],
        "loss": {"type": loss},
        "optimizer": optimizer,
        "training": {"batch_size": batch},
    }


def figure(x: float) -> str:
    """Three digits."""
    return f"{float(f'{x:.3g}'):,.10g}"


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder, self.nnctl, self.model = folder, folder / "nnctl", folder / "model.safetensors"
        self.data = folder / "data.csv"
        run("go", "build", "-o", self.nnctl, "./cmd/nnctl")

    def prepare(self, shape: str, batch: int, rows: int) -> None:
        widths = [int(n) for n in shape.split("-")]
        write_table(self.data, widths, rows)
        (self.folder / "spec.json").write_text(json.dumps(spec(widths, batch)))

    def train_seconds(self, epochs: int) -> float:
        files = ["--spec", self.folder / "spec.json", "--data", self.data, "--out", self.model]
        return fastest(self.nnctl, "train", *files, "--set", f"training.max_epochs={epochs}").seconds

    def turn(self, shape: str, batch: int, rows: int) -> tuple[float, dict[str, float]]:
        """Rows a second, of nnctl and of each peer."""
        if batch == 1:
            peers = {"FANN": float(run(Path(os.environ["PEERS"]) / "fann_rate", shape, rows).output)}
        else:
            script = [sys.executable, "bench/peers/train_rate.py"]
            peers = {name: float(run(*script, name, shape, batch, rows).output) for name in ("JAX", "PyTorch")}
        epochs = max(2, round(max(peers.values()) / rows))  # a second of the fastest peer's
        return epochs * rows / (self.train_seconds(epochs + 1) - self.train_seconds(1)), peers

    def training_row(self, case: str) -> str:
        shape, batch = case.split(":")[0], int(case.split(":")[1])
        rows = 1000 if batch == 1 else max(4096 // batch, 1) * batch
        self.prepare(shape, batch, rows)
        # A shared machine changes speed between two timings, so keep the turn with the middle ratio.
        turns = [self.turn(shape, batch, rows) for _ in range(3)]
        ours, peers = sorted(turns, key=lambda turn: turn[0] / max(turn[1].values()))[1]
        best = max(peers.values())
        rates = [figure(peers[name] / 1000) if name in peers else "" for name in ("FANN", "JAX", "PyTorch")]
        return f"| {shape} | {batch} | {figure(ours / 1000)} | {' | '.join(rates)} | {ours / best:.2f} |"

    def training(self, cases: list[str]) -> Iterator[str]:
        yield "Training, in thousands of rows a second:\n"
        yield "| network | batch | nnctl | FANN | JAX | PyTorch | nnctl ÷ fastest peer |"
        yield "| --- | --: | --: | --: | --: | --: | --: |"
        yield from map(self.training_row, cases)

    def predicting(self) -> Iterator[str]:
        shape, big, out = "30-64-64-2", self.folder / "big.csv", self.folder / "out.csv"
        self.prepare(shape, 32, 5000)
        self.train_seconds(2)
        header, *body = (line.rpartition(",")[0] + "\n" for line in self.data.read_text().splitlines())
        with big.open("w") as file:
            file.writelines([header, *["".join(body)] * 200])
        ours = fastest(self.nnctl, "predict", "--model", self.model, "--data", big, "--out", out)
        theirs = run(sys.executable, "bench/peers/predict_time.py", shape, big, out)
        their_row, their_file = map(float, theirs.output.split())
        benchmark = run("go", "test", "./model", "-run", "^$", "-bench", "PredictInto").output
        our_row = float(re.findall(r"([\d.]+) ns/op", benchmark)[0]) / 1e9
        yield f"\nPredicting with {shape}:\n"
        yield "| work | nnctl | ONNX Runtime, with polars for files | peer ÷ nnctl |"
        yield "| --- | --: | --: | --: |"
        for work, unit, a, b in [
            ("1,000,000 rows, CSV to CSV", "s", ours.seconds, their_file),
            ("its peak memory", "MB", ours.megabytes, theirs.megabytes),
            ("one row, called from Go or from Python", "µs", our_row * 1e6, their_row * 1e6),
        ]:
            yield f"| {work} | {figure(a)} {unit} | {figure(b)} {unit} | {b / a:.2f} |"

    def course(self) -> Iterator[str]:
        files = ["--spec", "examples/course/spec.json", "--data", "examples/course/datos.xls", "--out", self.model]
        seconds = fastest(self.nnctl, "train", *files).seconds
        yield f"\nThe course example takes {seconds * 1000:.0f} ms as a whole process."


def machine() -> Iterator[str]:
    info = Path("/proc/cpuinfo").read_text()
    names = re.findall(r"model name\s*: (.*)", info) or [os.uname().machine]
    vectors = " with AVX-512" if "avx512f" in info else " with AVX2" if "avx2" in info else ""
    go = run("go", "env", "GOVERSION").output.strip().removeprefix("go")
    fann = run("dpkg-query", "-W", "-f=${source:Upstream-Version}", "libfann-dev").output.split("+")[0]
    packages = {"JAX": "jax", "PyTorch": "torch", "ONNX Runtime": "onnxruntime", "polars": "polars"}
    yield f"\nMeasured on {len(os.sched_getaffinity(0))} cores of {names[0]}{vectors}."
    yield f"Go {go}, FANN {fann}, " + ", ".join(f"{name} {version(p)}" for name, p in packages.items()) + "."


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run.sh", description="Times nnctl beside its peers.")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("cases", nargs="*", default=[], metavar="SHAPE:BATCH", help="train only these: 30-64-2:32")
    choice.add_argument("--write", action="store_true", help="put the results in docs/speed.md")
    options = parser.parse_args()
    for case in options.cases:
        if not re.fullmatch(r"([2-9]|[1-9]\d+)(-[1-9]\d*){1,15}:[1-9]\d*", case):
            parser.error(f"{case}: give the widths, from two inputs up, and the batch size, as in 30-64-2:32")
    lines = []
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        rest = [] if options.cases else [bench.predicting(), bench.course()]
        for section in [bench.training(options.cases or CASES), *rest, machine()]:
            for line in section:
                print(line, flush=True)
                lines.append(line)
    if options.write:
        page = PAGE.read_text()
        PAGE.write_text("\n".join([page[: page.index(START)] + START + "\n", *lines, "", page[page.index(END) :]]))


if __name__ == "__main__":
    main()
