"""The builder that campaigns and subgraphs share."""

import numpy as np
import pytest

from pytest_craft.engine.programs import evaluate
from pytest_craft.program import dtypes
from pytest_craft.sources.graph.builder import GraphBuilder, checked_results
from pytest_craft.sources.graph.call import InvalidCallError, Value, bind


def value(data, dtype="float32"):
    return Value(dtypes.make(data, dtype))


def test_a_case_computes_the_values_that_its_calls_returned(operators):
    builder = GraphBuilder()
    x = builder.add_input("x", value(np.arange(8).reshape(2, 4)))
    left, right = builder.call(operators["chunk"], {"x": x, "axis": 1, "chunks": 2})
    (product,) = builder.call(operators["mul"], {"x": left, "y": right}, scope="gate")
    case = builder.case(wrt=[x])

    halves, gate = case.program.nodes
    assert (halves.inputs, halves.options) == ({"x": "x"}, {"axis": 1, "chunks": 2})
    assert (gate.inputs, gate.output, gate.scope) == ({"x": "v0[0]", "y": "v0[1]"}, "v1", "gate")
    assert case.wrt == ("x",)
    assert product.tensor.data.tolist() == [[0, 3], [24, 35]]
    assert evaluate.run(case, operators)["v1"].data.tolist() == [[0, 3], [24, 35]]


@pytest.mark.parametrize(
    ("operator", "operands", "options", "broken"),
    [
        ("softmax", {"x": value([1, 2], "int32")}, {"axis": 0}, "dtype"),
        ("bmm", {"a": value(np.ones((2, 2))), "b": value(np.ones((2, 2)))}, {}, "rank"),
        ("add", {"x": value([1, 2]), "y": value([1, 2, 3])}, {}, "relation"),
        ("narrow", {"x": value([1, 2])}, {"axis": 0, "start": 1, "length": 2}, "relation"),
        ("cast", {"x": value([1e20])}, {"dtype": "int32"}, "values"),
        ("narrow", {"x": value([1, 2])}, {"axis": 0, "start": 0, "length": 0}, "size"),
        ("exp", {"x": value([1000])}, {}, "finite"),
    ],
)
def test_an_invalid_call_is_refused_and_adds_nothing(operators, operator, operands, options, broken):
    builder = GraphBuilder()
    for name, operand in operands.items():
        builder.add_input(name, operand)
    with pytest.raises(InvalidCallError, match=f"{operator}: {broken}"):
        builder.call(operators[operator], operands | options)
    assert builder.case().program.nodes == ()


def test_an_unsupported_call_leaves_no_gap_in_the_names(operators):
    builder = GraphBuilder(supports=lambda call: call.operator != "sin")
    x = builder.add_input("x", value([1, 2]))
    with pytest.raises(InvalidCallError, match="sin: support"):
        builder.call(operators["sin"], {"x": x})
    builder.call(operators["cos"], {"x": x})
    assert [(node.operator, node.output) for node in builder.case().program.nodes] == [("cos", "v0")]


def test_a_call_that_is_appended_for_each_of_its_results_is_one_node(operators):
    builder = GraphBuilder()
    x = builder.add_input("x", value([1, 2, 3, 4]))
    call = bind(operators["chunk"], {"x": x, "axis": 0, "chunks": 2})
    first, second = checked_results(operators["chunk"], call)
    builder.append(call, [second])
    builder.append(call, [first])
    assert len(builder.case().program.nodes) == 1
    assert (builder.names[first], builder.names[second]) == ("v0[0]", "v0[1]")
