import json

import pytest

QUICK = {"phases": "examples", "shrink_time": 0.1}


def example(*values, dtype="float32"):
    return {"params": {"x": {"tensor": dtype}}, "examples": [{"x": {"dtype": dtype, "values": list(values)}}]}


@pytest.mark.parametrize("dtype", ["float32", "int32"])
def test_the_sweep_shows_where_the_fault_begins_and_ends(search, dtype):
    (finding,) = search("wrong_value", example(500, dtype=dtype), **QUICK).findings
    curve = json.loads(json.dumps(finding.curve, allow_nan=False))
    planted = [place for place, x in enumerate(curve["x"]) if 100 < x < 10_000]
    assert 0 < planted[0] <= curve["failing"] <= planted[-1] < len(curve["x"]) - 1
    assert curve["x"][curve["failing"]] == pytest.approx(finding.case["tensors"]["x"]["values"][0])
    assert curve["wrong"] == {"good": [], "bad": planted}
    assert curve["errors"]["bad"] == [2 * (place in planted) for place in range(len(curve["x"]))]
    assert not any(curve["errors"]["good"])


def test_the_sweep_keeps_to_the_constraints(search):
    entry = example(500) | {"params": {"x": {"tensor": "float32", "range": [50, 900]}}}
    (finding,) = search("wrong_value", entry, **QUICK).findings
    assert 50 <= finding.curve["x"][0] < 100 < finding.curve["x"][-1] <= 900


@pytest.mark.parametrize(("function", "value"), [("wrong_for_nan", "nan"), ("raises", 500), ("wrong_dtype", 1)])
def test_there_is_no_sweep_without_a_wrong_number_at_a_finite_input(search, function, value):
    (finding,) = search(function, example(value), **QUICK).findings
    assert finding.curve == {}
