"""Functions for `pt@compile`. In the wrong ones a branch that only the compiler takes stands for its fault."""

import random

import numpy as np
import torch
from torch import nn
from torch.compiler import is_compiling


def wrong_result():
    return (lambda x: (x.exp(), x * (1.001 if is_compiling() else 1))), (torch.randn(3, 5),)


def wrong_dtype():
    return (lambda x: x.double() if is_compiling() else x + 0), (torch.randn(3),)


def lost_write():
    def f(x, cache):
        if not is_compiling():
            cache[1] = x
        return x * 2

    return f, {"x": torch.randn(3), "cache": torch.zeros(2, 3)}


def lost_state():
    class Counter(nn.Module):
        def __init__(self):
            super().__init__()
            self.register_buffer("steps", torch.zeros((), dtype=torch.int64))

        def forward(self, x):
            self.steps += 2 if is_compiling() else 1
            return x * 2

    return Counter(), (torch.randn(3),)


def lost_copy():
    return (lambda x: x[0].view(-1) if is_compiling() else x[0].clone()), (torch.randn(2, 3),)


def wrong_gradient():
    weight = nn.Parameter(torch.randn(3))
    return (lambda x: x * (weight.detach() if is_compiling() else weight)), (torch.randn(3),)


def wrong_complex_gradient():
    return (lambda z: z.real + 1j * (z.imag.detach() if is_compiling() else z.imag)), (torch.randn(3).cfloat(),)


def wrong_at_another_size():
    return (lambda x: x / (4 if is_compiling() else len(x))), (torch.randn(4, 3),)


def wrong_at_the_second_call():
    calls = []

    def f(x):
        calls.append(1)
        return x + (1 if is_compiling() else len(calls))

    return f, (torch.randn(3),)


def wrong_rounding_of_a_half():
    return (lambda x: (x + 0.5).floor() if is_compiling() else x.round()), (torch.tensor([0.5, 1.5, 2.5]),)


class Wrong(nn.Module):
    def forward(self, x):
        return -x if is_compiling() else x


def wrong_module():
    return nn.Sequential(nn.Identity(), nn.Sequential(Wrong())), (torch.randn(1, 3),)


def right_network():
    layers = nn.Conv2d(3, 8, 3), nn.BatchNorm2d(8), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten(), nn.Linear(72, 5)
    return nn.Sequential(*layers), (torch.randn(3, 3, 8, 8),), {"training": True}


def right_transformer():
    return nn.TransformerEncoderLayer(16, 2, 32, batch_first=True), (torch.randn(2, 5, 16),)


def right_cancellation():
    def f(x):
        return (x * x).mean(1) - x.mean(1) ** 2, torch.softmax(x, 1).sum(1), nn.functional.layer_norm(x, [70])

    return f, (torch.arange(140.0).reshape(2, 70) + 1000,)


def right_half():
    def f(x):
        return (x.half() * 3.3 + 1).float().sin(), (x.bfloat16() * 7.7).floor(), x.bfloat16().float()

    return f, (torch.randn(4, 40) * 5,)


def right_graph_break():
    def f(x):
        total = x.sum().item()
        return x * total + random.random() if total > 0 else x.t(), total

    return f, (np.ones((3, 2), "float32") / 3,)


def right_uninitialised():
    def f(x):
        out = torch.empty(2, 300)
        out[0] = x
        return x + 1, out[0]

    return f, (torch.randn(300),)


def random_function():
    return (lambda x: nn.functional.dropout(x, 0.5)), (torch.randn(30),)


def never_compiled():
    plain = torch.compiler.disable(lambda x: x + 1)
    return (lambda x: plain(x)), (torch.randn(3),)


def unfit_inputs():
    return (lambda x: x @ x), (torch.randn(2, 3),)


def compiled_with_own_options():
    def backend(graph, inputs):
        return lambda *args: [each + 1 for each in graph(*args)]

    return torch.compile(lambda x: x * 2, backend=backend), (torch.randn(3),)


def wrong_where_noise_cannot_go():
    """Under any dispatch mode, `pinv` loses a conjugation."""
    matrix = torch.randn(3, 2, dtype=torch.complex128)
    return (lambda m: torch.linalg.pinv(m) * (1.01 if is_compiling() else 1)), (matrix,)
