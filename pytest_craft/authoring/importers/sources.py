"""From a path or an address to the reader of its format."""

from __future__ import annotations

import codecs
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from pytest_craft.authoring.importers import mongo
from pytest_craft.authoring.importers.model import FORMAT, Imported
from pytest_craft.authoring.importers.paconvert import is_paconvert, read_paconvert
from pytest_craft.authoring.importers.recorded import read_craft_cases, read_freefuzz
from pytest_craft.authoring.importers.tables import read_table
from pytest_craft.authoring.names import Spelling
from pytest_craft.errors import UsageError

#: A hundred times the largest of the peers' files.
MAX_BYTES = 256 << 20
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CONTAINERS = {
    b"PK\x03\x04": "a workbook or a zip archive. Save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "an Excel workbook. Save the sheet as CSV",
    b"\x1f\x8b": "compressed. Unpack it first",
}
_KEY = re.compile(r'"([^"\\\n]*)"\s*:')


def decode(data: bytes, name: str) -> str:
    """API names are ASCII, so a wrong guess between GBK and Western code pages can harm only a note."""
    encodings = [encoding for mark, encoding in _MARKS.items() if data.startswith(mark)][:1]
    if not encodings and data[:200].count(0) * 4 > len(data[:200]):
        encodings = ["utf-16-le" if data[1:200:2].count(0) > data[:200:2].count(0) else "utf-16-be"]
    for encoding in encodings or ("utf-8", "gb18030", "latin-1"):
        try:
            return data.decode(encoding).lstrip("\ufeff").rstrip("\x1a")
        except UnicodeDecodeError:
            continue
    raise UsageError(f"{name} is not text in UTF-8, UTF-16 or GBK. A MongoDB dump must be named *.bson")


def _places(text: str, name: str) -> Callable[[str], str]:
    """Where each key of a JSON text first stands."""
    lines: dict[str, int] = {}
    for number, line in enumerate(text.splitlines(), 1):
        for key in _KEY.findall(line):
            lines.setdefault(key, number)
    return lambda key: f"{name}:{lines[key]}" if key in lines else name


def _stored(document: dict[str, Any], name: str) -> Imported:
    if document["format"] != FORMAT:
        raise UsageError(f"{name} has format {document['format']!r}, and this pytest-craft reads {FORMAT}. Upgrade it")
    try:
        return Imported.model_validate(document)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"][:4]))
        raise UsageError(f"{name}: {where}: {problem['msg'].removeprefix('Value error, ')}") from None


def _json(text: str, name: str) -> Imported:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise UsageError(f"{name}:{error.lineno}: not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise UsageError(f"{name} holds values that are nested too deeply, or a number that is too long") from None
    if isinstance(document, dict):
        if "format" in document:
            return _stored(document, name)
        if isinstance(document.get("test_cases"), dict):
            return read_craft_cases(document["test_cases"], _places(text, name))
        if is_paconvert(document):
            return read_paconvert(document, _places(text, name))
    raise UsageError(f"{name} is JSON, but neither Craft's cases, PaConvert's mapping nor the output of `import`")


def read(
    where: str, spelling: Spelling = lambda name: None, source: str = "", collection: str = mongo.COLLECTION
) -> Imported:
    """`spelling` and `source` are for tables, and `collection` for a server."""
    if where.startswith(mongo.SCHEMES):
        return read_freefuzz(mongo.served_documents(where, collection), mongo.shown_address(where))
    path = Path(where)
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"cannot read {where}: {error.strerror}") from None
    if not data or len(data) > MAX_BYTES:
        raise UsageError(f"{where} is over the limit of {MAX_BYTES >> 20} MiB" if data else f"{where} is empty")
    if path.suffix.lower() == ".bson":
        return read_freefuzz(mongo.dumped_documents(data, where), path.name)
    for magic, what in _CONTAINERS.items():
        if data.startswith(magic):
            raise UsageError(f"{where} is {what}")
    text = decode(data, where)
    if path.suffix.lower() == ".json" or text.lstrip().startswith("{"):
        return _json(text, path.name)
    return read_table(text, path.name, spelling, source)
