"""The documents of a MongoDB collection: from a `mongodump` file, which needs no driver, or from a server."""

from __future__ import annotations

import importlib
import re
import struct
from collections.abc import Iterator
from typing import Any

from pytest_craft.errors import UsageError

SCHEMES = ("mongodb://", "mongodb+srv://")
DATABASE, COLLECTION = "freefuzz-torch", "argVS"
_TIMEOUT_MS = 10_000
_MAX_DEPTH = 40
_NUMBERS = {0x01: "<d", 0x08: "<?", 0x10: "<i", 0x12: "<q"}
#: The sizes of the values that no argument can be: undefined, an object id, a date, a timestamp, a decimal.
_OPAQUE = {0x06: 0, 0x07: 12, 0x09: 8, 0x11: 8, 0x13: 16}


def _length(data: bytes, at: int, least: int) -> int:
    (size,) = struct.unpack_from("<i", data, at)
    if not least <= size <= len(data) - at:
        raise ValueError("a length runs past the end")
    return int(size)


def _element(data: bytes, kind: int, at: int, depth: int) -> tuple[Any, int]:
    if kind in _NUMBERS:
        return struct.unpack_from(_NUMBERS[kind], data, at)[0], at + struct.calcsize(_NUMBERS[kind])
    if kind in (0x03, 0x04):
        document, end = _document(data, at, depth + 1)
        return (document if kind == 0x03 else list(document.values())), end
    if kind == 0x02:
        end = at + 4 + _length(data, at, 1)
        return data[at + 4 : end - 1].decode(), end
    if kind == 0x0A:
        return None, at
    if kind == 0x05:
        return b"", at + 5 + _length(data, at, 0)
    if kind in _OPAQUE:
        return b"", at + _OPAQUE[kind]
    raise ValueError(f"it holds a value of type {kind:#04x}")


def _document(data: bytes, start: int, depth: int = 0) -> tuple[dict[str, Any], int]:
    if depth > _MAX_DEPTH:
        raise ValueError(f"values are nested more than {_MAX_DEPTH} deep")
    end, at, document = start + _length(data, start, 5), start + 4, {}
    while at < end - 1:
        stop = data.index(0, at + 1, end)
        kind, key = data[at], data[at + 1 : stop].decode()
        document[key], at = _element(data, kind, stop + 1, depth)
    if at != end - 1 or data[at]:
        raise ValueError("a document does not end where its length says")
    return document, end


def dumped_documents(data: bytes, name: str) -> Iterator[dict[str, Any]]:
    at = 0
    while at < len(data):
        try:
            document, at = _document(data, at)
        except (ValueError, struct.error) as error:
            raise UsageError(f"{name} is damaged or is not BSON, in the document at byte {at:,}: {error}") from None
        yield document


def shown_address(address: str) -> str:
    """Without the user, the password and the options, since it goes into messages and into the stored file."""
    return re.sub(r"//.*@", "//", address).partition("?")[0]


def served_documents(address: str, collection: str = COLLECTION) -> list[dict[str, Any]]:
    try:
        pymongo = importlib.import_module("pymongo")
    except ImportError:
        raise UsageError('reading a MongoDB server needs pymongo. From a clone, run: pip install ".[mongo]"') from None
    timeouts = {"serverSelectionTimeoutMS": _TIMEOUT_MS, "socketTimeoutMS": 6 * _TIMEOUT_MS}
    own = {key: value for key, value in timeouts.items() if key.lower() not in address.lower()}
    try:
        with pymongo.MongoClient(address, **own) as client:
            database = client.get_default_database(DATABASE)
            if not (documents := list(database[collection].find())):
                others = ", ".join(sorted(database.list_collection_names())[:10]) or "none"
                raise UsageError(f'"{database.name}" has no documents in "{collection}". Its collections: {others}')
            return documents
    except (pymongo.errors.PyMongoError, ValueError) as error:
        raise UsageError(f"cannot read {shown_address(address)}: {str(error).partition(' (configured')[0]}") from None
