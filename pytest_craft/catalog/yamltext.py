"""The text of a YAML file that people keep. It is edited by position, so that every other byte stays as it was."""

from __future__ import annotations

import codecs
import re
from dataclasses import dataclass

import yaml

from pytest_craft.errors import MappingError

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
#: It gives each byte a character of its own, so it stands in for any legacy encoding and writes it back unchanged.
_LEGACY = "latin-1"
_COMMENT = re.compile(r"(^|[ \t])#[^\n'\"]*$|^[ \t]*#[^\n]*$", re.MULTILINE)
_NEWLINE = re.compile(r"\r\n|\r|\n")


@dataclass
class YamlText:
    text: str
    encoding: str = "utf-8"
    byte_order_mark: bytes = b""

    @classmethod
    def decode(cls, raw: bytes, name: str) -> YamlText:
        """Raises MappingError. A legacy encoding does no harm while its bytes stand only in comments."""
        mark = b""
        for candidate in _MARKS:
            if raw.startswith(candidate):
                mark = candidate
        encoding = _MARKS.get(mark, "utf-8")
        body = raw.removeprefix(mark)
        try:
            return cls(body.decode(encoding), encoding, mark)
        except UnicodeDecodeError as error:
            text = raw.decode(_LEGACY)
            if _COMMENT.sub("", text).isascii():
                return cls(text, _LEGACY)
            line = body.count(b"\n", 0, error.start) + 1
            raise MappingError("the file is not UTF-8. Save it as UTF-8", name, line) from None

    def encode(self) -> bytes:
        return self.byte_order_mark + self.text.encode(self.encoding)

    @property
    def is_legacy(self) -> bool:
        return self.encoding == _LEGACY

    @property
    def readable(self) -> str:
        """What the parser is given. Each character is at its position in `text`."""
        if self.is_legacy:
            return re.sub("[\x80-\xa0]", "?", self.text)
        return self.text.replace("\N{NO-BREAK SPACE}", " ")

    def root(self) -> yaml.MappingNode:
        """The top-level node of a file that loads, for the positions of keys and values. Raises YAMLError."""
        # Only the parser in Python counts characters, and it takes no tabs.
        node = yaml.compose(self.readable.replace("\t", " "), yaml.SafeLoader)
        assert isinstance(node, yaml.MappingNode)
        return node

    def splice(self, start: int, end: int, new: str) -> None:
        """Put `new` between two positions, with its lines ended as the file's first line is."""
        newline = _NEWLINE.search(self.text)
        if newline:
            new = new.replace("\n", newline[0])
        self.text = self.text[:start] + new + self.text[end:]

    def insert(self, position: int, new: str) -> None:
        self.splice(position, position, new)
