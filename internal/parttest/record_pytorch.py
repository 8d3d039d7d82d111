"""Records what PyTorch computes, in float64, for the tests of layer, loss and optim.

Run it from anywhere with a Python that has torch. It rewrites each package's testdata/pytorch.json.
An option that a case leaves out is left to each side's default, so the defaults are compared too.
"""

import json
import math
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn, optim
from torch.nn import functional
from torch.optim import lr_scheduler

Case = dict[str, Any]
ROOT = Path(__file__).resolve().parents[2]
ROWS, WIDTH = 3, 9  # a vector of eight numbers, and one left over


def draw(*shape: int, size: float = 2) -> Tensor:
    """Returns multiples of 1/32, which are short to write and exact in float32."""
    return ((torch.rand(shape) * 2 - 1) * size * 32).round() / 32


def numbers(values: Tensor | None) -> list[float]:
    assert values is not None
    return [float(f"{x:.10g}") for x in values.flatten().tolist()]


def part(name: str, **options: object) -> Case:
    return {"type": name, **options}


def layer_case(spec: Case, module: nn.Module, names: dict[str, str] | None = None, shortcut: bool = False) -> Case:
    """Two training steps, then inference on ordinary and on extreme inputs."""

    def ours(name: str) -> str:
        return "layers.0." + (names or {}).get(name, name)

    def run(x: Tensor) -> Tensor:
        return x + module(x) if shortcut else module(x)

    for parameter in module.parameters():
        parameter.data = draw(*parameter.shape, size=1)
    start = {ours(name): numbers(p) for name, p in module.named_parameters()}
    ordinary = [draw(ROWS, WIDTH, size=4) for _ in range(3)]
    ordinary[0][0, 0] = 0  # which slope a kink gets
    passes = []
    for x, training in zip([*ordinary, draw(ROWS, WIDTH).sign() * 1e4], [True, True, False, False], strict=True):
        module.train(training)
        module.zero_grad()
        y = run(x.requires_grad_())
        recorded: Case = {"training": training, "x": numbers(x), "y": numbers(y)}
        if training:
            dy = draw(*y.shape, size=1)
            y.backward(dy)
            gradients = {ours(name): numbers(p.grad) for name, p in module.named_parameters()}
            state = {ours(name): numbers(b) for name, b in module.named_buffers() if b.is_floating_point()}
            recorded |= {"dy": numbers(dy), "dx": numbers(x.grad), "gradients": gradients, "state": state}
        passes.append(recorded)
    return {"part": spec, "inputs": WIDTH, "start": start, "passes": passes}


def layer_cases() -> Iterator[Case]:
    for spec, module in [
        (part("dense", units=3), nn.Linear(WIDTH, 3)),
        (part("dense", units=2, bias=False), nn.Linear(WIDTH, 2, bias=False)),
        (part("sigmoid"), nn.Sigmoid()),
        (part("tanh"), nn.Tanh()),
        (part("relu"), nn.ReLU()),
        (part("softmax"), nn.Softmax(dim=1)),
        (part("leaky_relu"), nn.LeakyReLU()),
        (part("leaky_relu", slope=0.2), nn.LeakyReLU(0.2)),
        (part("elu"), nn.ELU()),
        (part("elu", alpha=0.5), nn.ELU(0.5)),
        (part("selu"), nn.SELU()),
        (part("gelu"), nn.GELU()),
        (part("silu"), nn.SiLU()),
        (part("softplus"), nn.Softplus()),
        (part("layer_norm"), nn.LayerNorm(WIDTH)),
        (part("layer_norm", epsilon=0.5), nn.LayerNorm(WIDTH, eps=0.5)),
        (part("batch_norm"), nn.BatchNorm1d(WIDTH)),
        (part("batch_norm", momentum=0.6, epsilon=0.5), nn.BatchNorm1d(WIDTH, momentum=0.6, eps=0.5)),
    ]:
        yield layer_case(spec, module)
    scale = nn.Sequential(nn.Unflatten(1, (WIDTH, 1)), nn.Conv1d(WIDTH, WIDTH, 1, groups=WIDTH, bias=False), nn.Flatten())
    yield layer_case(part("scale"), scale, {"1.weight": "factor"})
    inner = nn.Sequential(nn.Linear(WIDTH, 2), nn.Tanh(), nn.Linear(2, WIDTH))
    spec = part("residual", layers=[part("dense", units=2), "tanh", part("dense", units=WIDTH)])
    yield layer_case(spec, inner, {name: f"layers.{name}" for name in inner.state_dict()}, shortcut=True)


def loss_case(spec: Case, last: str, target: Tensor, of_row: Callable[[Tensor, Tensor], Tensor]) -> Case:
    """The scores are what the gradient is taken by: the outputs, or the logits under a last layer."""
    scores = draw(*target.shape, size=4)
    scores[0] = target[0]  # no error at all
    scores[-2:] = 1e4 * (-1) ** torch.arange(target.shape[1])
    scores[-1] *= -1
    scores.requires_grad_()
    losses = torch.stack([of_row(s, t) for s, t in zip(scores, target, strict=True)])
    losses.backward(torch.ones_like(losses))
    recorded = {"scores": scores, "target": target, "losses": losses, "gradient": scores.grad}
    return {"part": spec, "last": last} | {key: numbers(values) for key, values in recorded.items()}


def loss_cases() -> Iterator[Case]:
    for width in (1, 3):
        target = draw(6, width)
        yield loss_case(part("half_squared_error"), "", target, lambda s, t: functional.mse_loss(s, t, reduction="sum") / 2)
        yield loss_case(part("mean_squared_error"), "", target, functional.mse_loss)
        yield loss_case(part("mean_absolute_error"), "", target, functional.l1_loss)
        yield loss_case(part("huber"), "", target, functional.huber_loss)
        yield loss_case(part("huber", delta=2.5), "", target, partial(functional.huber_loss, delta=2.5))

    def binary(logit: Tensor, target: Tensor, label_smoothing: float) -> Tensor:
        logits = torch.cat([torch.zeros(1), logit])
        return functional.cross_entropy(logits, torch.cat([1 - target, target]), label_smoothing=label_smoothing)

    classes = torch.tensor([0, 1, 2, 1, 1, 1])
    for smoothing in (0, 0.1):
        spec = part("cross_entropy", label_smoothing=smoothing)
        yield loss_case(spec, "softmax", torch.eye(3)[classes], partial(functional.cross_entropy, label_smoothing=smoothing))
        yield loss_case(spec, "sigmoid", (classes % 2).double()[:, None], partial(binary, label_smoothing=smoothing))


def optimizer_case(spec: Case, kind: Callable[..., optim.Optimizer], **options: object) -> Case:
    weights = draw(WIDTH, size=0.25).requires_grad_()
    optimizer = kind([weights], **options)
    case: Case = {"part": spec, "start": numbers(weights), "gradients": [], "weights": []}
    for _ in range(10):
        weights.grad = draw(WIDTH)
        weights.grad[:3] = torch.tensor([0, 1, 2**-25])  # idle, steady, and about the size of epsilon
        case["gradients"].append(numbers(weights.grad))
        optimizer.step()
        case["weights"].append(numbers(weights))
    return case


def optimizer_cases() -> Iterator[Case]:
    yield optimizer_case(part("sgd"), optim.SGD)
    same: list[dict[str, Any]] = [
        {"weight_decay": 0.2},
        {"momentum": 0.9},
        {"momentum": 0.8, "nesterov": True, "weight_decay": 0.2},
    ]
    for options in same:
        yield optimizer_case(part("sgd", learning_rate=0.1, **options), optim.SGD, lr=0.1, **options)
    for name, kind in [("adam", optim.Adam), ("adamw", optim.AdamW)]:
        yield optimizer_case(part(name), kind)
        yield optimizer_case(part(name, learning_rate=0.1), kind, lr=0.1)
        yield optimizer_case(part(name, beta1=0, weight_decay=0), kind, betas=(0.0, 0.999), weight_decay=0)
        spec = part(name, learning_rate=0.1, beta1=0.8, beta2=0.95, epsilon=0.01, weight_decay=0.2)
        yield optimizer_case(spec, kind, lr=0.1, betas=(0.8, 0.95), eps=0.01, weight_decay=0.2)
    yield optimizer_case(part("rmsprop"), optim.RMSprop)
    spec = part("rmsprop", learning_rate=0.05, alpha=0.9, epsilon=0.01, momentum=0.7, weight_decay=0.2)
    yield optimizer_case(spec, optim.RMSprop, lr=0.05, alpha=0.9, eps=0.01, momentum=0.7, weight_decay=0.2)
    yield optimizer_case(part("rprop"), optim.Rprop)
    spec = part("rprop", learning_rate=0.1, shrink=0.3, grow=1.5, min_step=0.02, max_step=0.4)
    yield optimizer_case(spec, optim.Rprop, lr=0.1, etas=(0.3, 1.5), step_sizes=(0.02, 0.4))


def schedule_case(spec: Case, make: Callable[[optim.Optimizer], Any], steps_per_epoch: int = 1) -> Case:
    """A rate for each step of 30 epochs. The loss falls, creeps, falls and stalls again."""
    losses = [1, 0.8, *(0.7 - 1e-6 * i for i in range(13)), 0.6, *(0.65 + 0.01 * math.sin(i) for i in range(14))]
    optimizer = optim.SGD([torch.zeros(1)], lr=1)
    schedule = make(optimizer)
    factors = []
    for loss in losses:
        for _ in range(steps_per_epoch):
            factors.append(optimizer.param_groups[0]["lr"])
            optimizer.step()
            schedule.step(*([loss] if isinstance(schedule, lr_scheduler.ReduceLROnPlateau) else []))
    return {"part": spec, "losses": numbers(torch.tensor(losses)), "factors": numbers(torch.tensor(factors))}


def schedule_cases() -> Iterator[Case]:
    def warmed_up(optimizer: optim.Optimizer) -> lr_scheduler.LRScheduler:
        warmup = lr_scheduler.LinearLR(optimizer, start_factor=1 / 6, total_iters=5)
        cosine = lr_scheduler.CosineAnnealingLR(optimizer, T_max=55, eta_min=0.1)
        return lr_scheduler.SequentialLR(optimizer, [warmup, cosine], milestones=[5])

    yield schedule_case(part("step", every=10), partial(lr_scheduler.StepLR, step_size=10))
    yield schedule_case(part("step", every=4, shrink=0.5), partial(lr_scheduler.StepLR, step_size=8, gamma=0.5), 2)
    yield schedule_case(part("cosine"), partial(lr_scheduler.CosineAnnealingLR, T_max=30))
    yield schedule_case(part("cosine", warmup_epochs=2.5, floor=0.1), warmed_up, 2)
    plateau = lr_scheduler.ReduceLROnPlateau
    yield schedule_case(part("plateau"), plateau)
    yield schedule_case(part("plateau", patience=0, threshold=0, shrink=0.5), partial(plateau, patience=0, threshold=0, factor=0.5))
    spec = part("plateau", shrink=0.5, patience=2, cooldown=2, floor=0.05)
    yield schedule_case(spec, partial(plateau, factor=0.5, patience=2, cooldown=2, min_lr=0.05))


def write(package: str, **groups: Iterator[Case]) -> None:
    """Writes a case on each line, so that a change shows which cases it touched."""
    torch.manual_seed(1)
    members = [f'"torch": "{torch.__version__}"']
    for key, cases in groups.items():
        lines = ",\n".join(json.dumps(case, separators=(",", ":"), allow_nan=False) for case in cases)
        members.append(f'"{key}": [\n{lines}\n]')
    (ROOT / package / "testdata" / "pytorch.json").write_text("{" + ",\n".join(members) + "}\n")


if __name__ == "__main__":
    torch.set_default_dtype(torch.float64)
    write("layer", layers=layer_cases())
    write("loss", losses=loss_cases())
    write("optim", optimizers=optimizer_cases(), schedules=schedule_cases())
