"""The optimisers among the formulas of exact.py, from the algorithms in PyTorch's documentation and in the papers."""

import mpmath as mp
import numpy as np
from exact_layers import each, norm, sqrt

sign = each(mp.sign)


def _signed(grads, maximize):
    return -grads if maximize else grads


def sgd(x, grads, lr, decay, momentum, dampening, nesterov, maximize):
    buffer = None
    for g in _signed(grads, maximize):
        g = g + x * decay
        buffer = g if buffer is None else buffer * momentum + g * (1 - dampening)
        x = x - (g + buffer * momentum if nesterov else buffer) * lr
    return (x, buffer) if momentum else x


def _moments(m, v, g, betas):
    first, second = map(mp.mpf, betas)
    return m + (g - m) * (1 - first), v + (g * g - v) * (1 - second)


def _unbiased(moment, beta, t):
    return moment / (1 - mp.mpf(beta) ** t)


def _adam(x, grads, lr, penalty, shrinking, betas, eps, amsgrad, eps_hat=False):
    m = v = top = x * 0
    for t, g in enumerate(grads, 1):
        m, v = _moments(m, v, g + x * penalty, betas)
        top = np.maximum(top, v) if amsgrad else v
        added = eps * mp.sqrt(_unbiased(1, betas[1], t)) if eps_hat else eps
        x = x - (x * shrinking + _unbiased(m, betas[0], t) / (sqrt(_unbiased(top, betas[1], t)) + added)) * lr
    return x, m, v


def adam(x, grads, lr, decay, betas, eps, amsgrad, maximize):
    return _adam(x, _signed(grads, maximize), lr, decay, 0, betas, eps, amsgrad)


def adamw(x, grads, lr, decay, betas, eps, amsgrad, maximize):
    return _adam(x, _signed(grads, maximize), lr, 0, decay, betas, eps, amsgrad)


def rmsprop(x, grads, lr, decay, rho, eps, momentum, centered, inside=0):
    m = v = buffer = x * 0
    for g in grads:
        g = g + x * decay
        m, v = _moments(m, v, g, (rho, rho))
        buffer = buffer * momentum + g / (sqrt(v - m * m * int(centered) + inside) + eps)
        x = x - buffer * lr
    return x, v


def adagrad(x, grads, lr, decay, initial, eps, lr_decay):
    total = x * 0 + initial
    for t, g in enumerate(grads, 1):
        g = g + x * decay
        total = total + g * g
        x = x - g / (sqrt(total) + eps) * (lr / (1 + (t - 1) * lr_decay))
    return x, total


def adadelta(x, grads, lr, decay, rho, eps):
    v = u = x * 0
    for g in grads:
        g = g + x * decay
        v = v * rho + g * g * (1 - rho)
        delta = g * sqrt((u + eps) / (v + eps))
        u = u * rho + delta * delta * (1 - rho)
        x = x - delta * lr
    return x, v, u


def adamax(x, grads, lr, decay, betas, eps, to_past=0, to_divisor=0):
    m = u = x * 0
    for t, g in enumerate(grads, 1):
        g = g + x * decay
        m, _ = _moments(m, 0, g, betas)
        u = np.maximum(u * betas[1] + to_past, abs(g) + eps)
        x = x - _unbiased(m, betas[0], t) / (u + to_divisor) * lr
    return x, m, u


def nadam(x, grads, lr, decay, betas, eps, warming, shrinking=0):
    mu = [betas[0] * (1 - mp.mpf("0.96") ** (t * warming) / 2) for t in range(1, len(grads) + 2)]
    m = v = x * 0
    for t, g in enumerate(grads, 1):
        g = g + x * decay
        m, v = _moments(m, v, g, betas)
        ahead = m * (mu[t] / (1 - mp.fprod(mu[: t + 1]))) + g * ((1 - mu[t - 1]) / (1 - mp.fprod(mu[:t])))
        x = x - (x * shrinking + ahead / (sqrt(_unbiased(v, betas[1], t)) + eps)) * lr
    return x, m, v


def radam(x, grads, lr, decay, betas, eps):
    beta = mp.mpf(betas[1])
    most = 2 / (1 - beta) - 1
    m = v = x * 0
    for t, g in enumerate(grads, 1):
        m, v = _moments(m, v, g + x * decay, betas)
        rho = most - 2 * t * beta**t / (1 - beta**t)
        step = _unbiased(m, betas[0], t)
        if rho > 5:
            r = mp.sqrt((rho - 4) * (rho - 2) * most / (most - 4) / (most - 2) / rho)
            step = step / (sqrt(v) + eps) * (r * mp.sqrt(1 - beta**t))
        x = x - step * lr
    return x, m, v


def rprop(x, grads, lr, etas, limits):
    size, before = x * 0 + lr, x * 0
    for g in grads:
        turned, kept = g * before < 0, g * before > 0
        size = np.where(kept, np.minimum(size * etas[1], limits[1]), size)
        size = np.where(turned, np.maximum(size * etas[0], limits[0]), size)
        before = np.where(turned, 0, g)
        x = x - sign(before) * size
    return x, size


def asgd(x, grads, lr, decay, shrink, power, start):
    visited = []
    for t, g in enumerate(grads):
        eta = lr * (1 + shrink * lr * t) ** -power
        x = x - (g + x * (decay + shrink)) * eta
        visited.append(x)
    averaged = visited[start + 1 :] or [x]
    return x, sum(averaged) / len(averaged)


def lamb(x, grads, lr, decay, betas, eps):
    m = v = x * 0
    for t, g in enumerate(grads, 1):
        m, v = _moments(m, v, g, betas)
        r = _unbiased(m, betas[0], t) / (sqrt(_unbiased(v, betas[1], t)) + eps) + x * decay
        trust = mp.sqrt((x * x).sum() / (r * r).sum()) if x.any() and r.any() else 1
        x = x - r * (trust * lr)
    return x, m, v


def ftrl(x, grads, lr, initial, l1, l2):
    n, z = x * 0 + initial, x * 0
    for g in grads:
        z = z + g - x * (sqrt(n + g * g) - sqrt(n)) / lr
        n = n + g * g
        x = np.where(abs(z) <= l1, 0, (sign(z) * l1 - z) / (sqrt(n) / lr + 2 * l2))
    return x, n, z


def adafactor(x, grads, lr, eps, clip, added=0):
    """Of a vector, whose squares are not factored."""
    v = x * 0
    for t, g in enumerate(grads, 1):
        v = v + (g * g + added - v) * mp.mpf(t) ** -0.8
        u = g / np.maximum(sqrt(v), eps[0])
        size = max(eps[1], norm(x, 2) / mp.sqrt(x.size)) * min(lr, 1 / mp.sqrt(t))
        x = x - u * (size / max(1, norm(u, 2) / mp.sqrt(x.size) / clip))
    return x


def clip_grad_norm(x, y, max_norm, p):
    total = norm(np.concatenate([x.ravel(), y.ravel()]), p)
    factor = max_norm / max(total, max_norm)
    return total, x * factor, y * factor


FORMULAS = {
    function.__name__: function
    for function in (sgd, adam, adamw, rmsprop, adagrad, adadelta, adamax, nadam, radam, rprop, asgd, lamb, ftrl)
}


def _keras_adam(x, grads, lr, decay, betas, eps, amsgrad, maximize):
    return _adam(x, _signed(grads, maximize), lr, 0, decay, betas, eps, amsgrad, eps_hat=True)


def _adafactor_of_the_paper(x, grads, lr, eps, clip):
    return adafactor(x, grads, lr, (0, eps[1]), clip, added=eps[0])


#: What a framework documents in place of the above. Held to those, it would be wrong whatever it gave.
#: The examples of Keras's Adamax and TensorFlow's own Adam have no weight decay.
DEFINED_OTHERWISE = {
    ("adam", "tf"): _keras_adam,
    ("fused_adam", "tf"): _keras_adam,
    ("adamax", "tf"): lambda x, grads, lr, betas, eps: adamax(x, grads, lr, 0, betas, 0, to_divisor=eps),
    ("adamax", "pd"): lambda x, grads, lr, decay, betas, eps: adamax(x, grads, lr, decay, betas, 0, to_past=eps),
    ("nadam", "tf"): lambda x, grads, lr, decay, betas, eps: nadam(x, grads, lr, 0, betas, eps, 1, shrinking=decay),
    ("rmsprop", "pd"): lambda x, grads, lr, decay, rho, eps, momentum, centered: rmsprop(
        x, grads, lr, decay, rho, 0, momentum, centered, inside=eps
    ),
    ("adafactor", "tf"): _adafactor_of_the_paper,
    ("adafactor", "jx"): _adafactor_of_the_paper,
}
