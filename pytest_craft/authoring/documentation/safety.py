"""Which APIs may be called on the word of an imported table or a similarity score.

A framework's namespaces also hold functions that load files, run code and change global state. An API is called only
if the catalogue already calls it, or if it lies in a namespace of operators and neither its name nor its parameters
speak against it.
"""

from __future__ import annotations

import re
from collections.abc import Collection

from pytest_craft.authoring.documentation.model import Doc
from pytest_craft.authoring.names import owner
from pytest_craft.catalog.loader import Catalog
from pytest_craft.frameworks import frameworks

_FIRST_WORDS = "set get enable disable use init import from register assert check create make parse is_compiled"
_WORDS = (
    "load save read write file dump print summary export checkpoint serialize deserialize dlpack offload library "
    "compile jit script py pyfunc function lambda custom vmap map apply hook wrapper module session server "
    "seed rng generator flags config context device cuda xpu ipu mtia share pin storage ptr stream "
    "backward assign parameter variable experimental environ env debug profiler "
    "buffer frombuffer wait sync cache pipeline flops sdp comment constexpr retain clear dependencies "
    "send recv isend irecv barrier process distribute parallel collective object allreduce"
)
_PHRASES = r"all_(gather|reduce|to_all)|allto_all|reduce_scatter|neighbor_exchange|into_tensor|^broadcast$|^reduce$"
_SUSPECT_NAME = re.compile(
    rf"^({'|'.join(_FIRST_WORDS.split())})(_|$)|(^|_)({'|'.join(_WORDS.split())})(_|$)|{_PHRASES}"
)
_SUSPECT_PARAMETER = re.compile(
    r"(^|_)(file|filename|filepath|path|dir|directory|folder|url|vocabulary)(_|$)"
    r"|^(group|module|model|net|network|optimizer|learning_rate)$"
)
_CREATION = re.compile(
    r"zeros|ones|empty|full|fill|eye|a?range|(lin|log)space|rand(n|int|perm)?|uniform|normal|\w+_window|tri[lu]_indices"
)


def namespaces(root: str) -> list[str]:
    """Those in which a framework's operators are looked for."""
    for framework in frameworks().values():
        if framework.root == root:
            return [*framework.mixed_namespaces, *framework.operator_namespaces]
    return []


def catalog_apis(catalog: Catalog) -> frozenset[str]:
    """The APIs that the mappings call, which are trusted as the mappings are."""
    return frozenset(api for op in catalog.operators.values() for name in op.bindings for api in op.apis(name))


def name_refusal(name: str, trusted: Collection[str] = ()) -> str:
    """Why an API must not be called, or even looked up, as far as its name tells; empty if nothing does."""
    namespace, _, leaf = name.rpartition(".")
    if name in trusted:
        return ""
    if namespace not in namespaces(name.partition(".")[0]):
        return f"{name} is not called: {namespace} is not a namespace of tensor operators"
    if _SUSPECT_NAME.search(re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", leaf).lower()):
        return f"{name} is not called: by its name it may touch files, run code or change global state"
    return ""


def refusal(doc: Doc, trusted: Collection[str] = ()) -> str:
    """Why an API must not be called; empty if it may be."""
    if doc.api in trusted or name_refusal(doc.api):
        return name_refusal(doc.api, trusted)
    namespace, _, leaf = doc.api.rpartition(".")
    if doc.home and doc.home.partition(".")[0] not in owner(doc.api).packages:
        return f"{doc.api} is not called: it belongs to {doc.home}, not to the framework"
    for each in doc.parameters:
        if _SUSPECT_PARAMETER.search(each.name) or (each.kind == "function" and each.required):
            return f'{doc.api} is not called: its parameter "{each.name}" may name a file, code or other processes'
    if doc.is_class and not namespace.endswith((".nn", ".layers", ".losses", "mindspore.ops")):
        return f"{doc.api} is not called: it is a class, and not a layer"
    takes_tensor = any(each.is_tensor and (each.text or each.type) for each in doc.parameters)
    if namespace in owner(doc.api).mixed_namespaces and not takes_tensor and not _CREATION.fullmatch(leaf):
        return f"{doc.api} is not called: it is not documented to take a tensor"
    return ""
