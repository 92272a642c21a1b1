"""`--craft-fuzz=programs` on the real PyTorch, eagerly and under a tracing compiler with planted faults."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from whole_cases import OPERATORS

from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.harness import Harness
from pytest_craft.engine.known import Known
from pytest_craft.engine.options import Options
from pytest_craft.engine.programs.execute import program_job
from pytest_craft.engine.search import Search
from pytest_craft.engine.whole.judge import first_fault, observed
from pytest_craft.engine.whole.reference import WholeReference
from pytest_craft.engine.whole.traits import traits
from pytest_craft.errors import UsageError
from pytest_craft.oracle.reference import quiet
from pytest_craft.program import codec
from pytest_craft.report.entries import entry_for
from pytest_craft.runner.target import parse_pairs
from pytest_craft.sources.fuzz.campaign import Campaign
from pytest_craft.sources.fuzz.programs.generator import KINDS, Generator
from pytest_craft.sources.fuzz.programs.method import Programs

pytestmark = pytest.mark.frameworks


def generator(pool, pair="pt:pt@compile", **settings):
    return Generator(Harness(Engine(pool), OPERATORS, *parse_pairs([pair])), **settings)


@pytest.mark.parametrize("kind", KINDS)
def test_eager_execution_agrees_with_the_reference_on_each_kind(pool, kind):
    """Or a compiler's fault there would go unblamed. Eager kernels wrap a number that the dtype cannot hold."""
    source, counts = generator(pool, kinds=[kind]), Counter()
    cases = [each.case for each in source.screened(source.candidates(40, np.random.default_rng(0)))]
    outcomes = pool[source.eager].run([program_job(case, OPERATORS, source.eager) for case in cases])
    with quiet:
        for case, outcome in zip(cases, outcomes, strict=True):
            reference = WholeReference(case, OPERATORS, source.side)
            if not reference.calls[0].wide:
                counts[first_fault(reference, source.eager, observed(case, outcome)) is None] += 1
    assert len(cases) >= 24
    assert counts[True] >= 8
    assert not counts[False]


def test_every_form_of_write_and_source_of_numbers_is_generated_and_runs(pool):
    source = generator(pool, kinds=["writes", "again"])
    source.shares = dict.fromkeys(source.shares, 1)
    cases = [each.case for each in source.screened(source.candidates(160, np.random.default_rng(0)))]
    forms = {node.write.form for case in cases for node in case.program.nodes if node.write}
    assert forms == {"assign", "copy", "out", "in_place", "augmented", "foreach"}
    done = set().union(*(traits(case, OPERATORS) for case in cases))
    assert done >= {"a view", "aliased inputs", "a later call", "a draw", "an attribute", "a size"}


def test_a_restored_method_proposes_what_the_first_would(pool):
    first, second = Programs("turns", generator(pool)), Programs("turns", generator(pool))
    first.propose(20, np.random.default_rng(0))
    second.restore(json.loads(json.dumps(first.state())))
    ours, theirs = ([case.digest for case in each.propose(20, np.random.default_rng(1))] for each in (first, second))
    assert ours == theirs


@pytest.mark.parametrize("pair", ["pt:tf", "pt:tf@graph", "tf@graph:tf@xla", "pt:reference"])
def test_a_pair_must_be_a_framework_and_its_compiler(pool, pair):
    with pytest.raises(UsageError, match="compares a compiler with its own framework"):
        generator(pool, pair)


@pytest.fixture(scope="module")
def choice(tmp_path_factory):
    return tmp_path_factory.mktemp("planted") / "choice"


@pytest.fixture
def campaign(pool, choice):
    def run(planted, kinds, rounds, known=()):
        choice.write_text(planted)
        target = {"framework": "pt", "compile": "planted_passes:convert", "env": {"PLANTED": str(choice)}}
        options = Options.model_validate({"targets": {"passes": target}, "root": str(Path(__file__).parent)})
        (pair,) = parse_pairs(["pt:passes"], options.named_targets)
        pool[pair.target].replace()
        search = Search(Context(Engine(pool, options, known), OPERATORS), pair, ItemResult("id", "", "pt", "passes"))
        source = Campaign(search, "programs", rounds=rounds)
        source.method.generator.shares = dict.fromkeys(kinds, 1)
        search.run(source)
        return search.result

    return run


def causes(result):
    return [traits(codec.decode_case(each.case), OPERATORS) for each in result.findings]


def test_a_right_compiler_passes(campaign):
    result = campaign("nothing", ["writes", "folds", "tiles"], 32)
    assert (result.outcome, result.findings) == ("passed", [])
    assert result.judged["value"]["judged"] >= 30


@pytest.mark.parametrize(
    ("planted", "kind", "cause"),
    [
        ("copies_become_views", "writes", {"clone", "a write"}),
        ("casts_are_joined", "folds", {"cast"}),
        ("gradient_is_cut", "block", {"mul"}),
    ],
)
def test_a_planted_pass_is_found_and_shrunk(campaign, planted, kind, cause):
    result = campaign(planted, [kind], 64)
    assert cause in causes(result)
    assert all(each.blamed == ["passes"] and len(each.case["nodes"]) <= 4 for each in result.findings)


def test_each_cause_is_one_finding_whose_script_fails_and_which_can_be_accepted(campaign, run_script, choice):
    result = campaign("views_become_copies", ["writes"], 96)
    stale_view = frozenset({"clone", "a view", "a write"})
    assert set(causes(result)) <= {stale_view, stale_view | {"through a view"}}
    assert len(set(causes(result))) == len(result.findings) > 0
    assert run_script(result.findings[0]).returncode == 1
    entries = [Known.model_validate(entry_for([each])) for each in result.findings]
    assert campaign("views_become_copies", ["writes"], 96, entries).outcome == "xfailed"
    assert campaign("copies_become_views", ["writes"], 32, entries).outcome == "failed"
    choice.write_text("nothing")
    assert run_script(result.findings[0]).returncode == 0
