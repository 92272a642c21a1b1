"""A TensorFlow kernel that writes to its input's buffer, which no API of TensorFlow can."""

import ctypes


def negate_and_clear(x):
    result, buffer = -x, x._numpy()
    ctypes.memset(buffer.ctypes.data, 0, buffer.nbytes)
    return result
