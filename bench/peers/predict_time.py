"""Prints the seconds that ONNX Runtime takes for one row, and with polars from a CSV file to another.

Usage: predict_time.py SHAPE DATA OUT
Starting up is not counted.
"""

import sys
import timeit
from itertools import pairwise
from typing import Any

import numpy as np
import onnxruntime
import polars as pl
from onnx import TensorProto, helper, numpy_helper


def session(widths: list[int]) -> Any:
    """A ReLU network with a softmax, whose input is called a0."""
    rng, last = np.random.default_rng(0), len(widths) - 1
    nodes, weights = [], []
    for i, (a, b) in enumerate(pairwise(widths)):
        weights.append(numpy_helper.from_array(rng.normal(0, a**-0.5, (a, b)).astype("f4"), f"w{i}"))
        weights.append(numpy_helper.from_array(np.zeros(b, "f4"), f"b{i}"))
        nodes.append(helper.make_node("Gemm", [f"a{i}", f"w{i}", f"b{i}"], [f"z{i}"]))
        nodes.append(helper.make_node("Softmax" if i + 1 == last else "Relu", [f"z{i}"], [f"a{i + 1}"]))
    x, y = (helper.make_tensor_value_info(f"a{i}", TensorProto.FLOAT, [None, widths[i]]) for i in (0, last))
    graph = helper.make_graph(nodes, "net", [x], [y], weights)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    return onnxruntime.InferenceSession(model.SerializeToString())


def predict_file(net: Any, data: str, out: str) -> None:
    x = pl.read_csv(data).cast(pl.Float32).to_numpy(order="c")
    p = np.vstack([net.run(None, {"a0": x[i : i + 4096]})[0] for i in range(0, len(x), 4096)])
    probabilities = {f"probability_{k}": p[:, k] for k in range(p.shape[1])}
    pl.DataFrame({"prediction": p.argmax(1), **probabilities}).write_csv(out)


def main(shape: str, data: str, out: str) -> None:
    widths = [int(n) for n in shape.split("-")]
    net, row, calls = session(widths), {"a0": np.ones((1, widths[0]), "f4")}, 10_000
    print(min(timeit.repeat(lambda: net.run(None, row), number=calls, repeat=3)) / calls)
    print(min(timeit.repeat(lambda: predict_file(net, data, out), number=1, repeat=3)))


if __name__ == "__main__":
    main(*sys.argv[1:])
