"""An item says what it judged, gives one finding for one cause, and fails on a fault that comes and goes."""

import re

from pytest_craft.report.summary import summary_lines

BOTH = {"params": {"x": {"tensor": ["float32", "float64"], "range": [-1000, 1000]}}}


def high(result):
    return [each for each in result.findings if each.severity == "high"]


def test_a_fault_on_every_fortieth_call_is_flaky_and_its_script_shows_it(search, run_script):
    result = search("now_and_then")
    (finding,) = result.findings
    assert (result.outcome, finding.verdict, finding.blamed) == ("failed", "flaky", ["bad"])
    assert "first at call 40" in finding.detail
    assert run_script(finding).returncode != 0
    assert run_script(finding, FAKE_FIXED="1").returncode == 0


def test_one_cause_is_one_finding_whatever_the_dtype_and_the_size_of_the_error(search):
    (finding,) = high(search("clipped", BOTH))
    assert (finding.seen_in, finding.symptoms) == (["float32", "float64"], ["inexact", "wrong"])


def test_a_second_cause_in_one_dtype_is_a_second_finding(search):
    found = high(search("clipped_through_float32", BOTH))
    assert [(each.dtype, each.symptom) for each in found] == [("float32", "wrong"), ("float64", "inexact")]


def test_every_case_is_counted_as_judged_or_with_a_reason(search):
    params = {"x": {"tensor": "float32"}}
    entry = {"params": params, "bad": {"call": "fake.negate(x)", "when": "x.ndim < 2"}}
    result = search(entry=entry)
    counts = result.judged["value"]
    assert counts["judged"] == result.compared
    assert counts["reasons"] == {"a side does not support it": result.cases - result.compared}
    assert counts["unjudged"] == result.cases - result.compared > 0
    (line,) = [each for each in summary_lines([result]) if each.startswith("judged: ")]
    assert f"values in {result.compared} of {result.cases} cases" in line


def test_a_result_that_rounding_could_explain_whatever_it_is_counts_as_unjudged(search):
    example = {"x": {"dtype": "float32", "values": [5000]}}
    result = search(
        "wrong_value", {"reference": "1e9 - x - 1e9 + 1e13 - 1e13", "examples": [example]}, phases="examples"
    )
    assert (result.outcome, result.findings) == ("skipped", [])
    assert result.judged["value"]["reasons"] == {"rounding or overflow alone could give any result": 1}


def test_a_missing_gradient_fails_and_its_script_shows_it(search, run_script):
    example = {"x": {"dtype": "float32", "values": [2]}}
    result = search(entry={"grad": True, "examples": [example]}, phases="examples")
    assert [(each.check, each.symptom) for each in result.findings] == [("gradient", "missing")] * 2
    assert result.judged["gradient"]["judged"] == 1
    assert run_script(result.findings[0]).stderr.strip() == b"wrong"


def test_an_imprecise_line_shows_its_worst_input_and_the_error(search):
    example = {"x": {"dtype": "float32", "values": [2, 0.25, 3]}}
    result = search("a_little_off", {"examples": [example]}, phases="examples")
    (note,) = result.notes
    assert (result.outcome, note.verdict) == ("passed", "imprecise")
    assert re.fullmatch(r"the value is -0\.25000063 for -0\.25, off by 6\.3e-07, at x = float32 0\.25", note.detail)
