"""From the words about one parameter to its kind, dtypes, rank, shape, range and choices."""

from __future__ import annotations

import math
import re
from dataclasses import replace

from pytest_craft.authoring.documentation.model import Parameter
from pytest_craft.program import codec, dtypes

_BY_NAME = {
    "ignored": "name|out|device|generator|layout|requires_grad|pin_memory|memory_format|inplace|seed|kwargs|_.*",
    "function": r"fn|func|function|callback|hook|body|\w+_(fn|func)",
    "dtype": "dtype|out_d?type|output_type|out_idx|index_type",
    "axis": r"(axis|dim)\d?|dimension|(start|stop|end)_(axis|dim)",
    "axes": "axes|dims",
    "permutation": "perm|input_perm",
}
#: Whichever of these comes first in a type, or in the opening words of a description, gives the kind.
_BY_WORDS = {
    "tensors": r"(list|tuple|sequence|iterable)s?( or \w+)?(\s*[\[(]| of )(at least \d )?\W*(\w+\.)?tensor|tensors\b",
    "ints": r"(list|tuple|sequence)s?( or \w+)?(\s*[\[(]| of )\W*int|list\b|tuple\b|shapelike",
    "sparse": r"(coo|csr|sparse|ragged)tensor",
    "tensor": r"\w*tensor|array|ndarray|matri(x|ces)",
    "function": "callable|function",
    "bool": "bool",
    "text": r"str\b|string",
    "int": r"int\b|integer|symint",
    "float": r"float\b|number|scalar|numeric|double",
}
_TENSOR_NAMES = re.compile(
    r"[a-dxyz]\d?|input\w*|other|tensor\d?|ary?|arr|self|weights?|bias|targets?|labels?|logits|features|mask|mat\d?"
    r"|y_true|y_pred|condition|index|indices|values"
)
_INTEGER_NAMES = re.compile(r"[kmn]|\w*(size|stride|strides|padding|dilation|groups|channels|features)|num\w*")
_OPENING = 70

_DTYPE = re.compile(r"\b(b?float\d+|u?int\d+|complex\d+|bool_?|half|double|cfloat|cdouble)\b")
_C_NAMES = {"cfloat": "complex64", "cdouble": "complex128", "float": "float32"}
_DTYPE_CLASSES = {r"floating.point|\bfloat tensor": "float", "boolean tensor|booltensor": "bool", "longtensor": "int64"}
_NUMBER = r"[-+]?(?:\d+\.?\d*(?:e-?\d+)?|inf(?:ty|inity)?)"
_QUOTED = re.compile(r"""(?<!\w)['"]([A-Za-z][\w-]{0,24})['"]""")
_SHAPE = re.compile(r"(?:\bshape\b[^.(\[]{0,30}|\btensor |^)[(\[]([^()\[\]]+)[)\]]", re.IGNORECASE)


def plain(markup: str) -> str:
    """reStructuredText, Markdown and TeX as the words that a reader sees."""
    text = re.sub(r":\w+(:\w+)?:`~?", "`", markup)
    text = re.sub(r"\\(?:text|mathrm|mathit)\{([^{}]*)\}", r"\1", text)
    text = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"\1 / \2", text)
    text = re.sub(r"\\l?dots", "...", text).replace("\\ast", "*").replace("\\geq", ">=").replace("\\leq", "<=")
    text = re.sub("[\u2018\u2019\u201c\u201d]", "'", re.sub(r"\\[()]", "", text))
    return " ".join(re.sub(r"[`\\]", "", text).split())


def derive(parameter: Parameter, first: bool = False) -> Parameter:
    """The parameter with its constraints filled in. `first` marks the first argument of a call."""
    text = parameter.text
    kind = _kind(parameter, first)
    if kind in ("tensor", "tensors"):
        shape = _shape(text)
        rank = _rank(text) or _rank_of(shape)
        # A type such as LongTensor names a dtype too.
        tensor_type = parameter.type if "Tensor" in parameter.type[1:] else ""
        named = _dtypes(f"{text} {tensor_type}")
        return replace(parameter, kind=kind, dtypes=named, rank=rank, shape=shape, range=_range(text, tensor=True))
    if kind in ("int", "float"):
        return replace(parameter, kind=kind, range=_range(text))
    if kind in ("text", "unknown"):
        choices = _choices(parameter)
        if choices:
            return replace(parameter, kind="choice", choices=choices)
    return replace(parameter, kind=kind, range=None)


def _first_kind(words: str) -> str:
    first_kind, first_position = "", math.inf
    for kind, pattern in _BY_WORDS.items():
        match = re.search(rf"\b({pattern})", words.lower())
        if match and match.start() < first_position:
            first_kind, first_position = kind, match.start()
    return first_kind


def _kind(parameter: Parameter, first: bool) -> str:
    """By the surest evidence that there is."""
    if parameter.passing == "var_keyword" or parameter.text.lower().startswith("deprecated"):
        return "ignored"
    return (
        _kind_by_name(parameter)
        or _kind_by_default(parameter)
        or _kind_by_type(parameter, first)
        or _kind_by_description(parameter, first)
    )


def _kind_by_name(parameter: Parameter) -> str:
    name = parameter.name.lower()
    if name == "seed" and parameter.required:
        return "int"
    for kind, pattern in _BY_NAME.items():
        if re.fullmatch(pattern, name):
            return kind
    return ""


def _kind_by_default(parameter: Parameter) -> str:
    default = parameter.value
    if isinstance(default, bool):
        return "bool"
    if isinstance(default, str):
        return "text"
    if isinstance(default, int) and _first_kind(parameter.type) != "float":
        return "int"
    if isinstance(default, int | float):
        return "float"
    return ""


def _kind_by_type(parameter: Parameter, first: bool) -> str:
    stated = _first_kind(parameter.type)
    if re.fullmatch(r"(new_?)?shape|sizes?", parameter.name.lower()) and (stated != "int" or "..." in parameter.type):
        return "shape"
    if stated == "ints" and first and "tensor" in parameter.text.lower() and "int" not in parameter.type:
        return "tensors"
    if stated == "tensor" and parameter.passing == "var_positional":
        return "tensors"
    return stated


def _kind_by_description(parameter: Parameter, first: bool) -> str:
    name, opening = parameter.name.lower(), parameter.text[:_OPENING]
    if re.search(r"\b(0-D|scalar)\b", opening, re.IGNORECASE) and not first:
        is_integer = re.search(r"\bint", parameter.text) and "float" not in parameter.text
        return "int" if is_integer else "float"
    described = _first_kind(opening)
    if described not in ("tensors", "sparse") and (_TENSOR_NAMES.fullmatch(name) or (first and parameter.required)):
        return "tensors" if name in ("tensors", "arrays", "tup", "arys") else "tensor"
    if described in ("", "float", "function") and _INTEGER_NAMES.fullmatch(name):
        return "int"
    if described in ("", "function"):
        return "unknown"
    return described


def _dtypes(text: str) -> tuple[str, ...]:
    """Sentences that exclude a dtype, or that speak of the result or of a conversion, are left out."""
    doubtful = r"\b(not|except|cannot|unsupported|if|when|output|result|cast|converted|Ascend|GPU)\b"
    clauses = re.split(r"(?<=\w)\s?[.;]\s", text)
    kept = " ".join(re.split(doubtful, each, maxsplit=1, flags=re.IGNORECASE)[0] for each in clauses).lower()
    words = _DTYPE.findall(kept)
    if re.search(r"\bfloat(,| or) double", kept):
        words.append("float")
    if words in (["half"], ["double"]):  # Ordinary words, unless they stand in a list of dtypes.
        words = []
    words = [_C_NAMES.get(word, word) for word in words]
    if not words:
        words = [name for pattern, name in _DTYPE_CLASSES.items() if re.search(pattern, kept)]
    named: set[str] = set()
    for word in words:
        if word in (*dtypes.NAMES, "float", "bool_", "half", "double"):
            named.update(dtypes.expand(word))
    return tuple(name for name in dtypes.NAMES if name in named)


def _rank(text: str) -> tuple[int, int] | None:
    least = r"(?:at least|rank\W*(?:>=|of at least)) ?(\d)\b(?!-?\w)|at least (\d)[- ]?d|(\d)-?d or (?:higher|more)"
    match = re.search(least, text, re.IGNORECASE)
    if match and re.search(r"rank|dim|\d-?d\b", text[match.start() : match.end() + 12], re.IGNORECASE):
        return int(next(filter(None, match.groups()))), codec.MAX_RANK
    opening = re.split(r"\b(?:if|when)\b", text, maxsplit=1, flags=re.IGNORECASE)[0]
    stated = re.findall(r"\b(\d)(?:-?D\b|-dimensional)|\brank (?:of |is )?(\d)\b", opening, re.IGNORECASE)
    ranks = [int(first or second) for first, second in stated]
    if not ranks:
        return None
    return min(ranks), max(ranks)


def _shape(text: str) -> tuple[str | int, ...]:
    match = _SHAPE.search(text)
    if not match or "," not in match[1]:
        return ()
    entries: list[str | int] = []
    for word in match[1].split(","):
        # A quotient, such as channels / groups, is taken at a divisor of 1.
        word = re.sub(r"[{}\s]|/.*", "", word)
        if word in ("*", "..."):
            entries.append("...")
        elif word.isdigit() and 0 < int(word) < 10:
            entries.append(int(word))
        elif re.fullmatch(r"[A-Za-z]\w*", word):
            entries.append(word.upper())
        elif word:
            return ()
    # In `(d1, ..., dn)` the dots abbreviate a list, and say nothing of the rank.
    abbreviated = "..." in entries[1:-1] or (entries[1:3] and str(entries[0])[-1:] in "01" and "..." in entries)
    if abbreviated or entries.count("...") > 1:
        return ()
    return tuple(entries)


def _rank_of(shape: tuple[str | int, ...]) -> tuple[int, int] | None:
    if not shape:
        return None
    if "..." in shape:
        return len(shape) - 1, codec.MAX_RANK
    return len(shape), len(shape)


def _number(text: str) -> float:
    return float(re.sub("inf.*", "inf", text))


def _range(text: str, tensor: bool = False) -> tuple[float, float] | None:
    """An open end is moved to the next number inside, so that both ends are included."""
    text = text.lower()
    low, high = _interval(text) or (_lower_bound(text, tensor), math.inf)
    if low > high or (low, high) == (-math.inf, math.inf):
        return None
    return low, high


def _interval(text: str) -> tuple[float, float] | None:
    interval = rf"(?:range|interval|\bin|within|between)\b[^.(\[]{{0,12}}([(\[])\s*({_NUMBER}),\s*({_NUMBER})\s*([)\]])"
    match = re.search(interval, text)
    if match:
        low, high = _number(match[2]), _number(match[3])
        if match[1] == "(" and math.isfinite(low):
            low = math.nextafter(low, high)
        if match[4] == ")" and math.isfinite(high):
            high = math.nextafter(high, low)
        return low, high
    match = re.search(rf"between ({_NUMBER}) and ({_NUMBER})", text)
    if match:
        return _number(match[1]), _number(match[2])
    return None


def _lower_bound(text: str, tensor: bool) -> float:
    if re.search(r"non-?negative", text):
        return 0
    if re.search(r"(must|should) be (a )?positive(?!.(semi|def))|^(a )?positive (int|float|number)", text):
        return math.nextafter(0, 1)
    unconditional = re.sub(r"\b(if|when)\b.*?(\. |$)", "", text)
    match = re.search(rf"(>=?|greater than(?: or equal to)?) ?({_NUMBER})", unconditional)
    if tensor or not match:
        return -math.inf
    if match[1].endswith(("=", "to")):
        return _number(match[2])
    return math.nextafter(_number(match[2]), math.inf)


def _choices(parameter: Parameter) -> tuple[str, ...]:
    """The default comes first. A lone quoted word is an example, not a list of choices."""
    default = [parameter.value] if isinstance(parameter.value, str) else []
    words = tuple(dict.fromkeys([*default, *_QUOTED.findall(f"{parameter.type} {parameter.text}")]))
    return words if len(words) > 1 else ()
