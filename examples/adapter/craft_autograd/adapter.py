"""Autograd in a runner. Bindings can use every public name here, and a finding's script copies those it needs."""

import importlib.metadata

import autograd
import autograd.numpy
import numpy as np

from pytest_craft.runner.adapters.common import cotangent, flatten


def setup(variant):
    return {"version": importlib.metadata.version("autograd"), "device": "cpu"}


def seed(number):
    np.random.seed(number)


def tensor(values, dtype):
    if dtype == "bfloat16":
        raise TypeError("Autograd has no bfloat16")
    return values


def strided(x):
    return np.stack([x, x], axis=-1)[..., 0]


def is_tensor(value):
    return isinstance(value, np.ndarray)


def check_placement(x):
    """There is one device, so nothing can fall back."""


def to_numpy(x):
    return x, x.dtype.name


def vjp(function, args, wrt):
    def weighted(*inputs):
        outputs = [each for each in flatten(function(*inputs)) if each.dtype.kind == "f"]
        return sum(autograd.numpy.sum(each * cotangent(each.shape).astype(each.dtype)) for each in outputs)

    return [np.asarray(autograd.grad(weighted, number)(*args), args[number].dtype) for number in wrt]
