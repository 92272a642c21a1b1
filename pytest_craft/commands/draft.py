"""`pytest-craft draft`: a mapping for an API, from its documentation and from calling it."""

from __future__ import annotations

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from pytest_craft.authoring.documentation import safety
from pytest_craft.authoring.documentation.calls import bind, sites
from pytest_craft.authoring.documentation.library import Library
from pytest_craft.authoring.drafts import llm as drafting
from pytest_craft.authoring.drafts.draft import Draft, from_doc
from pytest_craft.authoring.drafts.probing import probe
from pytest_craft.authoring.drafts.text import mapping_text
from pytest_craft.authoring.importers import examples
from pytest_craft.authoring.importers.model import Recorded
from pytest_craft.authoring.importers.sources import read
from pytest_craft.authoring.llm.endpoint import LlmError
from pytest_craft.commands.docs import add_source_options, read_doc
from pytest_craft.commands.llm import add_llm_options, endpoint_for
from pytest_craft.commands.output import write_new
from pytest_craft.engine.options import load_options
from pytest_craft.errors import UsageError
from pytest_craft.program import codec
from pytest_craft.runner.pool import Pool

_MAX_EXAMPLES = 3


def configure(parser: argparse.ArgumentParser) -> None:
    add_source_options(parser)
    parser.add_argument("--no-probe", action="store_true", help="use the documentation alone, and never call the API")
    parser.add_argument("--examples", metavar="FILE", help="recorded calls, in any form that `import` reads or writes")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="a new file; default: standard output")
    add_llm_options(parser)


def _with_examples(draft: Draft, recorded: list[Recorded]) -> Draft:
    calls = [each for each in recorded if each.api == draft.doc.api]
    site = next(sites(draft.operator, draft.framework))
    fitting = examples.fitted(draft.operator, bind(site, draft.doc), calls)
    chosen = tuple(codec.encode_args(each) for each in fitting[:_MAX_EXAMPLES])
    remark = f"{len(calls)} recorded calls give {len(fitting)} distinct examples that meet the constraints."
    return replace(draft, examples=chosen).remarked(remark)


def run(args: argparse.Namespace) -> int:
    options, failure, endpoint = load_options(Path.cwd()), "", endpoint_for(args)
    if args.llm and args.no_probe:
        raise UsageError("what an LLM writes is kept only if calls with it work, so --llm cannot go with --no-probe")
    recorded = read(args.examples).examples if args.examples else None
    with Pool(options.runner_options()) as pool:
        library = Library(pool)
        doc, version = read_doc(args, library)
        # Whether it may be called is for the installed API to say, whatever a page says.
        if not args.no_probe and safety.refusal(library[doc.api]):
            trusted = safety.catalog_apis(options.load_catalog())
            if cause := safety.refusal(library[doc.api], trusted):
                raise UsageError(f"{cause}. --no-probe drafts it without calling it")
        draft = from_doc(doc)
        if not args.no_probe:
            draft, failure = probe(draft, pool, library.target(doc.api))
        if endpoint and not args.no_probe:
            try:
                draft, failure = drafting.fill(endpoint, draft, failure, pool, library.target(doc.api))
            except LlmError as error:
                print(f"pytest-craft: no answer from the LLM: {error}", file=sys.stderr)
            print(f"llm {endpoint.model}: {endpoint.usage}", file=sys.stderr)
    if failure:
        draft = draft.remarked(f"No probe worked, so the constraints need correcting. The first gave {failure}")
        print(f"pytest-craft: {draft.remarks[-1]}", file=sys.stderr)
    text = mapping_text(draft if recorded is None else _with_examples(draft, recorded), version)
    if args.output:
        write_new(args.output, text)
    else:
        print(text, end="")
    return 1 if failure else 0
