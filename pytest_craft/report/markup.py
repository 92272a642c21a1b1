"""Text from a mapping, a framework or a user, as Markdown in which it stays text."""

from __future__ import annotations

import re
from collections.abc import Iterable

_MAX_SPAN = 200


def span(value: object, limit: int = _MAX_SPAN) -> str:
    """A code span that is safe in a table. In one, nothing is a link, a mention, an image or a tag."""
    text = " ".join("".join(map(_printable, str(value))).split())
    if not text:
        return ""
    shown = re.sub(r"\\*\|", r"\\|", text[:limit].replace("`", "'"))
    if len(text) > limit:
        shown += " ..."
    return f"`{shown}`"


def _printable(letter: str) -> str:
    if letter.isprintable():
        return letter
    return " "


def prose(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~]|(?<!\w)@)", r"\\\1", " ".join(text.split()))


def block(text: str, language: str = "text") -> str:
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest + 1)
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def link(label: str, url: str) -> str:
    """Empty unless the address is one of the web."""
    if re.fullmatch(r"https?://[^\s<>|]+", url):
        return f"[{label}](<{url}>)"
    return ""


def row(cells: Iterable[object]) -> str:
    return f"| {' | '.join(map(str, cells))} |"
