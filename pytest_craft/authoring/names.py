"""API names: the only form in which text from a table or a command line reaches a runner."""

from __future__ import annotations

import keyword
import re
from collections.abc import Callable

from pytest_craft.errors import UsageError
from pytest_craft.frameworks import Framework, find_framework, frameworks

_PART = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,79}")
_MAX_PARTS = 8
#: Gives the known name whose lower case this is, if there is one.
Spelling = Callable[[str], str | None]


def framework_of(name: str) -> Framework | None:
    root = name.partition(".")[0].lower()
    return next((each for each in frameworks().values() if root == each.root), None) or find_framework(root)


def is_word(text: str) -> bool:
    return bool(_PART.fullmatch(text)) and not keyword.iskeyword(text)


def checked_name(text: str) -> str:
    """`text` as a public dotted name under a framework's root. Raises ValueError with a cause for the user."""
    parts, shown = text.strip().split("."), ascii(text[:80]) if not text.isprintable() else f'"{text[:80]}"'
    if re.search(r"[(\[+*/=]", text):
        raise ValueError(f"{shown} is an expression, not the name of an API")
    if any(part.startswith("_") for part in parts):
        raise ValueError(f"{shown} is a private name")
    if not 2 <= len(parts) <= _MAX_PARTS or not all(map(is_word, parts)):
        raise ValueError(f"{shown} is not a dotted name, such as torch.abs")
    framework = framework_of(parts[0])
    if framework is None:
        raise ValueError(f"{shown} does not begin with {', '.join(each.root for each in frameworks().values())}")
    return ".".join([framework.root, *parts[1:]])


def user_name(text: str) -> str:
    try:
        return checked_name(text)
    except ValueError as error:
        raise UsageError(str(error)) from None


def owner(name: str) -> Framework:
    """The framework of a name that has been checked."""
    framework = framework_of(name)
    assert framework is not None
    return framework


def restore_case(text: str, spelling: Spelling) -> str:
    """A checked name, with the case that a spreadsheet's UPPER, PROPER or LOWER took from it.

    A name whose root is intact is taken at its word, unless it is a layer in lower case: `ops.Abs` and `ops.abs` are
    both real.
    """
    name = checked_name(text)
    if text.strip().partition(".")[0].islower():
        is_layer = name.islower() and name.split(".")[-2] in ("nn", "layers")
        return (spelling(name) or name) if is_layer else name
    if text.isupper() or text.istitle():
        return spelling(name.lower()) or name.lower().replace(".tensor.", ".Tensor.")
    return name
