"""Prints the rows a second that JAX or PyTorch trains: ReLU, Adam, cross-entropy, float32, shuffled.

Usage: train_rate.py JAX|PyTorch SHAPE BATCH ROWS
Each runs its fastest way. Starting up and compiling are not counted.
"""

import sys
import time
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

Array = Any  # of NumPy, JAX or PyTorch
Epoch = Callable[[], None]

rng = np.random.default_rng(0)


def pytorch_epoch(widths: list[int], batch: int, x: Array, y: Array) -> Epoch:
    import torch

    torch.set_flush_denormal(True)
    layers = [layer for a, b in pairwise(widths) for layer in (torch.nn.Linear(a, b), torch.nn.ReLU())]
    net = torch.nn.Sequential(*layers[:-1])
    adam = torch.optim.Adam(net.parameters(), fused=True)
    x, y = torch.from_numpy(x), torch.from_numpy(y)

    def epoch() -> None:
        order = torch.randperm(len(x))
        for xs, ys in zip(x[order].split(batch), y[order].split(batch), strict=True):
            adam.zero_grad()
            loss: Array = torch.nn.functional.cross_entropy(net(xs), ys)
            loss.backward()
            adam.step()

    return epoch


def jax_epoch(widths: list[int], batch: int, x: Array, y: Array) -> Epoch:
    """The whole epoch is compiled as one loop."""
    import jax
    import jax.numpy as jnp
    from jax.tree import map as each

    def loss(params: Any, xs: Array, ys: Array) -> Array:
        for w, b in params[:-1]:
            xs = jax.nn.relu(xs @ w + b)
        w, b = params[-1]
        return -jnp.take_along_axis(jax.nn.log_softmax(xs @ w + b), ys[:, None], 1).mean()

    def step(state: Any, rows: Any) -> tuple[Any, None]:
        params, m, v, t = state
        grad = jax.grad(loss)(params, *rows)
        m = each(lambda m, g: 0.9 * m + 0.1 * g, m, grad)
        v = each(lambda v, g: 0.999 * v + 0.001 * g * g, v, grad)
        rate = 1e-3 * jnp.sqrt(1 - 0.999**t) / (1 - 0.9**t)
        return (each(lambda p, m, v: p - rate * m / (jnp.sqrt(v) + 1e-8), params, m, v), m, v, t + 1), None

    def steps(state: Any, x: Array, y: Array, order: Array) -> Any:
        return jax.lax.scan(step, state, (x[order].reshape(-1, batch, widths[0]), y[order].reshape(-1, batch)))[0]

    params = [(jnp.array(rng.normal(0, a**-0.5, (a, b)), jnp.float32), jnp.zeros(b)) for a, b in pairwise(widths)]
    state = (params, each(jnp.zeros_like, params), each(jnp.zeros_like, params), jnp.float32(1))
    x, y, compiled = jnp.array(x), jnp.array(y), jax.jit(steps)

    def epoch() -> None:
        nonlocal state
        state = compiled(state, x, y, rng.permutation(len(x)))
        state[-1].block_until_ready()

    return epoch


def epochs_a_second(epoch: Epoch) -> float:
    start, done = time.perf_counter(), 0
    while time.perf_counter() - start < 0.3:
        epoch()
        done += 1
    return done / (time.perf_counter() - start)


def main(peer: str, shape: str, batch: str, rows: str) -> None:
    widths = [int(n) for n in shape.split("-")]
    classes = widths[-1] = max(2, widths[-1])
    x = rng.standard_normal((int(rows), widths[0]), dtype=np.float32)
    y = (abs(x[:, 0] + x[:, 1] + rng.normal(0, 0.3, len(x))) * classes).astype(int) % classes
    epoch = {"JAX": jax_epoch, "PyTorch": pytorch_epoch}[peer](widths, int(batch), x, y)
    epoch()
    print(len(x) * max(epochs_a_second(epoch) for _ in range(3)))


if __name__ == "__main__":
    main(*sys.argv[1:])
