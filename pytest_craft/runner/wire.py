"""Messages between pytest and a runner: a JSON header, then the raw bytes of its tensors.

Nothing is pickled, so the two ends may differ in their Python and NumPy versions.
"""

from __future__ import annotations

import itertools
import json
import socket
import struct
from typing import Any

import numpy as np

from pytest_craft.program import views
from pytest_craft.program.tensor import Array, Tensor, storage

_LENGTHS = struct.Struct("<QQ")
_TENSOR = "$tensor"
_LARGE = 1 << 18


def _parts(message: Any) -> list[bytes | memoryview]:
    """Large tensors are not copied: a model's weights would be held three times over."""
    chunks: list[bytes | memoryview] = []

    def describe(value: Any) -> Any:
        if not isinstance(value, Tensor):
            raise TypeError(f"cannot send {type(value).__name__} to or from a runner")
        data = value.data
        chunks.append(
            data.tobytes() if data.nbytes < _LARGE else np.ascontiguousarray(data).view(np.uint8).ravel().data
        )
        return {_TENSOR: (value.dtype, data.shape, value.view)}

    header = json.dumps(message, default=describe, separators=(",", ":"), check_circular=False).encode()
    return [_LENGTHS.pack(len(header), sum(map(len, chunks))), header, *chunks]


def encode(message: Any) -> bytes:
    return b"".join(_parts(message))


def decode(header: bytes | bytearray, body: bytes | bytearray) -> Any:
    offset = 0

    def restore(value: dict[str, Any]) -> Any:
        nonlocal offset
        if _TENSOR not in value:
            return value
        dtype, shape, view = value[_TENSOR]
        if isinstance(view, bool):  # As recordings of the first release have it.
            view = views.ANY * view
        # The copy aligns the data and gives it to one owner.
        data: Array = np.ndarray(shape, storage(dtype), body, offset).copy()
        offset += data.nbytes
        return Tensor(dtype, data, view)

    return json.loads(header, object_hook=restore)


def unpack(message: bytes) -> Any:
    """The inverse of `encode`."""
    body = _LENGTHS.size + _LENGTHS.unpack_from(message)[0]
    return decode(message[_LENGTHS.size : body], message[body:])


def send(channel: socket.socket, message: Any) -> None:
    for kind, parts in itertools.groupby(_parts(message), type):
        for part in [b"".join(parts)] if kind is bytes else parts:
            channel.sendall(part)


def receive(channel: socket.socket) -> Any:
    """The next message. Raises EOFError when the other end has gone."""
    header_size, body_size = _LENGTHS.unpack(_read(channel, _LENGTHS.size))
    return decode(_read(channel, header_size), _read(channel, body_size))


def _read(channel: socket.socket, size: int) -> bytearray:
    buffer = bytearray(size)
    rest = memoryview(buffer)
    while rest:
        count = channel.recv_into(rest)
        if not count:
            raise EOFError
        rest = rest[count:]
    return buffer
