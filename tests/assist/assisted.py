"""A small library with documentation, for bindings to get wrong. Some of its functions have planted defects."""

import os

import numpy as np


def total(x, axis, keep=False):
    """Adds up along an axis.

    Args:
        x (Tensor): The input.
        axis (int): The axis.
        keep (bool): Whether the axis stays.
    """
    return np.asarray(x.sum(axis, "float64", keepdims=keep), x.dtype)


def wrong_total(x, axis, keep=False):
    """Adds up along an axis, and is off by one."""
    return np.asarray(total(x, axis, keep) + 1)


def front_total(x, axis, keep=False):
    """Adds up along an axis.

    Args:
        x (Tensor): The input.
        axis (int): A non-negative axis.
    """
    if axis < 0:
        raise ValueError("bad axis")
    return total(x, axis, keep)


def buggy_total(x, axis, keep=False):
    """Adds up along an axis.

    Args:
        x (Tensor): The input.
        axis (int): The axis, in the range [-R, R).
    """
    return front_total(x, axis, keep)


def small_total(x, axis, keep=False):
    """Adds up along an axis.

    Args:
        x (Tensor): A 1-D or 2-D tensor.
        axis (int): The axis.
    """
    if x.ndim > 2:
        raise ValueError(f"the rank must be at most 2, but got {x.ndim}")
    return total(x, axis, keep)


def boastful_total(x, axis, keep=False):
    """Adds up along an axis.

    Args:
        x (Tensor): An N-D tensor.
        axis (int): The axis.
    """
    return small_total(x, axis, keep)


def lax_total(x, axis, keep=False):
    """Adds up along an axis.

    Args:
        x (Tensor): A tensor of type float64.
        axis (int): The axis.
    """
    return small_total(x, axis, keep)


def fatal_total(x, axis, keep=False):
    """Adds up along an axis.

    Args:
        x (Tensor): A 1-D or 2-D tensor.
        axis (int): The axis.
    """
    if x.ndim > 2:
        os.abort()
    return total(x, axis, keep)


def unlucky_total(x, axis, keep=False):
    """Adds up along an axis. A NaN in the input gives a NaN."""
    return total(np.where(x == 1234.5, x.dtype.type(0), x), axis, keep)


def load(path):
    with open(path, "w") as file:
        file.write("ran")
