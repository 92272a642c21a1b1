"""A mapping for one API, made from what its documentation says."""

from __future__ import annotations

import keyword
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from pytest_craft.authoring.documentation.calls import render
from pytest_craft.authoring.documentation.model import Doc, Parameter
from pytest_craft.authoring.names import owner
from pytest_craft.catalog.checks import REFERENCE_NAMES
from pytest_craft.catalog.expr import BUILTINS
from pytest_craft.catalog.loader import build_operator
from pytest_craft.catalog.schema import HELPERS, Operator
from pytest_craft.errors import UsageError
from pytest_craft.program import dtypes
from pytest_craft.strategies.layout import MAX_DRAWN_RANK

DOCUMENTED, PROBED, WRITTEN = "documented", "probed", "written"
#: A key that an LLM wrote. A mapping has no such source, so its parameter counts as written, and a comment says so.
LLM = "llm"
_RESERVED = {*BUILTINS, *HELPERS, *REFERENCE_NAMES, "out", "call", "self"}
#: How far a drafted number may go where the documentation leaves an end open.
_SPAN = 2


@dataclass(frozen=True)
class Constraint:
    """The keys of one parameter, each with where it came from. `written` marks the drafter's own guess."""

    keys: Mapping[str, tuple[Any, str]]

    @property
    def values(self) -> dict[str, Any]:
        return {key: value for key, (value, _) in self.keys.items()}

    @property
    def source(self) -> str:
        origins = {origin for _, origin in self.keys.values()}
        return next((each for each in (PROBED, DOCUMENTED) if each in origins), WRITTEN)

    def changed(self, origin: str = PROBED, **changes: Any) -> Constraint:
        """A key that is set to None is dropped. A documented value that stays the same stays documented."""
        keys = dict(self.keys)
        for key, value in changes.items():
            keys[key] = (value, DOCUMENTED if self.keys.get(key) == (value, DOCUMENTED) else origin)
        return Constraint({key: each for key, each in keys.items() if each[0] is not None})


@dataclass(frozen=True)
class Draft:
    doc: Doc
    params: Mapping[str, Constraint]
    #: The API's parameter -> the names in `params` that make up its argument: several for a list of tensors.
    arguments: Mapping[str, tuple[str, ...]]
    #: What a reader should know: options that were left out, and documentation that probing contradicted.
    remarks: tuple[str, ...] = ()
    examples: tuple[Mapping[str, Any], ...] = field(default=())

    @property
    def name(self) -> str:
        return self.doc.api.rpartition(".")[2]

    @property
    def framework(self) -> str:
        return owner(self.doc.api).name

    @property
    def tensors(self) -> list[str]:
        return [name for name, each in self.params.items() if "tensor" in each.keys]

    @property
    def call(self) -> str:
        lists = {each.name for each in self.doc.parameters if each.kind == "tensors"}
        texts = {
            name: f"[{', '.join(parts)}]" if name in lists else parts[0]
            for name, parts in self.arguments.items()
            if parts[0] in self.params
        }
        for each in self.doc.parameters:
            # MindSpore insists on a tuple where it documents one.
            if each.name in texts and self.framework == "ms" and each.kind in ("shape", "axes", "permutation", "ints"):
                texts[each.name] = f"tuple({texts[each.name]})"
            elif each.name in texts and each.kind == "dtype":
                texts[each.name] = f"dtype_of({texts[each.name]})"
        return render(self.doc, self.doc.parameters, texts)

    @cached_property
    def operator(self) -> Operator:
        params = {name: each.values | {"source": each.source} for name, each in self.params.items()}
        return build_operator({"params": params, "grad": False, self.framework: self.call}, self.name, "draft")

    def with_params(self, params: Mapping[str, Constraint]) -> Draft:
        return replace(self, params=params)

    def remarked(self, *remarks: str) -> Draft:
        return replace(self, remarks=(*self.remarks, *remarks))


def _of(origin: str, **keys: Any) -> Constraint:
    return Constraint({}).changed(origin, **keys)


def local_name(name: str) -> str:
    return "x" if name == "self" else f"{name}_" if name in _RESERVED or keyword.iskeyword(name) else name


def _tensor(parameter: Parameter, lead: str, lead_doc: Parameter | None) -> Constraint:
    named = [each for each in parameter.dtypes if each in dtypes.CLASSES["any"]]
    bounds = [_rounded(bound, sign) for bound, sign in zip(parameter.range or (), (1, -1), strict=False)]
    bounds = bounds if bounds and holds_integers(bounds) else []
    named = [each for each in named if not bounds or each in dtypes.CLASSES["real"]]
    is_index = bool(lead) and parameter.name in ("index", "indices") and all("int" in each for each in named)
    made = _of(DOCUMENTED, tensor=named) if named else _of(WRITTEN, tensor=["int64" if is_index else "float32"])
    if is_index:
        made = made.changed(WRITTEN, index=f"min({lead}.shape or [1])")
    elif lead_doc and (not named or parameter.dtypes == lead_doc.dtypes):
        made = made.changed(DOCUMENTED if named else WRITTEN, tensor=named or ("real" if bounds else "any")).changed(
            WRITTEN, dtype=lead
        )
    if bounds and not is_index:
        made = made.changed(DOCUMENTED, range=bounds)
    if parameter.shape and (not lead_doc or lead_doc.shape):
        return made.changed(DOCUMENTED, shape=list(parameter.shape))
    if lead_doc and parameter.rank in (None, lead_doc.rank):
        return made.changed(WRITTEN, shape=lead)
    if parameter.rank:
        low, high = parameter.rank
        return made.changed(DOCUMENTED, rank=[low, high if high <= 6 else max(low, MAX_DRAWN_RANK)])
    return made


def holds_integers(bounds: Sequence[float]) -> bool:
    """Whether a range holds a number that every integer dtype has."""
    return any(bounds[0] <= each <= bounds[1] for each in range(128))


def _rounded(bound: float, inwards: int) -> float:
    """An open end, which is the next number to a round one, becomes a short number just inside."""
    return bound if not math.isfinite(bound) or round(bound, 9) == bound else round(bound + inwards * 0.01, 2)


def _number(parameter: Parameter) -> Constraint:
    default, is_int = parameter.value, parameter.kind == "int"
    centre = default if isinstance(default, int | float) and math.isfinite(default) else 1 if is_int else 0.5
    low, high = (centre, centre + _SPAN) if is_int else sorted((centre / 2, centre * 1.5 or 1.0))
    if parameter.range:
        start, stop = _rounded(parameter.range[0], 1), _rounded(parameter.range[1], -1)
        low = start if math.isfinite(start) else min(low, stop - _SPAN)
        high = stop if math.isfinite(stop) else max(high, low + _SPAN)
    bounds = [math.ceil(low), math.floor(min(high, low + 8))] if is_int else [float(f"{low:.3g}"), float(f"{high:.3g}")]
    return _of(DOCUMENTED if parameter.range else WRITTEN, **{parameter.kind: bounds})


def _option(parameter: Parameter, lead: str) -> Constraint | None:
    kind = parameter.kind
    if kind == "bool":
        return _of(DOCUMENTED, choice=[True, False] if parameter.value is True else [False, True])
    if kind == "choice":
        return _of(DOCUMENTED, choice=list(parameter.choices))
    if kind in ("axis", "axes", "permutation") and lead:
        return _of(DOCUMENTED, **{kind: lead})
    if kind in ("int", "float") and parameter.default != "None":
        return _number(parameter)
    if not parameter.required:
        return None
    if kind in ("shape", "ints"):
        return _of(WRITTEN, reshape=lead) if lead and kind == "shape" else _of(WRITTEN, ints=[1, 3], length=2)
    if kind == "dtype":
        return _of(WRITTEN, choice=["float32"])
    return _of(WRITTEN, int=[1, 3]) if kind in ("unknown", "axis") else None


def from_doc(doc: Doc) -> Draft:
    """Raises UsageError if a required parameter is not described well enough to draw."""
    params: dict[str, Constraint] = {}
    arguments: dict[str, tuple[str, ...]] = {}
    lead, lead_doc, left_out = "", None, []
    for each in (each for each in doc.parameters if each.is_tensor and each.required):
        name = local_name(each.name)
        arguments[each.name] = (f"{name}_0", f"{name}_1") if each.kind == "tensors" else (name,)
        for part in arguments[each.name]:
            params[part] = _tensor(each, lead, lead_doc)
            lead, lead_doc = lead or part, lead_doc or each
    for each in (each for each in doc.parameters if each.name not in arguments and each.kind != "ignored"):
        if constraint := _option(each, lead):
            arguments[each.name] = (local_name(each.name),)
            params[local_name(each.name)] = constraint
        elif each.required:
            raise UsageError(f'{doc.api} needs "{each.name}", and its documentation does not say what values it takes')
        else:
            left_out.append(each.name)
    if not params:
        raise UsageError(f"{doc.api} has no documented parameter that a mapping can draw")
    remarks = (f"Left at their defaults: {', '.join(left_out)}.",) if left_out else ()
    return Draft(doc, params, arguments, remarks)
