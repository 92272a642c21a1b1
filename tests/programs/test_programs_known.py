"""The shipped findings of whole programs: their right values, from plain NumPy, and that each still shows."""

import ast
import random
from dataclasses import replace

import numpy as np
import pytest
from whole_cases import OPERATORS, step, whole

from pytest_craft.catalog.loader import builtin_folder
from pytest_craft.engine.context import Engine
from pytest_craft.engine.harness import Harness
from pytest_craft.engine.known import load_known
from pytest_craft.engine.programs.checked import Checked
from pytest_craft.engine.suspect import Evidence, Suspect
from pytest_craft.engine.whole.traits import is_cause_of
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program import codec
from pytest_craft.program.tensor import complex_cotangent
from pytest_craft.runner.target import parse_pairs, parse_target

ENTRIES = load_known([str(builtin_folder() / "known" / "programs.yaml")])


def put(x, index, values):
    x[index] = values
    return x


def second_draw():
    generator = random.Random(0)
    generator.randint(1, 99)
    return generator.randint(1, 99)


#: What each wrong program should give, by its target and its operators.
FORMULAS = {
    "tf@graph relu argmin": lambda x0: np.argmin(np.maximum(x0, 0)),
    "pd@static reshape identity": lambda x0: put(x0, (0, 1), 7).ravel(),
    "pd@static transpose identity": lambda x0: put(x0.T, (1, 0), 7).T,
    "pd@static add": lambda x0: x0 + x0,
    "pd@static hamming_window": lambda: 0.75 - 0.25 * np.cos(np.pi * np.arange(2)),
    "ms@graph identity": lambda x0: put(x0, 1, 7),
    "ms@graph full_like": lambda x0: np.full_like(x0, 2**53 + 1),
    "tf@xla sqrt": lambda x0: complex_cotangent(x0.shape) * np.conj(0.5 / np.sqrt(x0)),
    "pt@compile slice clone identity": lambda x0: np.concatenate([x0[:1], x0[:-1]])[2, :1],
    "pt@compile slice identity clone identity": lambda x0: put(x0, np.s_[::2], 7),
    "pt@compile relu clone clone identity": lambda x0: np.maximum(x0, 0),
    "pt@compile add twice": lambda x0, x0_2: x0_2 + second_draw(),
    "pt@compile add": lambda x0: x0 + random.Random(0).uniform(1, 2),
    "pt@compile mul identity flip identity": lambda x0, x1, x2: put(x0, x1, 7 * x2)[::-1],
    "pt@compile flip add": lambda x0: x0 + x0[::-1],
    "pt@compile matmul add": lambda x0, x1, x2: x0 @ x1 + 2 * x2,
    "pt@compile arange cast": lambda: np.arange(0, -3, -1) % 256,
    "pt@compile identity flip add": lambda x0, x1: put(x0, x1, 7) + 2 * x0[::-1],
    "pt@compile ones mul identity": lambda x0: x0 * 1,
    "pt@compile clamp": lambda x0: np.clip(x0.astype(int), -9, 260),
    "pt@compile argmin": lambda x0: np.argmin(x0),
    "pt@compile add sum": lambda x0, x1: np.sum(x0 + x1),
}
#: Whether these show depends on the width of the CPU's vectors, or on the C++ compiler.
ON_SOME_CPUS = {"pt@compile argmin", "pt@compile add sum", "pt@compile slice clone identity"}
ON_SOME_CPUS |= {"pt@compile mul identity flip identity", "pt@compile flip add", "pt@compile identity flip add"}


def label(entry):
    words = [entry.target, *(node["operator"] for node in entry.program["nodes"])]
    return " ".join(words + ["twice"] * (len(entry.program["calling"].get("given", ())) > 1))


@pytest.mark.parametrize("entry", [each for each in ENTRIES if each.verdict == "defect"], ids=label)
def test_the_expected_value_is_right_and_the_observed_one_is_not(entry):
    arrays = {name: tensor.data for name, tensor in codec.decode_case(entry.program).tensors.items()}
    right = FORMULAS[label(entry)](**arrays)
    expected, observed = (
        np.array(ast.literal_eval(each.partition(" at ")[0])) for each in (entry.expected, entry.observed)
    )
    assert expected == pytest.approx(right, rel=1e-6)
    assert observed != pytest.approx(right, rel=1e-9 if entry.symptoms == ("inexact",) else 0.01)


@pytest.mark.frameworks
@pytest.mark.parametrize("target", sorted({each.target for each in ENTRIES}))
def test_each_shows_and_is_covered_by_its_entry_alone(pool, target):
    entries = [each for each in ENTRIES if each.target == target]
    harness = Harness(Engine(pool), OPERATORS, *parse_pairs([f"{target.partition('@')[0]}:{target}"]))
    examples = [codec.decode_case(each.program) for each in entries]
    for entry, checked in zip(entries, harness.checker.check(examples), strict=True):
        if not checked.faults and label(entry) in ON_SOME_CPUS:
            continue
        assert checked.faults, entry.place
        evidence = Evidence(checked, checked.faults[0])
        pairs = zip(entries, examples, strict=True)
        assert [each.place for each, example in pairs if is_cause_of(each, example, evidence, OPERATORS)] == [
            entry.place
        ]


def covers(name, *nodes, dtype="float32"):
    (entry,) = [each for each in ENTRIES if label(each) == name]
    case = whole(nodes, [nodes[-1].output], x0=np.ones((2, 2), dtype))
    fault = Fault("defect", parse_target(entry.target), symptom="wrong")
    evidence = Evidence(Checked(case), Suspect(fault, nodes[-1]))
    return is_cause_of(entry, codec.decode_case(entry.program), evidence, OPERATORS)


def test_an_entry_covers_its_like_and_no_more():
    floor, ranks = step("v0", "floor", x="x0"), step("v1", "argmax", x="v0", axis=0, keepdims=False)
    assert covers("tf@graph relu argmin", floor, ranks)
    assert not covers("tf@graph relu argmin", replace(floor, operator="tanh"), ranks)
    assert not covers("tf@graph relu argmin", floor, step("v1", "ceil", x="v0"))
    assert not covers("tf@graph relu argmin", ranks)
    assert (covers("pt@compile argmin", ranks, dtype="int8"), covers("pt@compile argmin", ranks)) == (True, False)
    product = step("v0", "matmul", a="x0", b="x0")
    for alpha in (1, 2):
        assert covers("pt@compile matmul add", product, step("v1", "add", x="v0", y="x0", alpha=alpha)) == (alpha == 2)
