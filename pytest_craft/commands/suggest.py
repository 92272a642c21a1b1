"""`pytest-craft suggest`: the likeliest counterparts of an API in another framework."""

from __future__ import annotations

import argparse
from collections.abc import Collection
from pathlib import Path

from pytest_craft.authoring.documentation import safety
from pytest_craft.authoring.documentation.library import Library
from pytest_craft.authoring.documentation.model import Doc
from pytest_craft.authoring.drafts import llm as drafting
from pytest_craft.authoring.importers.model import Candidate
from pytest_craft.authoring.llm.endpoint import Endpoint, LlmError
from pytest_craft.authoring.names import owner, user_name
from pytest_craft.authoring.suggest import NEAR_NAME, Suggestion, kindred_namespaces, rank
from pytest_craft.authoring.validation.validator import Validator
from pytest_craft.commands.llm import add_llm_options, endpoint_for
from pytest_craft.commands.validate import verdict_text
from pytest_craft.engine.options import load_options
from pytest_craft.errors import UsageError
from pytest_craft.frameworks import Framework
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import parse_target

_SUMMARY_LENGTH = 100
_MEMBERS = "pytest_craft.runner.introspect:members"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("api", help="as in torch.std")
    parser.add_argument("--to", required=True, metavar="FRAMEWORK", help="pt, tf, jx, pd or ms")
    parser.add_argument("--top", type=int, default=5, metavar="N", help="how many to show; default: 5")
    parser.add_argument("--validate", action="store_true", help="also run each against the API")
    add_llm_options(parser)


def _choice(endpoint: Endpoint, validator: Validator, source: Doc, shortlist: list[Doc]) -> str:
    """The LLM's choice never stands without what running it showed."""
    try:
        candidate = drafting.choose(endpoint, source, shortlist)
    except LlmError as error:
        return f"no answer from the LLM: {error}"
    if candidate is None:
        return "the LLM holds that none is a counterpart, which is unchecked advice"
    renames = ", ".join(f"{ours} as {theirs}" for ours, theirs in candidate.renames.items() if ours != theirs)
    verdict = validator.validate(candidate)
    lines = [f"the LLM chooses {candidate.target}" + (f", with {renames}" if renames else "")]
    lines += [f"{verdict.confidence}: {verdict_text(verdict)}", *filter(None, verdict.calls[1:])]
    return "\n      ".join(lines)


def _ranked(library: Library, source: Doc, spec: Framework, trusted: Collection[str]) -> list[Suggestion]:
    """Among all operators one is always the likeliest, which says nothing for an API that is no operator."""
    kindred = kindred_namespaces(source, spec.root)
    if kindred is None:
        names = library.members(spec.root)
    else:
        names = library.pool[library.target(spec.root)].request(_MEMBERS, spec.module, kindred)
    library.fetch(names)
    docs = [library[name] for name in names if not library.absence(name)]
    if kindred is None:
        docs = [doc for doc in docs if not safety.refusal(doc, trusted)]
        if not safety.name_refusal(source.api, trusted):
            return rank(source, docs)
    return [each for each in rank(source, docs) if each.parts["name"] >= NEAR_NAME]


def run(args: argparse.Namespace) -> int:
    api, target, options = user_name(args.api), parse_target(args.to), load_options(Path.cwd())
    if target.spec == owner(api):
        raise UsageError(f"{api} is already an API of {target.framework}. Name another framework after --to")
    if args.top < 1:
        raise UsageError("--top must be at least 1")
    endpoint, catalog = endpoint_for(args), options.load_catalog()
    trusted = safety.catalog_apis(catalog)
    with Pool(options.runner_options()) as pool:
        library = Library(pool)
        _ = [pool[library.target(each)] for each in (api, target.spec.root)]  # Both import at once.
        source = library[api]
        validator = Validator(catalog, library)
        for op in validator.operators.get(api, ()):
            if target.framework in op.bindings:
                print(f"the catalogue's {op.name}: {op.bindings[target.framework].call.text}\n")
        ranked = _ranked(library, source, target.spec, trusted)
        if not ranked:
            print(f"{api} is not a tensor operator, and nothing of its kind in {target.framework} has a name like it")
            return 0
        for each in ranked[: args.top]:
            parts = ", ".join(f"{key} {value:.2f}" for key, value in each.parts.items())
            print(f"{each.score:.2f}  {' = '.join([each.api, *each.aliases])}  ({parts})")
            print(f"      {each.summary[:_SUMMARY_LENGTH]}")
            if args.validate:
                verdict = validator.validate(Candidate(source=api, target=each.api))
                print(f"      {verdict.confidence}: {verdict_text(verdict)}", flush=True)
        if endpoint:
            shortlist = [library[each.api] for each in ranked[: max(args.top, drafting.SHORTLIST)]]
            print(f"\n{_choice(endpoint, validator, source, shortlist)}\nllm {endpoint.model}: {endpoint.usage}")
    return 0
