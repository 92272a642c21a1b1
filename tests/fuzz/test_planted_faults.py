"""Each planted fault, hidden in a model of 30 nodes, is found, blamed on its side and reduced."""

from pathlib import Path

import pytest

from pytest_craft.catalog.loader import load_catalog
from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.programs.examiner import ProgramExaminer
from pytest_craft.engine.search import Batch, Search
from pytest_craft.runner.client import RunnerOptions
from pytest_craft.runner.pool import Pool

with pytest.MonkeyPatch.context() as patch:  # That folder also registers the fake frameworks, so it cannot stay.
    patch.syspath_prepend(Path(__file__).parents[1] / "fakes")
    import planted

pytestmark = pytest.mark.frameworks


@pytest.fixture(scope="module")
def operators():
    return planted.planted_operators(load_catalog().operators)


@pytest.fixture(scope="module")
def pool():
    with Pool(RunnerOptions(paths=(planted.FOLDER,))) as runners:
        yield runners


@pytest.mark.parametrize("fault", planted.TRIGGERS)
def test_it_reduces_to_three_nodes_or_fewer(fault, operators, pool):
    pair, case = planted.planted_pair(), planted.model_with(fault, operators)
    examiner = ProgramExaminer(Search(Context(Engine(pool), operators), pair, ItemResult("id", fault, "pt", "planted")))
    (checked,) = examiner.examine(Batch([case]))
    assert len(case.program.nodes) == 30
    assert {name for name, _ in pool[pair.target].request(f"{planted.MODULE}:fired")} == {fault}
    (finding,) = examiner.findings_of(checked)
    pool[pair.target].request(f"{planted.MODULE}:fired")
    assert list(finding.blamed) == ["planted"]
    assert len(finding.case["nodes"]) <= 3
    assert planted.TRIGGERS[fault][-1][0] in [node["operator"] for node in finding.case["nodes"]]
