"""Scores `nnctl train` with no spec, beside other programs' defaults, and prints a Markdown table.

FOLDER holds NAME.csv.gz for each table, whose last column is "target", and a tables.tsv with the
columns "table" and "task". Run this with the Python that install.sh sets up.
"""

import argparse
import csv
import gzip
import io
import math
import random
import subprocess
import tempfile
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean, mean
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import xgboost
from sklearn.compose import (
    TransformedTargetRegressor,
    make_column_selector,
    make_column_transformer,
)
from sklearn.impute import SimpleImputer
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

EFFORTS, PEERS = ["quick", "standard", "thorough"], ["xgboost", "sklearn"]
Rows = list[list[str]]


class Split(NamedTuple):
    task: str
    header: list[str]
    train: Rows
    test: Rows


class Answers(NamedTuple):
    predictions: list[str]
    probabilities: list[dict[str, float]]
    seconds: float


class Score(NamedTuple):
    error: float
    log_loss: float
    seconds: float


def splits(path: Path, task: str) -> Iterator[Split]:
    """Yields five 75/25 splits of a table under 2,000 rows, or one of a larger table."""
    with gzip.open(path, "rt", newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    for seed in range(5 if len(rows) < 2000 else 1):
        draw = random.Random(seed).random
        shuffled = [row for _, row in sorted((draw(), row) for row in rows)]
        cut = len(rows) * 3 // 4
        yield Split(task, header, shuffled[:cut], shuffled[cut:])


def as_csv(header: list[str], rows: Rows) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return text.getvalue()


def ask_nnctl(program: str, effort: str, split: Split) -> Answers:
    def run(rows: Rows, *words: str) -> str:
        command, table = [program, *words, "--data", "-"], as_csv(split.header, rows)
        return subprocess.run(command, input=table, capture_output=True, encoding="utf-8", check=True).stdout

    with tempfile.TemporaryDirectory() as folder:
        model, start = f"{folder}/model.safetensors", time.perf_counter()
        run(split.train, "train", "--task", split.task, "--effort", effort, "--out", model)
        seconds = time.perf_counter() - start
        rows = list(csv.DictReader(io.StringIO(run(split.test, "predict", "--model", model))))
    chances = [{k.removeprefix("probability_"): float(p) for k, p in row.items() if k != "prediction"} for row in rows]
    # predict puts a ' before a label that a spreadsheet would run as a formula.
    return Answers([row["prediction"].removeprefix("'") for row in rows], chances, seconds)


def new_peer(name: str, classify: bool) -> Any:
    if name == "xgboost":
        return (xgboost.XGBClassifier if classify else xgboost.XGBRegressor)(enable_categorical=True)
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    labels = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    encode = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")), (labels, make_column_selector(dtype_exclude="number"))
    )
    regressor = TransformedTargetRegressor(MLPRegressor(random_state=0), transformer=StandardScaler())
    return make_pipeline(encode, MLPClassifier(random_state=0) if classify else regressor)


def ask_peer(name: str, split: Split) -> Answers:
    text = io.StringIO(as_csv(split.header, split.train + split.test))
    x = pd.read_csv(text, keep_default_na=False, na_values=[""]).drop(columns="target")
    x = x.astype(dict.fromkeys(x.select_dtypes(exclude="number"), "category"))
    classify, cut, targets = split.task == "classification", len(split.train), [row[-1] for row in split.train]
    labels, codes = np.unique(targets, return_inverse=True)
    start = time.perf_counter()
    model = new_peer(name, classify).fit(x[:cut], codes if classify else np.array(targets, float))
    seconds = time.perf_counter() - start
    if not classify:
        return Answers([str(y) for y in model.predict(x[cut:])], [], seconds)
    p = model.predict_proba(x[cut:])
    return Answers(list(labels[p.argmax(1)]), [dict(zip(labels, row, strict=True)) for row in p], seconds)


def score(split: Split, answers: Answers) -> Score:
    truth = [row[-1] for row in split.test]
    pairs = list(zip(truth, answers.predictions, strict=True))
    if split.task == "regression":
        return Score(math.sqrt(mean((float(t) - float(p)) ** 2 for t, p in pairs)), 0, answers.seconds)
    losses = [-math.log(max(p.get(t, 0), 1e-7)) for t, p in zip(truth, answers.probabilities, strict=True)]
    return Score(mean(t != p for t, p in pairs), mean(losses), answers.seconds)


def compare(ours: list[Score], theirs: list[Score]) -> str:
    """Gives geometric means of ratios. Error rates get 0.01 added, lest one near 0 decide the mean."""
    pairs = list(zip(ours, theirs, strict=True))
    error = geometric_mean((a.error + 0.01 * bool(a.log_loss)) / (b.error + 0.01 * bool(a.log_loss)) for a, b in pairs)
    log_loss = geometric_mean([a.log_loss / b.log_loss for a, b in pairs if a.log_loss] or [1])
    return f"error {error:.3f}, log loss {log_loss:.3f}, {sum(s.seconds for s in ours):.1f} s"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--nnctl", default="nnctl", help="the program")
    parser.add_argument("--run", nargs="+", choices=EFFORTS + PEERS, default=["standard", "xgboost"])
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    scores: dict[str, list[Score]] = {name: [] for name in args.run}
    print_row("table", "rows × columns", *scores)
    print_row(*["---"] * (2 + len(scores)))
    for table in csv.DictReader((args.folder / "tables.tsv").read_text("utf-8").splitlines(), delimiter="\t"):
        parts = list(splits(args.folder / f"{table['table']}.csv.gz", table["task"]))
        for name, results in scores.items():
            runs = [score(s, ask_peer(name, s) if name in PEERS else ask_nnctl(args.nnctl, name, s)) for s in parts]
            results.append(Score(*map(mean, zip(*runs, strict=True))))
        latest = [results[-1] for results in scores.values()]
        cells = [f"{s.error:.1%}, {s.log_loss:.3f}" if s.log_loss else f"{s.error:.5g}" for s in latest]
        print_row(table["table"], f"{len(parts[0].train + parts[0].test):,} × {len(parts[0].header) - 1}", *cells)
    print(f"\nAgainst {args.run[-1]}:\n")
    for name, results in scores.items():
        print(f"- {name}: {compare(results, scores[args.run[-1]])}")


if __name__ == "__main__":
    main()
