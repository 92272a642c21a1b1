"""An LLM's part in `suggest` and `draft`. It chooses names and fills in constraints, and running them decides."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pytest_craft.authoring import grammar
from pytest_craft.authoring.documentation.manual import excerpt
from pytest_craft.authoring.documentation.model import Doc
from pytest_craft.authoring.drafts.draft import LLM, Constraint, Draft, local_name
from pytest_craft.authoring.drafts.probing import probe, works
from pytest_craft.authoring.grammar import RefusedError
from pytest_craft.authoring.importers.model import Candidate
from pytest_craft.authoring.llm.endpoint import Endpoint
from pytest_craft.catalog.schema import Param
from pytest_craft.errors import MappingError
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Target

#: How many of the best-ranked counterparts the LLM chooses from.
SHORTLIST = 8
_SOURCE_TEXT, _CANDIDATE_TEXT, _DRAFT_TEXT = 500, 150, 1500
_LARGEST_SIZE = 64
_CHOOSING = """You port deep-learning code. Choose the candidate that computes the same as the source API.
Answer with one JSON object and nothing else:
{"api": "<a candidate's name, or none>", "renames": {"<source parameter>": "<candidate parameter>"}}"""
_FILLING = """You describe the valid arguments of a deep-learning API, for a test generator.
Answer with one JSON object and nothing else. Give only the parameters that the draft lacks or gets wrong:
{"params": {"<name>": <constraint>}}
A constraint is like {"tensor": "float32", "shape": ["N", "C"]}, {"tensor": "float32", "range": [0, 1]},
{"tensor": "int64", "shape": ["N"], "index": "x.shape[1]"}, {"int": [1, "x.shape[0]"]}, {"float": [0, 1]},
{"ints": [0, 2], "length": 4}, {"choice": ["mean", "sum"]} or {"axis": "x"}."""


def _ask(endpoint: Endpoint, instructions: str, question: str, tokens: int) -> dict[str, Any]:
    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": question}]
    return endpoint.parse(endpoint.ask(messages, tokens))


def choose(endpoint: Endpoint, source: Doc, shortlist: Sequence[Doc]) -> Candidate | None:
    """None if it holds that there is no counterpart. Raises LlmError, also for an API that was not on the list."""
    listed = "\n".join(excerpt(each, _CANDIDATE_TEXT) for each in shortlist)
    answer = _ask(endpoint, _CHOOSING, f"Source:\n{excerpt(source, _SOURCE_TEXT)}\n\nCandidates:\n{listed}", 150)
    name = str(answer.get("api", "")).partition("(")[0].strip()
    if name.lower() == "none":
        return None
    target = next((doc for doc in shortlist if doc.api == name), None)
    if target is None:
        raise endpoint.problem("malformed reply", f'"{name}" is not one of the candidates')
    renames = {}
    if isinstance(answer.get("renames"), dict):
        for ours, theirs in answer["renames"].items():
            if source.parameter(ours) and target.parameter(theirs):
                renames[ours] = theirs
    return Candidate(source=source.api, target=target.api, renames=renames)


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, list):
        for item in value:
            yield from _leaves(item)
    else:
        yield value


def _checked(keys: Any) -> Constraint:
    """Its expressions will run in this process, and its words and sizes will reach the API."""
    try:
        param = Param.model_validate(keys)
    except (ValueError, TypeError):
        raise RefusedError("it is not a constraint") from None
    for each in param.expressions:
        grammar.condition(each.text, each.names - {"np", "math"})
    for leaf in _leaves(param.choice or []):
        grammar.condition(repr(leaf), ())
    if not isinstance(keys, dict):
        keys = {"choice": param.choice}
    for key in ("shape", "int", "ints", "length"):
        for leaf in _leaves(keys.get(key)):
            if isinstance(leaf, int | float) and abs(leaf) > _LARGEST_SIZE:
                raise RefusedError(f"it holds a size above {_LARGEST_SIZE}")
    return Constraint({}).changed(LLM, **{key: value for key, value in keys.items() if key != "source"})


def _with(draft: Draft, changes: dict[str, Constraint]) -> Draft:
    arguments = {name: (local_name(name),) for name in changes} | dict(draft.arguments)
    params = dict(draft.params)
    for name, constraint in changes.items():
        params |= dict.fromkeys(arguments[name], constraint)
    return replace(draft, params=params, arguments=arguments)


def _proposed(endpoint: Endpoint, draft: Draft, failure: str) -> tuple[dict[str, Constraint], list[str]]:
    """The LLM's constraints by the API's names for its parameters, and a note on each that was refused."""
    so_far = json.dumps({"params": {name: constraint.values for name, constraint in draft.params.items()}})
    question = f"{excerpt(draft.doc, _DRAFT_TEXT)}\n\nDraft of {draft.call}: {so_far}"
    if failure:
        question += f"\nIt fails with: {failure}"
    answer = _ask(endpoint, _FILLING, question, 300).get("params")
    if not isinstance(answer, dict):
        raise endpoint.problem("malformed reply", 'expected constraints under "params"')
    names = {}
    for parameter in draft.doc.parameters:
        if parameter.kind not in ("ignored", "function"):
            names[local_name(parameter.name)] = parameter.name
    changes, refused = {}, []
    for name, keys in answer.items():
        try:
            if name not in names:
                raise RefusedError("it is not a parameter that a mapping draws")
            changes[names[name]] = _checked(keys)
        except RefusedError as error:
            refused.append(f"{name[:40]} ({error})")
    return changes, refused


def fill(endpoint: Endpoint, draft: Draft, failure: str, pool: Pool, target: Target) -> tuple[Draft, str]:
    """A probed draft, and why no call of it works, after an LLM's constraints have been tried. Raises LlmError."""
    changes, refused = _proposed(endpoint, draft, failure)
    if not failure:  # What probing found is kept.
        changes = {name: change for name, change in changes.items() if local_name(name) not in draft.params}
    # Constraints that depend on each other work only together, so all are tried before each one alone.
    groups = [changes, *({name: change} for name, change in changes.items())]
    taken: list[str] = []
    for group in groups:
        if set(taken).issuperset(group):
            continue
        changed = _with(draft, group)
        if works(changed, pool, target):
            draft, failure = changed, ""
            taken += group
    if failure and changes:
        with contextlib.suppress(MappingError, LookupError):
            probed, cause = probe(_with(draft, changes), pool, target)
            if not cause:
                draft, failure, taken = probed, "", list(changes)
    refused += [f"{name} (calls with it fail)" for name in changes if name not in taken]
    if taken:
        names = ", ".join(taken)
        draft = draft.remarked(f"The LLM {endpoint.model} wrote the constraints of {names}, and calls with them work.")
    if refused:
        draft = draft.remarked(f"Refused from the LLM: {', '.join(refused)}.")
    return draft, failure
