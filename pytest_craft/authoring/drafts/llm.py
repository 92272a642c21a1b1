"""An LLM's part in `suggest` and `draft`. It chooses names and fills in constraints, and running them decides."""

from __future__ import annotations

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
    if (target := next((each for each in shortlist if each.api == name), None)) is None:
        raise endpoint.problem("malformed reply", f'"{name}" is not one of the candidates')
    said = answer.get("renames")
    pairs = said.items() if isinstance(said, dict) else ()
    renames = {ours: theirs for ours, theirs in pairs if source.parameter(ours) and target.parameter(theirs)}
    return Candidate(source=source.api, target=target.api, renames=renames)


def _leaves(value: Any) -> Iterator[Any]:
    yield from (leaf for each in value for leaf in _leaves(each)) if isinstance(value, list) else [value]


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
    numbers = (leaf for key in ("shape", "int", "ints", "length") if key in keys for leaf in _leaves(keys[key]))
    if any(isinstance(each, int | float) and abs(each) > _LARGEST_SIZE for each in numbers):
        raise RefusedError(f"it holds a size above {_LARGEST_SIZE}")
    keys = keys if isinstance(keys, dict) else {"choice": param.choice}
    return Constraint({}).changed(LLM, **{key: value for key, value in keys.items() if key != "source"})


def _with(draft: Draft, changes: dict[str, Constraint]) -> Draft:
    arguments = {name: (local_name(name),) for name in changes} | dict(draft.arguments)
    params = dict(draft.params) | {part: each for name, each in changes.items() for part in arguments[name]}
    return replace(draft, params=params, arguments=arguments)


def fill(endpoint: Endpoint, draft: Draft, failure: str, pool: Pool, target: Target) -> tuple[Draft, str]:
    """A probed draft, and why no call of it works, after an LLM's constraints have been tried. Raises LlmError."""
    so_far = json.dumps({"params": {name: each.values for name, each in draft.params.items()}})
    question = f"{excerpt(draft.doc, _DRAFT_TEXT)}\n\nDraft of {draft.call}: {so_far}"
    answer = _ask(endpoint, _FILLING, question + (f"\nIt fails with: {failure}" if failure else ""), 300).get("params")
    if not isinstance(answer, dict):
        raise endpoint.problem("malformed reply", 'expected constraints under "params"')
    names = {local_name(e.name): e.name for e in draft.doc.parameters if e.kind not in ("ignored", "function")}
    changes, refused = {}, []
    for name, keys in answer.items():
        try:
            if name not in names:
                raise RefusedError("it is not a parameter that a mapping draws")
            changes[names[name]] = _checked(keys)
        except RefusedError as error:
            refused.append(f"{name[:40]} ({error})")
    # What probing found is kept. Constraints that depend on each other work only together.
    changes = {name: each for name, each in changes.items() if failure or local_name(name) not in draft.params}
    taken: list[str] = []
    for group in [changes, *({name: each} for name, each in changes.items())]:
        if group and not group.keys() <= set(taken) and works(_with(draft, group), pool, target):
            draft, failure, taken = _with(draft, group), "", [*taken, *group]
    if failure and changes:
        try:
            probed, cause = probe(_with(draft, changes), pool, target)
            draft, failure, taken = (draft, failure, []) if cause else (probed, "", list(changes))
        except (MappingError, LookupError):
            pass
    refused += [f"{name} (calls with it fail)" for name in changes if name not in taken]
    remarks = [f"The LLM {endpoint.model} wrote the constraints of {', '.join(taken)}, and calls with them work."]
    return draft.remarked(
        *remarks * bool(taken), *[f"Refused from the LLM: {', '.join(refused)}."] * bool(refused)
    ), failure
