"""Optimisers. Each starts from fresh state, takes one step for each gradient, and gives the weights and then its state.

They follow PyTorch's definitions, or else the paper's. A keyword after `*` selects another framework's.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pytest_craft.program.tensor import Array


def _held(x: Array, *numbers: float) -> list[Array]:
    """Options as a kernel holds them. Rounding 0.999 to float32 moves `1 - 0.999 ** t` by a hundred units."""
    return [np.ones_like(x, shape=()) * number for number in numbers]


def _checked(x: Array, grads: Array) -> list[Array]:
    if grads.shape[1:] != x.shape or not len(grads):
        raise ValueError("there is a gradient of the shape of the weights for each step")
    return [grads[step] for step in range(len(grads))]


def _decayed(x: Array, g: Array, lr: float, decay: float, decoupled: bool) -> tuple[Array, Array]:
    """Decay either shrinks the weights, or is the gradient of a penalty on their squares."""
    if not decay:
        return x, g
    if decoupled:
        return x * (1 - lr * decay), g
    return x, g + decay * x


def _average(old: Array, new: Array, beta: Array) -> Array:
    return beta * old + (1 - beta) * new


def _root(v: Array, eps: float, inside: bool) -> Array:
    return np.sqrt(v + eps) if inside else np.sqrt(v) + eps


def _rms(x: Array) -> Array:
    return np.sqrt(np.mean(x * x))


def largest_squares(x: Array, grads: Array, decay: float, beta: float | None = None) -> Array:
    """For each weight, about the most that the sum of its squared gradients reaches, or with `beta` their average."""
    total = largest = np.zeros_like(x)
    for g in _checked(x, grads):
        square = np.square(np.abs(g) + decay * np.abs(x))
        total = total + square if beta is None else beta * total + (1 - beta) * square
        largest = np.maximum(largest, total)
    return largest


def sgd(
    x: Array,
    grads: Array,
    lr: float,
    decay: float,
    momentum: float,
    dampening: float,
    nesterov: bool,
    *,
    keras: bool = False,
) -> list[Array]:
    """Keras decouples the decay, and its velocity is the step itself. Without momentum there is no state."""
    velocity = np.zeros_like(x)
    for step, g in enumerate(_checked(x, grads)):
        x, g = _decayed(x, g, lr, decay, keras)
        if momentum:
            velocity = momentum * velocity + (1 - dampening) * g if step else g
            g = g + momentum * velocity if nesterov else velocity
        x = x - lr * g
    if not momentum:
        return [x]
    return [x, -lr * velocity if keras else velocity]


def adam(
    x: Array,
    grads: Array,
    lr: float,
    decay: float,
    betas: Sequence[float],
    eps: float,
    amsgrad: bool,
    *,
    decoupled: bool = False,
    eps_hat: bool = False,
    corrected: bool = True,
    max_of_corrected: bool = False,
) -> list[Array]:
    """With `eps_hat`, the epsilon is added before the bias of the second moment is corrected."""
    beta1, beta2 = _held(x, *betas)
    m = v = largest = np.zeros_like(x)
    for step, g in enumerate(_checked(x, grads), 1):
        x, g = _decayed(x, g, lr, decay, decoupled)
        m, v = _average(m, g, beta1), _average(v, g * g, beta2)
        first, second = _held(x, 1, 1)
        if corrected:
            first, second = 1 - beta1**step, 1 - beta2**step
        used = v
        if amsgrad and max_of_corrected:
            largest = np.maximum(largest, v / second)
            used = largest * second
        elif amsgrad:
            used = largest = np.maximum(largest, v)
        size = (np.sqrt(used) + eps) / np.sqrt(second) if eps_hat else np.sqrt(used / second) + eps
        x = x - lr * (m / first / size)
    return [x, m, v]


def rmsprop(
    x: Array,
    grads: Array,
    lr: float,
    decay: float,
    rho: float,
    eps: float,
    momentum: float,
    centered: bool,
    *,
    decoupled: bool = False,
    inside: bool = False,
) -> list[Array]:
    (beta,) = _held(x, rho)
    v = mean = velocity = np.zeros_like(x)
    for g in _checked(x, grads):
        x, g = _decayed(x, g, lr, decay, decoupled)
        v, mean = _average(v, g * g, beta), _average(mean, g, beta)
        velocity = momentum * velocity + g / _root(v - mean * mean if centered else v, eps, inside)
        x = x - lr * velocity
    return [x, v]


def adagrad(
    x: Array,
    grads: Array,
    lr: float,
    decay: float,
    initial: float,
    eps: float,
    lr_decay: float,
    *,
    decoupled: bool = False,
    inside: bool = False,
    first_step: int = 0,
) -> list[Array]:
    total = np.zeros_like(x) + initial
    for step, g in enumerate(_checked(x, grads), first_step):
        x, g = _decayed(x, g, lr, decay, decoupled)
        total = total + g * g
        x = x - lr / (1 + step * lr_decay) * (g / _root(total, eps, inside))
    return [x, total]


def adadelta(
    x: Array, grads: Array, lr: float, decay: float, rho: float, eps: float, *, decoupled: bool = False
) -> list[Array]:
    (beta,) = _held(x, rho)
    v = moved = np.zeros_like(x)
    for g in _checked(x, grads):
        x, g = _decayed(x, g, lr, decay, decoupled)
        v = _average(v, g * g, beta)
        change = np.sqrt(moved + eps) / np.sqrt(v + eps) * g
        moved = _average(moved, change * change, beta)
        x = x - lr * change
    return [x, v, moved]


def adamax(
    x: Array,
    grads: Array,
    lr: float,
    decay: float,
    betas: Sequence[float],
    eps: float,
    *,
    decoupled: bool = False,
    added_to: str = "gradient",
) -> list[Array]:
    """The epsilon is added to the size of the `gradient`, to the `past` norm, or to the `divisor` alone."""
    beta1, beta2 = _held(x, *betas)
    added = {"gradient": 0.0, "past": 0.0, "divisor": 0.0, added_to: eps}
    m = norm = np.zeros_like(x)
    for step, g in enumerate(_checked(x, grads), 1):
        x, g = _decayed(x, g, lr, decay, decoupled)
        m = _average(m, g, beta1)
        norm = np.maximum(beta2 * norm + added["past"], np.abs(g) + added["gradient"])
        x = x - lr / (1 - beta1**step) * (m / (norm + added["divisor"]))
    return [x, m, norm]


def nadam(
    x: Array,
    grads: Array,
    lr: float,
    decay: float,
    betas: Sequence[float],
    eps: float,
    warming: float | None,
    *,
    decoupled: bool = False,
) -> list[Array]:
    """The momentum rises to `betas[0]` at the rate `warming`. With None it is that from the start."""
    beta1, beta2 = _held(x, *betas)
    (product,) = _held(x, 1)
    m = v = np.zeros_like(x)
    for step, g in enumerate(_checked(x, grads), 1):
        x, g = _decayed(x, g, lr, decay, decoupled)
        m, v = _average(m, g, beta1), _average(v, g * g, beta2)
        now = following = beta1
        if warming is not None:
            now, following = (beta1 * (1 - 0.96 ** (each * warming) / 2) for each in (step, step + 1))
        product = product * now
        size = np.sqrt(v / (1 - beta2**step)) + eps
        x = x - lr * (1 - now) / (1 - product) * (g / size)
        x = x - lr * following / (1 - product * following) * (m / size)
    return [x, m, v]


def radam(
    x: Array, grads: Array, lr: float, decay: float, betas: Sequence[float], eps: float, *, eps_hat: bool = True
) -> list[Array]:
    """A step is adaptive once the average of the squares is worth more than five samples."""
    beta1, beta2 = _held(x, *betas)
    limit = 2 / (1 - beta2) - 1
    m = v = np.zeros_like(x)
    for step, g in enumerate(_checked(x, grads), 1):
        x, g = _decayed(x, g, lr, decay, False)
        m, v = _average(m, g, beta1), _average(v, g * g, beta2)
        second = 1 - beta2**step
        samples = limit - 2 * step * beta2**step / second
        is_adaptive = samples > 5
        samples = np.maximum(samples, 5)
        rectifier = np.sqrt((samples - 4) * (samples - 2) * limit / ((limit - 4) * (limit - 2) * samples))
        size = (np.sqrt(v) + eps) / np.sqrt(second) if eps_hat else np.sqrt(v / second) + eps
        x = x - lr * (m / (1 - beta1**step)) * np.where(is_adaptive, rectifier / size, 1)
    return [x, m, v]


def rprop(
    x: Array, grads: Array, lr: float, etas: Sequence[float], limits: Sequence[float], *, late: bool = False
) -> list[Array]:
    """Where the gradient changes its sign there is no step, and the next is shorter. `late` takes the last step's."""
    size, previous, last_change = np.zeros_like(x) + lr, np.zeros_like(x), np.zeros_like(x)
    for g in _checked(x, grads):
        agreement = np.sign(g) * previous
        factor = np.where(agreement > 0, etas[1], np.where(agreement < 0, etas[0], 1))
        size = np.clip(size * factor, limits[0], limits[1])
        previous = np.where(agreement < 0, 0, np.sign(g))
        change = previous * size
        x = x - (np.where(agreement < 0, 0, last_change) if late else change)
        last_change = change
    return [x, size]


def asgd(x: Array, grads: Array, lr: float, decay: float, shrink: float, power: float, start: int) -> list[Array]:
    """The state is the average of the weights after step `start + 1`."""
    average = x
    for step, g in enumerate(_checked(x, grads)):
        x, g = _decayed(x, g, lr, decay, False)
        rate = lr / (1 + shrink * lr * step) ** power
        x = x * (1 - shrink * rate) - rate * g
        average = average + (x - average) / (step - start) if step - start > 1 else x
    return [x, average]


def lamb(
    x: Array, grads: Array, lr: float, decay: float, betas: Sequence[float], eps: float, *, decoupled: bool = False
) -> list[Array]:
    """Adam's step and the decay, scaled together to the norm of the weights."""
    beta1, beta2 = _held(x, *betas)
    m = v = np.zeros_like(x)
    for step, g in enumerate(_checked(x, grads), 1):
        m, v = _average(m, g, beta1), _average(v, g * g, beta2)
        change = m / (1 - beta1**step) / (np.sqrt(v / (1 - beta2**step)) + eps)
        x, change = _decayed(x, change, lr, decay, decoupled)
        own, other = np.sqrt(np.sum(x * x)), np.sqrt(np.sum(change * change))
        x = x - lr * np.where((own > 0) & (other > 0), own / other, 1) * change
    return [x, m, v]


def lion(x: Array, grads: Array, lr: float, decay: float, betas: Sequence[float]) -> list[Array]:
    beta1, beta2 = _held(x, *betas)
    m = np.zeros_like(x)
    for g in _checked(x, grads):
        x, g = _decayed(x, g, lr, decay, True)
        x = x - lr * np.sign(_average(m, g, beta1))
        m = _average(m, g, beta2)
    return [x, m]


def ftrl(x: Array, grads: Array, lr: float, initial: float, l1: float, l2: float) -> list[Array]:
    total, linear = np.zeros_like(x) + initial, np.zeros_like(x)
    for g in _checked(x, grads):
        before, total = total, total + g * g
        linear = linear + g - (np.sqrt(total) - np.sqrt(before)) / lr * x
        x = (np.clip(linear, -l1, l1) - linear) / (np.sqrt(total) / lr + 2 * l2)
    return [x, total, linear]


def adafactor(x: Array, grads: Array, lr: float, eps: Sequence[float], clip: float, *, added: bool = False) -> Array:
    """A matrix keeps one mean square for each row and one for each column. `eps[0]` bounds them, or is `added`."""
    rows = columns = np.zeros_like(x, shape=())
    for step, g in enumerate(_checked(x, grads), 1):
        (beta,) = _held(x, 1 - step**-0.8)
        squares = g * g + eps[0] if added else g * g
        floor = 0 if added else eps[0]
        if x.ndim == 1:
            v = rows = _average(rows, squares, beta)
        else:
            rows = _average(rows, squares.mean(-1, keepdims=True), beta)
            columns = _average(columns, squares.mean(-2, keepdims=True), beta)
            v = rows * columns / np.maximum(rows.mean(-2, keepdims=True), floor)
        change = g / np.sqrt(np.maximum(v, floor * floor))
        rate = np.maximum(_rms(x), eps[1]) * min(lr, step**-0.5)
        x = x - rate * change / np.maximum(_rms(change) / clip, 1)
    return x


def clip_gradients(tensors: Sequence[Array], max_norm: float, p: float, eps: float = 0) -> list[Array]:
    """The norm of all their elements, and then the tensors, scaled so that it is at most `max_norm`."""
    sizes = np.abs(np.concatenate([each.reshape(-1) for each in tensors]))
    norm = sizes.max() if p == np.inf else np.sum(sizes**p) ** (1 / p)
    scale = max_norm / np.maximum(norm + eps, max_norm)
    return [norm, *(each * scale for each in tensors)]
