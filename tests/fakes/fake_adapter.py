import os

import fake
import numpy as np

IMPORTED_BY = os.getpid()


def setup(variant):
    if variant == "chip" and not os.environ.get("FAKE_CHIP"):
        raise RuntimeError("fake sees no chip")
    if variant == "chip" and os.environ["FAKE_CHIP"] == "broken":
        raise RuntimeError("the driver is too old")
    if variant == "chip" and os.environ["FAKE_CHIP"] == "started by the import" and os.getpid() != IMPORTED_BY:
        raise RuntimeError("the chip cannot be used after a fork")
    return {"version": fake.VERSION, "gpus": 0, "device": variant or "cpu"}


def seed(number):
    fake.RANDOM.seed(number)


def tensor(values, dtype):
    return values


def strided(x):
    return x


def is_tensor(value):
    return isinstance(value, np.ndarray)


def check_placement(x):
    pass


def to_numpy(x):
    return x, x.dtype.name


def vjp(function, args, wrt):
    return [None] * len(wrt)
