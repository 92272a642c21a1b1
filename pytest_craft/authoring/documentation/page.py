"""Official API pages: Sphinx for PyTorch, Paddle and MindSpore, and tables of arguments for TensorFlow."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from bs4 import BeautifulSoup, Tag

from pytest_craft.authoring.documentation.constraints import plain
from pytest_craft.authoring.documentation.model import Doc, Parameter
from pytest_craft.authoring.documentation.signatures import combine, parse_signature
from pytest_craft.errors import UsageError

_HEADING = re.compile(r"(Parameters|Args|Arguments|Keyword Arguments|Inputs|Call arguments)\W*", re.IGNORECASE)
_ENTRY = re.compile("\\*{0,2}(\\w+)\\s*(?:\\((.*?)\\))?\\s*[\u2013:-]\\s*(.*)")


def _words(tag: Tag) -> str:
    return " ".join(tag.get_text().split())


def _sphinx_entries(soup: BeautifulSoup) -> Iterator[tuple[str, tuple[str, str]]]:
    for heading in soup.select("dt"):
        if not _HEADING.fullmatch(_words(heading)):
            continue
        body = heading.find_next_sibling("dd")
        if not body:
            continue
        for item in body.select(":scope > ul > li") or [body]:
            match = _ENTRY.fullmatch(_words(item))
            if match:
                yield match[1], (match[2] or "", match[3])


def _table_entries(soup: BeautifulSoup) -> Iterator[tuple[str, tuple[str, str]]]:
    for table in soup.select("table"):
        title = table.select_one("th")
        if not title or not _HEADING.fullmatch(_words(title)):
            continue
        for row in table.select("tr"):
            cells = row.select("td")
            if len(cells) == 2:
                yield _words(cells[0]).lstrip("*"), ("", _words(cells[1]))


def _signature(head: Tag, doc: Doc) -> list[Parameter]:
    """With the tensor that a page does not list: a layer's input, or a method's receiver."""
    parameters = [replace(parameter, constructor=doc.is_class) for parameter in parse_signature(_words(head))]
    if doc.is_class:
        return [*parameters, Parameter("input", type="Tensor")]
    if doc.is_method:
        return [Parameter("self", type="Tensor"), *parameters]
    return parameters


def _drop_other_functions(soup: BeautifulSoup, heads: list[Tag]) -> None:
    """A page may document a whole module, whose functions give the same names to other parameters."""
    own: set[int] = set()
    for head in heads:
        own.update(map(id, head.parents))
    for definition in soup.select("dl.function"):
        if id(definition) not in own:
            definition.extract()


def from_page(api: str, html: str, origin: str) -> Doc:
    soup = BeautifulSoup(html, "html.parser")
    leaf = re.escape(api.rpartition(".")[2])
    heads = [
        each
        for each in soup.select("dl.py > dt, dl.function > dt, dl.class > dt, pre.tfo-signature-link")
        if re.match(rf"[\w. ]*\b{leaf} ?\(", _words(each))
    ]
    if not heads:
        raise UsageError(f"{origin} holds no signature of {api}. Without --online, the installed docstring is read")
    _drop_other_functions(soup, heads)
    entries: dict[str, tuple[str, str]] = {}
    for name, entry in (*_sphinx_entries(soup), *_table_entries(soup)):
        entries.setdefault(name, entry)
    doc = Doc(api, (), origin=origin, is_class=_words(heads[0]).startswith("class"), identity=api)
    paragraph = heads[0].find_next("p")
    summary = plain(_words(paragraph)) if paragraph else ""
    return replace(doc, overloads=tuple(combine(_signature(head, doc), entries) for head in heads), summary=summary)
