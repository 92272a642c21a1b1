"""Planted faults: each gets its verdict, a small input, the blame, and a script that shows it."""

from types import SimpleNamespace

import numpy as np
import pytest

from pytest_craft.engine import clock
from pytest_craft.report.text import describe


def only(result):
    (finding,) = result.findings
    return finding


def test_agreement_passes_having_compared_something(search):
    result = search()
    assert (result.outcome, result.findings) == ("passed", [])
    assert result.cases == result.valid == result.compared > 100


def test_an_item_records_its_seconds_by_phase(search):
    assert search().seconds.keys() >= {"start", "known", "generate", "edges", "random"}
    assert search().seconds.keys().isdisjoint({"shrink", "confirm"})
    assert search("wrong_value", phases="random").seconds.keys() >= {"random", "shrink", "confirm"}


def test_time_counts_for_the_innermost_phase_alone(monkeypatch):
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=iter([0, 1, 3, 7, 15, 31]).__next__))
    watch = clock.Clock()
    with watch.phase("outer"), watch.phase("inner"):
        pass
    assert watch.read() == {"other": 1 + 16, "outer": 2 + 8, "inner": 4}


@pytest.mark.parametrize(
    ("function", "verdict", "check"),
    [("wrong_value", "defect", "value"), ("raises", "error", "value"), ("aborts", "crash", "value")],
)
def test_a_planted_fault(search, run_script, function, verdict, check):
    result = search(function)
    finding = next(each for each in result.findings if each.inputs == ["ordinary"])
    assert (result.outcome, finding.verdict, finding.check) == ("failed", verdict, check)
    assert (finding.blamed, finding.severity) == (["bad"], "high")
    (value,) = np.ravel(finding.case["tensors"]["x"]["values"])
    assert value in (200, 1000)
    assert "pytest_craft" not in finding.script
    assert run_script(finding).returncode != 0
    assert run_script(finding, FAKE_FIXED="1").returncode == 0


@pytest.mark.parametrize(("function", "check"), [("wrong_dtype", "dtype"), ("wrong_shape", "shape")])
def test_a_wrong_dtype_or_shape(search, run_script, function, check):
    finding = search(function).findings[0]
    assert (finding.verdict, finding.check, finding.blamed) == ("defect", check, ["bad"])
    assert f"the {check}".encode() in run_script(finding).stderr


WRITTEN = {"examples": [{"x": {"dtype": "float32", "values": [1, 1234]}}, {"x": {"dtype": "float32", "values": [2]}}]}


def test_a_hang_is_a_finding_and_the_run_goes_on(search):
    result = search("hangs", WRITTEN, phases="examples", timeout=0.5)
    assert (only(result).verdict, only(result).case["tensors"]["x"]["values"]) == ("timeout", [1000])
    assert result.compared == 1


def test_a_memory_blow_up_is_a_crash(search):
    finding = only(search("hoards", WRITTEN, phases="examples", memory="150M"))
    assert (finding.verdict, finding.symptom) == ("crash", "memory")


def test_the_source_can_be_the_one_to_blame(search):
    assert only(search("wrong_value", pair="bad:good")).blamed == ["bad"]


def test_sides_that_share_a_wrong_answer_are_both_blamed(search):
    assert [each.blamed for each in search("wrong_value", {"good": "fake.wrong_value(x)"}).findings] == [
        ["good"],
        ["bad"],
    ]


def test_without_a_reference_nobody_is_blamed(search, run_script):
    finding = only(search("wrong_value", {"reference": None, "elementwise": True}))
    assert (finding.verdict, finding.blamed, list(finding.values)) == ("disagree", [], ["good", "bad"])
    assert run_script(finding).stderr.strip() == b"wrong"
    assert run_script(finding, FAKE_FIXED="1").returncode == 0


def test_structure_is_shrunk_too(search):
    params = {"x": {"tensor": "float32", "rank": [1, 4], "range": [0, 9000]}, "axis": {"axis": "x"}}
    entry = {
        "params": params,
        "reference": "np.sum(x, axis)",
        "good": "x.sum(axis)",
        "bad": "fake.wrong_total(x, axis)",
    }
    case = search(entry=entry, phases="random").findings[0].case
    assert (len(case["tensors"]["x"]["values"]), case["nodes"][0]["options"]) == (1, {"axis": 0})


def test_a_fault_of_only_some_processes_is_flaky(search):
    assert only(search("in_some_processes")).verdict == "flaky"


def test_a_fault_that_no_fresh_runner_shows_is_listed_but_not_a_finding(search):
    result = search("only_when_worn")
    assert (result.outcome, [note.verdict for note in result.notes]) == ("passed", ["unconfirmed"])


def test_a_search_that_is_full_of_such_faults_does_not_pass(search):
    assert search("only_after_many", phases="random", shrink_time=0.01).outcome == "error"


def test_a_fault_that_needs_an_earlier_call_is_reported_with_that_call(search, run_script):
    examples = [{"x": {"dtype": "float32", "values": values}} for values in ([1], [[[1]]], [2], [[2]])]
    finding = only(search("remembers_its_shape", {"examples": examples}, phases="examples"))
    assert "only after an earlier call with x = float32 [[[1]]]" in describe(finding)
    assert run_script(finding).stderr.strip() == b"wrong"


def test_severity_sets_what_fails(search):
    assert search("wrong_for_nan").outcome == "failed"
    lenient = search("wrong_for_nan", fail_on="medium")
    assert (lenient.outcome, only(lenient).severity) == ("passed", "low")


def test_imprecision_is_listed_and_fails_only_on_request(search):
    assert [note.verdict for note in search("a_little_off").notes] == ["imprecise"]
    assert search("a_little_off", fail_on="imprecise").outcome == "failed"


@pytest.mark.parametrize(
    ("settings", "outcome"),
    [
        ({"atol": 1e-7}, "failed"),
        ({"atol": 1e-5}, "passed"),
        ({"tolerance": "sort"}, "passed"),
        ({"rtol": 1e-7}, "failed"),
        ({"rtol": 1e-4}, "passed"),
    ],
)
def test_a_fixed_tolerance_replaces_the_oracle(search, settings, outcome):
    assert search("a_little_off", phases="random", **settings).outcome == outcome


def test_a_fixed_tolerance_can_be_looser_than_the_oracle(search):
    assert search("wrong_value", atol=1e6).outcome == "passed"


def test_a_missing_kernel_is_listed(search):
    result = search("only_float32", {"params": {"x": {"tensor": ["float32", "float64"]}}})
    assert (result.outcome, [(n.verdict, n.dtypes) for n in result.notes]) == ("passed", [("unsupported", ["float64"])])


def test_an_item_that_compared_nothing_does_not_pass(search):
    assert search("refuses").outcome == "skipped"
    assert search("refuses", pair="bad:good").outcome == "skipped"
    rejected = search(entry={"good": "fake.negate(x, 1)"})
    assert (rejected.outcome, rejected.valid) == ("error", 0)


def test_what_the_source_rejects_counts_against_the_valid_rate(search):
    result = search("raises", pair="bad:good")
    assert result.outcome == "passed"
    assert 0 < result.valid < result.cases


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"bad": "fake.negaet(x)"}, 'the bad binding uses "fake.negaet", which does not exist. Did you mean "negate"?'),
        ({"reference": "np.negaet(x)"}, "the reference `np.negaet(x)` raised AttributeError"),
        ({"bad": "fake.VERSION"}, "returns str, not a tensor"),
        ({"examples": [{"x": {"dtype": "int8", "values": [1]}}]}, "example 1 breaks a constraint"),
    ],
)
def test_a_fault_of_the_mapping_is_an_error_and_never_a_finding(search, entry, cause):
    result = search(entry=entry)
    assert (result.outcome, result.findings) == ("error", [])
    assert cause in result.message


def test_a_result_for_an_index_past_the_end_is_garbage(search, run_script):
    params = {"x": {"tensor": "float32", "shape": ["N"]}, "index": {"tensor": "int64", "shape": ["K"], "index": "N"}}
    entry = {"params": params, "reference": "x[index]", "good": "x[index]", "bad": "fake.unchecked_take(x, index)"}
    finding = only(search(entry=entry))
    assert (finding.symptom, finding.severity, finding.blamed) == ("accepted", "medium", ["bad"])
    assert b"for invalid input" in run_script(finding).stderr


def test_a_wrong_distribution(search, run_script):
    entry = {"params": {"size": [3000]}, "reference": "np.zeros(size)", "distribution": "scipy.stats.norm(0, 1)"}
    finding = only(search(entry=entry | {"good": "fake.normal(size, 1)", "bad": "fake.normal(size, 2)"}))
    assert (finding.symptom, finding.blamed) == ("distribution", ["bad"])
    assert b"quantile" in run_script(finding).stderr


def test_how_a_failure_reads(search):
    assert describe(only(search("wrong_value", WRITTEN, phases="examples")), [("script", "here.py")]).splitlines() == [
        "defect (high) in fake.wrong_value, fake 1.2.0",
        "",
        "  x = float32 [1000]",
        "",
        "  reference   [-1000]",
        "  good        [-1000]",
        "  bad         [1000]    <- wrong at [0], off by 2e+03",
        "",
        "  script   here.py",
    ]
