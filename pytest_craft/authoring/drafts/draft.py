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
_INT_LISTS = ("shape", "axes", "permutation", "ints")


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
        for origin in (PROBED, DOCUMENTED):
            if origin in origins:
                return origin
        return WRITTEN

    def changed(self, origin: str = PROBED, **changes: Any) -> Constraint:
        """A key that is set to None is dropped. A documented value that stays the same stays documented."""
        keys = dict(self.keys)
        for key, value in changes.items():
            if value is None:
                keys.pop(key, None)
            elif keys.get(key) == (value, DOCUMENTED):
                keys[key] = value, DOCUMENTED
            else:
                keys[key] = value, origin
        return Constraint(keys)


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
        texts: dict[str, str] = {}
        for parameter in self.doc.parameters:
            parts = self.arguments.get(parameter.name)
            if not parts or parts[0] not in self.params:
                continue
            text = texts.get(parameter.name, parts[0])
            if parameter.kind == "tensors":
                text = f"[{', '.join(parts)}]"
            elif parameter.kind == "dtype":
                text = f"dtype_of({text})"
            elif parameter.kind in _INT_LISTS and self.framework == "ms":
                text = f"tuple({text})"  # MindSpore insists on a tuple where it documents one.
            texts[parameter.name] = text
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
    if name == "self":
        return "x"
    if name in _RESERVED or keyword.iskeyword(name):
        return f"{name}_"
    return name


def _tensor(parameter: Parameter, lead: str, lead_doc: Parameter | None) -> Constraint:
    """`lead` names the draft's first tensor, and `lead_doc` describes it. Both are empty for that tensor itself."""
    named = [dtype for dtype in parameter.dtypes if dtype in dtypes.CLASSES["any"]]
    bounds = None
    if parameter.range and holds_integers(_closed(parameter.range)):
        bounds = _closed(parameter.range)
        named = [dtype for dtype in named if dtype in dtypes.CLASSES["real"]]
    origin = DOCUMENTED if named else WRITTEN
    if lead and parameter.name in ("index", "indices") and all("int" in dtype for dtype in named):
        made = _of(origin, tensor=named or ["int64"]).changed(WRITTEN, index=f"min({lead}.shape or [1])")
        return _shaped(made, parameter, lead, lead_doc)
    if lead_doc and (not named or parameter.dtypes == lead_doc.dtypes):
        widest = "real" if bounds else "any"
        made = _of(origin, tensor=named or widest).changed(WRITTEN, dtype=lead)
    else:
        made = _of(origin, tensor=named or ["float32"])
    return _shaped(made.changed(DOCUMENTED, range=bounds), parameter, lead, lead_doc)


def _shaped(constraint: Constraint, parameter: Parameter, lead: str, lead_doc: Parameter | None) -> Constraint:
    if parameter.shape and (not lead_doc or lead_doc.shape):
        return constraint.changed(DOCUMENTED, shape=list(parameter.shape))
    if lead_doc and parameter.rank in (None, lead_doc.rank):
        return constraint.changed(WRITTEN, shape=lead)
    if parameter.rank:
        low, high = parameter.rank
        if high > 6:
            high = max(low, MAX_DRAWN_RANK)
        return constraint.changed(DOCUMENTED, rank=[low, high])
    return constraint


def holds_integers(bounds: Sequence[float]) -> bool:
    """Whether a range holds a number that every integer dtype has."""
    return any(bounds[0] <= each <= bounds[1] for each in range(128))


def _closed(bounds: tuple[float, float]) -> list[float]:
    """An open end, which is the next number to a round one, becomes a short number just inside."""
    ends = []
    for bound, inwards in zip(bounds, (0.01, -0.01), strict=True):
        if math.isfinite(bound) and round(bound, 9) != bound:
            bound = round(bound + inwards, 2)
        ends.append(bound)
    return ends


def _around_default(parameter: Parameter) -> tuple[float, float]:
    centre = parameter.value
    if not isinstance(centre, int | float) or not math.isfinite(centre):
        centre = 1 if parameter.kind == "int" else 0.5
    if parameter.kind == "int":
        return centre, centre + _SPAN
    low, high = sorted((centre / 2, centre * 1.5 or 1.0))
    return low, high


def _number(parameter: Parameter) -> Constraint:
    low, high = _around_default(parameter)
    origin = WRITTEN
    if parameter.range:
        origin = DOCUMENTED
        start, stop = _closed(parameter.range)
        low = start if math.isfinite(start) else min(low, stop - _SPAN)
        high = stop if math.isfinite(stop) else max(high, low + _SPAN)
    if parameter.kind == "int":
        return _of(origin, int=[math.ceil(low), math.floor(min(high, low + 8))])
    return _of(origin, float=[float(f"{low:.3g}"), float(f"{high:.3g}")])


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
    if kind == "shape" and lead:
        return _of(WRITTEN, reshape=lead)
    if kind in ("shape", "ints"):
        return _of(WRITTEN, ints=[1, 3], length=2)
    if kind == "dtype":
        return _of(WRITTEN, choice=["float32"])
    if kind in ("unknown", "axis"):
        return _of(WRITTEN, int=[1, 3])
    return None


def from_doc(doc: Doc) -> Draft:
    """Raises UsageError if a required parameter is not described well enough to draw."""
    params: dict[str, Constraint] = {}
    arguments: dict[str, tuple[str, ...]] = {}
    lead, lead_doc, left_out = "", None, []
    for each in doc.parameters:
        if not (each.is_tensor and each.required):
            continue
        name = local_name(each.name)
        arguments[each.name] = (f"{name}_0", f"{name}_1") if each.kind == "tensors" else (name,)
        for part in arguments[each.name]:
            params[part] = _tensor(each, lead, lead_doc)
            lead, lead_doc = lead or part, lead_doc or each
    for each in doc.parameters:
        if each.name in arguments or each.kind == "ignored":
            continue
        constraint = _option(each, lead)
        if constraint:
            arguments[each.name] = (local_name(each.name),)
            params[local_name(each.name)] = constraint
        elif each.required:
            raise UsageError(f'{doc.api} needs "{each.name}", and its documentation does not say what values it takes')
        else:
            left_out.append(each.name)
    if not params:
        raise UsageError(f"{doc.api} has no documented parameter that a mapping can draw")
    draft = Draft(doc, params, arguments)
    if left_out:
        return draft.remarked(f"Left at their defaults: {', '.join(left_out)}.")
    return draft
