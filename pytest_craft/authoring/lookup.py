"""Finds operators by an API's name as people write it: shortened, in place, as a method or as a layer."""

from __future__ import annotations

import re
from dataclasses import dataclass

from pytest_craft.catalog.loader import Catalog, names_of
from pytest_craft.catalog.schema import Operator

#: What programs usually import these modules as.
_IMPORTED_AS = {"F": "nn.functional", "tensorflow": "tf", "ms": "mindspore", "jnp": "jax.numpy", "lax": "jax.lax"}
#: Methods whose function has another name.
_METHODS = {"view": "reshape", "expand": "broadcast_to", "repeat": "tile", "to": "cast", "astype": "cast"}
#: A layer stands for a function of its name only in these. `keras.layers.Average` is not `average`.
_LAYER_FAMILIES = "activation convolution indexing loss normalization pooling random resampling sequence shape"
_LAYER_WORDS = {"normalization": "norm", "pooling": "pool", "averagepool": "avgpool", "lazy": "", "sync": ""}


@dataclass(frozen=True)
class Found:
    operators: list[Operator]
    #: The name under which the mappings have them.
    name: str
    #: How that differs from what was asked for, if it does.
    remarks: tuple[str, ...] = ()


def look_up(catalog: Catalog, asked: str) -> Found:
    head, dot, rest = asked.partition(".")
    name = _IMPORTED_AS.get(head, head) + dot + rest
    place, _, leaf = name.rpartition(".")
    by_method = Found([], leaf)
    if place.rpartition(".")[2] == "Tensor":
        by_method = _function_of_method(catalog, place.removesuffix("Tensor"), leaf)
    for pattern in (asked, name, f"*.{name}"):
        operators = catalog.matching(pattern)
        if operators and (not by_method.operators or _is_main_api(operators, name)):
            return Found(operators, pattern)
    if re.fullmatch(r"\w*[a-z0-9]_", leaf):
        found = look_up(catalog, name.removesuffix("_"))
        remark = f"{asked} writes its result into its first tensor. These calls give a new one"
        return Found(found.operators, found.name, (remark, *found.remarks))
    if place.rpartition(".")[2] == "Tensor":
        return by_method
    if leaf[:1].isupper() and place.rpartition(".")[2] in ("", "nn", "layers"):
        return _function_of_layer(catalog, asked, leaf)
    return Found([], asked)


def _is_main_api(operators: list[Operator], name: str) -> bool:
    """A method that is only a step of some binding stands for its function, and not for that binding's operator."""
    for op in operators:
        for framework, binding in op.bindings.items():
            if not binding.composed and op.api(framework).endswith(name):
                return True
    return False


def _function_of_method(catalog: Catalog, root: str, method: str) -> Found:
    """Only of the framework's main namespace: `Tensor.unfold` is not `nn.functional.unfold`."""
    names = [f"{root or 'torch.'}{method}", f"{root}ops.{method}"]
    if method in _METHODS:
        names.insert(0, _METHODS[method])
    for name in names:
        operators = catalog.matching(name)
        if operators:
            return Found(operators, name, (f"{root}Tensor.{method} is the method for {name}",))
    return Found([], method)


def _function_of_layer(catalog: Catalog, asked: str, layer: str) -> Found:
    word = layer.lower()
    for long, short in _LAYER_WORDS.items():
        word = word.replace(long, short)
    by_word = {}
    for op in catalog.operators.values():
        if not op.form_of and op.family in _LAYER_FAMILIES.split():
            by_word[op.name.replace("_", "")] = op
    word = re.sub(r"^(circular|zero)pad", lambda found: "pad" + found[1].replace("zero", "constant"), word)
    transposed = re.sub(r"(\dd)transpose$", r"transpose\1", word)
    for each in (word, transposed, word.removesuffix("loss"), re.sub(r"\dd$", "", word)):
        if each in by_word:
            remark = f"{asked} is a layer, which may have defaults and weights of its own. This is its function"
            return Found([by_word[each]], by_word[each].name, (remark,))
    return Found([], asked)


def all_names(catalog: Catalog) -> list[str]:
    return [name for op in catalog.operators.values() for name in names_of(op)]
