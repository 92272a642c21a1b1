"""The shipped findings that take several calls: their right values, from plain NumPy, and that they still show."""

import json

import numpy as np
import pytest

from pytest_craft.catalog.loader import builtin_folder, load_catalog
from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.known import load_known
from pytest_craft.engine.programs.examiner import ProgramExaminer
from pytest_craft.engine.search import Batch, Search
from pytest_craft.program import codec, dtypes
from pytest_craft.program.tensor import cotangent
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import parse_pairs
from pytest_craft.sources.fuzz.flow.edge import leaf
from pytest_craft.sources.fuzz.flow.propagation import Propagator
from pytest_craft.sources.fuzz.flow.support import Support
from pytest_craft.sources.graph.call import Call

ENTRIES = [each for each in load_known([str(builtin_folder() / "known" / "flow.yaml")]) if each.program]
#: Each program as one formula, by its operators.
FORMULAS = {
    "transpose-narrow": lambda x: x.T[:, :1],
    "cast-cast": np.trunc,
}
STEP = 2.0**-10


def chain(entry):
    return "-".join(node["operator"] for node in entry.program["nodes"])


def label(entry):
    return f"{chain(entry)}-{entry.target}"


@pytest.mark.parametrize("entry", [each for each in ENTRIES if each.verdict == "defect"], ids=label)
def test_the_expected_value_is_right_and_the_observed_one_is_not(entry):
    formula, x = FORMULAS[chain(entry)], codec.decode_case(entry.program).tensors["x"].data.astype(float)
    right = formula(x).ravel()
    if entry.check == "gradient":
        steps = STEP * np.eye(x.size).reshape(-1, *x.shape)
        slopes = [(formula(x + step) - formula(x - step)) / (2 * STEP) for step in steps]
        right = [np.sum(each * cotangent(each.shape)) for each in slopes]
    assert json.loads(entry.expected) == pytest.approx(right)
    assert json.loads(entry.observed) != pytest.approx(right, abs=0.01)


@pytest.fixture(scope="module")
def examiner():
    with Pool() as pool:
        context = Context(Engine(pool, known=load_known(["builtin"])), load_catalog().operators)
        yield lambda pair: ProgramExaminer(Search(context, *parse_pairs([pair]), ItemResult("id", "", "", "")))


@pytest.mark.frameworks
@pytest.mark.parametrize("entry", [each for each in ENTRIES if "@" not in each.target], ids=label)
def test_it_shows_and_is_known(entry, examiner):
    """Those of a compiler are left out, for their cost."""
    on = examiner("pd:pt" if entry.target == "pt" else f"pt:{entry.target}")
    (checked,) = on.examine(Batch([codec.decode_case(entry.program)]))
    assert [(each.known, each.reason) for each in on.findings_of(checked)] == [(True, entry.reason)]


@pytest.mark.frameworks
def test_a_call_that_is_known_to_overrun_its_buffer_is_not_made(examiner):
    on = examiner("pt:pd").harness
    x = leaf("x", dtypes.make(np.ones((3, 3)), "float32"), grad=True)
    options = {"axis": 1, "start": 0, "length": 2}
    (cut,) = Propagator(on.operators).results(Call("narrow", {"x": x}, options, ""), 0)
    assert [Support(on)(Call("narrow", {"x": each}, options, "")) for each in (x, cut)] == [True, False]
