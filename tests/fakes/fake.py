"""`negate` in many wrong ways. Each goes wrong only where some element is above 100."""

import os
import time

import numpy as np

VERSION = "1.2.0"
RANDOM = np.random.RandomState(0)
CALLS = []
SEEN = set()


def _hit(x):
    return (x > 100) & (x < 10_000) & (not os.environ.get("FAKE_FIXED"))


def negate(x):
    return np.asarray(-x)


def wrong_value(x):
    return np.where(_hit(x), x, -x)


def two_faults(x):
    return np.where(x == -3, x, wrong_value(x))


def wrong_for_nan(x):
    return np.where(np.isnan(x), x.dtype.type(0), -x)


def a_little_off(x):
    return np.where(np.abs(x) < 1, -x * x.dtype.type(1 + 2.5e-6), -x)


def wrong_dtype(x):
    return np.asarray(-x, "float64")


def wrong_shape(x):
    return np.reshape(-x, -1) if x.ndim > 1 else negate(x)


def raises(x):
    if _hit(x).any():
        raise RuntimeError("planted <b>\nexception")
    return negate(x)


def refuses(x):
    raise TypeError("no kernel for this")


def only_float32(x):
    return negate(x) if x.dtype == "float32" else refuses(x)


def aborts(x):
    if _hit(x).any():
        os.abort()
    return negate(x)


def aborts_and_errs(x):
    """The wrong value shows only in a long tensor, beside the values that abort."""
    return np.where((x == 7.125) & (x.size > 500), x, aborts(x))


def hangs(x):
    if _hit(x).any():
        time.sleep(600)
    return negate(x)


def hoards(x):
    while _hit(x).any() and len(CALLS) < 40:
        CALLS.append(np.ones(4 << 20))
        time.sleep(0.02)
    return negate(x)


def _is_every_other_process():
    if not CALLS:
        with open("turns", "a") as turns:
            CALLS.append(turns.tell() % 2 == 0)
            turns.write(".")
    return CALLS[0]


def in_some_processes(x):
    return wrong_value(x) if _is_every_other_process() else negate(x)


def on_views_in_some_processes(x):
    return wrong_on_views(x) if _is_every_other_process() else negate(x)


def only_when_worn(x):
    """It takes several different calls, so neither one earlier call nor repeating the last brings it about."""
    SEEN.add(x.tobytes())
    return wrong_value(x) if len(SEEN) > 2 and x.size > 500 else negate(x)


def only_after_many(x):
    SEEN.add(x.tobytes())
    return np.asarray(x + 1 if len(SEEN) > 30 else -x)


def remembers_its_shape(x):
    """Once it has seen three axes, it gets every later matrix wrong."""
    CALLS.append(x.ndim)
    return np.asarray(x if x.ndim == 2 and 3 in CALLS else -x)


def wrong_total(x, axis):
    """Ignores values above 100."""
    return np.asarray(np.where(_hit(x), 0, x).sum(axis), x.dtype)


def unchecked_take(x, index):
    return x.take(index, mode="wrap")


def normal(size, scale):
    return (RANDOM.standard_normal(size) * scale).astype("float32")


def wrong_on_views(x):
    return np.asarray(-x if x.flags.c_contiguous or os.environ.get("FAKE_FIXED") else x)


def now_and_then(x):
    """As a race or a reused buffer would be."""
    CALLS.append(None)
    return np.asarray(x * 0 if len(CALLS) % 40 == 0 and not os.environ.get("FAKE_FIXED") else -x)


def far_worse(x):
    """Wrong where `wrong_value` is, and in the same way at 1000, but otherwise quite differently."""
    return np.where(_hit(x) & (x != 1000), x.dtype.type(77_777), wrong_value(x))


def clipped(x):
    """One cause, which is a small error just past the limit and a large one far from it, in every dtype."""
    return np.asarray(-np.where(np.abs(x) < 10_000, np.minimum(x, 64), x), x.dtype)


def through_float32(x):
    return np.where(np.abs(x) < 1e30, -x.astype("float32"), -x).astype(x.dtype)


def clipped_through_float32(x):
    return clipped(-through_float32(x))


def shouts(x, message):
    raise RuntimeError(f"\x1b[2J{message}")
