"""Counterparts of an API in another framework, ranked by name, signature and documentation."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from pytest_craft.authoring.documentation.model import Doc
from pytest_craft.authoring.validation.translate import canonical

_WEIGHTS = {"name": 0.55, "signature": 0.2, "documentation": 0.25}
#: A function is not replaced by a layer or a method while there is a function.
_OTHER_FORM = 0.8
_SPELLINGS = (
    "mul=multiply sub=subtract div=divide neg=negative cat=concat concatenate=concat clamp=clip eq=equal ne=not_equal "
    "gt=greater ge=greater_equal lt=less le=less_equal var=variance average=avg pooling=pool inverse=inv power=pow "
    "normalization=norm amax=max amin=min remainder=mod flip=reverse unsqueeze=expand_dims gammaln=lgamma "
    "reduce= than= loss= by= value= lr= decay= glorot=xavier he=kaiming"
)
_PLAIN = dict(each.split("=") for each in _SPELLINGS.split())
#: What is not a tensor operator has its counterparts among its own kind. Each line has one kind's namespaces.
_KINDS = (
    "torch.optim tf.keras.optimizers paddle.optimizer mindspore.experimental.optim mindspore.mint.optim",
    "torch.optim.lr_scheduler tf.keras.optimizers.schedules paddle.optimizer.lr"
    " mindspore.experimental.optim.lr_scheduler",
    "torch.nn.init tf.keras.initializers paddle.nn.initializer mindspore.common.initializer jax.nn.initializers",
    "torch.utils.data tf.data paddle.io mindspore.dataset",
    "torch.amp tf.keras.mixed_precision paddle.amp mindspore.amp",
    "torch.distributions paddle.distribution mindspore.nn.probability.distribution",
    "torch.nn.utils paddle.nn.utils",
    "tf.keras.metrics paddle.metric mindspore.train.metrics",
)
#: Such an API is offered only what has a name at least this like its own.
NEAR_NAME = 0.45


@dataclass(frozen=True)
class Suggestion:
    api: str
    score: float
    #: The similarity of the name, the signature and the documentation, each from 0 to 1.
    parts: Mapping[str, float]
    #: Further names of the same function.
    aliases: tuple[str, ...]
    summary: str


def kindred_namespaces(doc: Doc, root: str) -> list[str] | None:
    """Where a framework has things of an API's kind, such as optimizers; None if it is of no such kind."""
    place = doc.api.rpartition(".")[0]
    if ".optim." in doc.home and place == "mindspore.nn":  # MindSpore also has its optimizers among its layers.
        place = "torch.optim"
    for kind in _KINDS:
        if place in kind.split():
            return [each for each in kind.split() if each.partition(".")[0] == root]
    return None


def _name_words(api: str) -> list[str]:
    leaf = re.sub(r"(?<=[a-z])(?=[A-Z][a-z]|LR$)", "_", api.rpartition(".")[2]).lower()
    leaf = re.sub(r"^arc(?=sin|cos|tan)", "a", re.sub(r"(?<=[a-z])(?=\dd)", "_", leaf))
    return "_".join(_PLAIN.get(word, word) for word in leaf.split("_")).replace("_", " ").split()


def _name_similarity(ours: Doc, theirs: Doc) -> float:
    first, second = _name_words(ours.api), _name_words(theirs.api)
    in_place = 0.8 if ours.api.endswith("_") != theirs.api.endswith("_") else 1
    if "".join(first) != "".join(second):
        letters = SequenceMatcher(None, "".join(first), "".join(second)).ratio()
        return in_place * 0.8 * max(_overlap(first, second), letters**2)
    if ours.api.lower().split(".")[-1] != theirs.api.lower().split(".")[-1]:
        return in_place * 0.95
    return in_place


def _overlap(first: Iterable[str], second: Iterable[str]) -> float:
    ours, theirs = Counter(first), Counter(second)
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total() or 1)


def _signature_words(doc: Doc) -> list[str]:
    """What is required counts twice."""
    words = []
    for parameter in doc.parameters:
        if parameter.kind in ("ignored", "dtype"):
            continue
        word = parameter.kind if parameter.is_tensor else canonical(parameter.name)
        words.append(word)
        if parameter.required:
            words.append(word)
    return words


def _terms(doc: Doc) -> Counter[str]:
    return Counter(word.rstrip("s") for word in re.findall(r"[a-z]{3,}|\d+", doc.summary.lower()))


def rank(source: Doc, candidates: Sequence[Doc]) -> list[Suggestion]:
    """The best first. Several names of one function make one suggestion."""
    terms = {doc.api: _terms(doc) for doc in (source, *candidates)}
    frequency = Counter(term for counts in terms.values() for term in counts)

    def vector(api: str) -> dict[str, float]:
        weights = {term: math.log(1 + len(terms) / frequency[term]) for term in terms[api]}
        length = math.hypot(*weights.values()) or 1
        return {term: weight / length for term, weight in weights.items()}

    ours = vector(source.api)
    by_function: dict[str, list[Suggestion]] = {}
    for doc in candidates:
        parts = {
            "name": _name_similarity(source, doc),
            "signature": _overlap(_signature_words(source), _signature_words(doc)),
            "documentation": sum(weight * ours.get(term, 0) for term, weight in vector(doc.api).items()),
        }
        score = sum(_WEIGHTS[key] * value for key, value in parts.items())
        if (doc.is_class, doc.is_method) != (source.is_class, source.is_method):
            score *= _OTHER_FORM
        by_function.setdefault(doc.identity or doc.api, []).append(Suggestion(doc.api, score, parts, (), doc.summary))
    found = []
    for names in by_function.values():
        best, *others = sorted(names, key=lambda each: (-each.score, len(each.api)))
        found.append(replace(best, aliases=tuple(other.api for other in others)))
    return sorted(found, key=lambda each: (-each.score, each.api))
