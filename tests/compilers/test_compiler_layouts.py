"""Which layouts a compiler is given, and how their functions are written."""

import itertools

import numpy as np
import pytest

from pytest_craft.engine.options import Options
from pytest_craft.program.layers import hoisted
from pytest_craft.runner.target import Pair, parse_target
from pytest_craft.sources import compiler_layouts
from pytest_craft.sources.compiler_layouts import Candidates
from pytest_craft.sources.plan import Plan

COMPILE = parse_target("pt@compile")


def candidates(op, effort="default"):
    return Candidates(Plan(op, Options(effort=effort)), Pair(COMPILE.eager, COMPILE), op.dtypes)


def first(op, count, effort="default"):
    return list(itertools.islice(candidates(op, effort).in_order(bool), count))


@pytest.mark.parametrize("name", ["add", "softmax", "avg_pool2d"])
def test_the_cases_of_a_quick_run_are_among_those_of_a_default_run(operators, name):
    digests = {}
    for effort, count in (("quick", 2), ("default", 6)):
        layouts = first(operators[name], count, effort)
        plan = Plan(operators[name], Options(effort=effort))
        refilled = plan.refilled_apart([each.first for each in layouts if not each.first.features])
        digests[effort] = {case.digest for case in itertools.chain(*(each.cases for each in layouts), *refilled)}
    assert digests["quick"] < digests["default"]


def test_a_few_layouts_reach_what_compilers_get_wrong(operators):
    cases = [layout.first for layout in first(operators["add"], 9)]
    assert {"view", "scalar", "mixed"} <= set().union(*(case.features for case in cases))
    assert {"float32", "float16", "bfloat16"} <= {case.tensors["x"].dtype for case in cases}
    assert any(case.wrt and case.size > 16 and case.tensors["x"].shape[-1] % 16 for case in cases)


def test_a_gradient_is_taken_under_an_option_only_where_that_changes_the_result(operators):
    cases = [layout.first for layout in first(operators["avg_pool2d"], COMPILE.max_shapes)]
    switched = [layout.first for layout in candidates(operators["avg_pool2d"]).of_class(compiler_layouts.OPTION)]
    (case,) = [each for each in switched if each.args["ceil_mode"]]
    assert case.digest in {each.digest for each in cases}
    assert (case.wrt, case.args["count_include_pad"], case.args["divisor"]) == (("x",), True, None)
    args = case.args
    assert any((np.array(args["x"].shape[-2:]) + 2 * np.array(args["padding"]) - args["kernel"]) % args["stride"])


def test_each_python_number_past_a_dtype_has_a_function_of_its_own(operators):
    far = candidates(operators["minimum.clamp"]).of_class(compiler_layouts.FAR_SCALAR)
    numbers = [each.first.tensors["y"].data for each in far if each.first.tensors["x"].dtype == "int8"]
    assert min(numbers) < -128 < 127 < max(numbers)


def test_layers_are_built_once_from_the_sizes_that_they_meet():
    source = "def call(x):\n    y = layer(Scale(len(x)), by=2)(x)\n    return layer(Scale(len(y)), by=1)(y)\n"
    built = []

    def scale(size):
        built.append(size)
        return size

    scope = {"Scale": scale, "layer": lambda size, by: lambda x: x[:size] * by}
    exec(hoisted(source), scope)
    scope["build_layers"]([1, 2, 3])
    assert scope["call"]([4, 5, 6]) == [4, 5, 6, 4, 5, 6]
    assert built == [3, 6]


@pytest.mark.parametrize("result", ["-x", "[layer(Scale(n))(x) for n in (1, 2)]", "net.layer(x)"])
def test_a_function_with_no_layer_to_take_out_stays_as_written(result):
    source = f"def call(x):\n    return {result}\n"
    assert hoisted(source) == source
