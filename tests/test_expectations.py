"""A known finding that says what to expect covers that, and nothing else that goes wrong in the same place."""

import pytest

from pytest_craft.cli import main
from pytest_craft.engine.known import Known, load_known
from pytest_craft.errors import MappingError
from pytest_craft.oracle.judge import Judge
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.report.summary import summary_lines
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import Target, parse_target

ENTRY = """\
format: 1
findings:
  # Ours.
  - operator: negate
    target: bad
    versions: ==1.2.*
    reason: Large values keep their sign.
    when: x > 100  # Roughly.
    example: {x: {dtype: float32, values: [1000]}}
"""


def stating(line):
    return ENTRY.replace("    example:", f"    {line}\n    example:")


@pytest.mark.parametrize(
    "line", ["behaves_as: x", "behaves_as: reference(x=-x)", "within: 2 * abs(expected)", "satisfies: got == x"]
)
def test_it_covers_the_stated_fault_and_not_a_worse_one(search, write, line):
    known = [write(stating(line))]
    assert search("wrong_value", known=known).outcome == "xfailed"
    result = search("far_worse", known=known)
    assert [each.values["bad"] for each in result.findings if not each.known] == [[77_777]]


def test_a_coarser_dtype_covers_its_own_rounding_and_no_more(search, write):
    entry = {"params": {"x": {"tensor": "float64", "range": [-1000, 1000]}}}
    text = stating("computes_in: float32").replace("    when: x > 100  # Roughly.\n", "")
    known = [write(text.replace("float32, values: [1000]", "float64, values: [0.1]"))]
    assert search("through_float32", entry, known=known).outcome == "xfailed"
    assert search("clipped_through_float32", entry, known=known).outcome == "failed"


def test_a_coarser_dtype_is_that_of_the_formula_which_a_convention_gives(search, write):
    convention = {"targets": "bad", "behaves_as": "-x", "fact": "It negates."}
    entry = {"params": {"x": {"tensor": "float64", "range": [-1000, 1000]}}, "conventions": [convention]}
    entry |= {"reference": "x", "good": "x + 0"}
    text = stating("computes_in: float32").replace("    when: x > 100  # Roughly.\n", "")
    known = [write(text.replace("float32, values: [1000]", "float64, values: [0.1]"))]
    assert search("through_float32", entry).outcome == "failed"
    assert search("through_float32", entry, known=known).outcome == "xfailed"
    assert search("clipped_through_float32", entry, known=known).outcome == "failed"


def test_a_defect_is_known_in_a_composed_binding_too(search, write):
    known = [write(stating("behaves_as: x"))]
    for fault, outcome in (("wrong_value", "xfailed"), ("far_worse", "failed")):
        entry = {"bad": {"call": f"fake.{fault}(x)", "composed": True}}
        assert search(entry=entry, known=known).outcome == outcome


def test_a_mask_covers_only_its_own_elements_of_a_reduction(search, write):
    entry = {
        "params": {"x": {"tensor": "float32", "shape": [2, 2], "range": [0, 5000]}},
        "reference": "x.sum(1)",
        "good": "np.asarray(x.sum(1))",
        "bad": "fake.wrong_total(x, 1)",
        "examples": [{"x": {"dtype": "float32", "values": [[1000, 1], [200, 1]]}}],
    }
    text = ENTRY.replace("x > 100", "x.max(1) > 500").replace("[1000]", "[[1000, 1], [1, 1]]")
    assert search(entry=entry, known=[write(text)], phases="examples").outcome == "xfailed"
    bounded = text.replace("    example:", "    satisfies: got < expected\n    example:")
    assert search(entry=entry, known=[write(bounded)], phases="examples").outcome == "failed"


@pytest.mark.parametrize(
    ("x", "gradient", "is_covered"),
    [
        ([2e-40, 1e-40, -1], [0, 1.5, 0], True),
        ([2e-40, 1e-40, -1], [1.5, 0, 1.5], False),
        ([2, 1, 1e-40], [0, 1.5, 0], False),
    ],
)
def test_flushed_inputs_cover_the_gradient_that_follows_and_no_other(x, gradient, is_covered, operators):
    op, x = operators["amax"], dtypes.make(x, "float32")
    case = Case.call(op.name, {"x": x, "axes": None, "keepdims": False}, ("x",))
    outcome = Outcome([dtypes.make(x.data.max(), "float32")], [dtypes.make(gradient, "float32")])
    (fault,) = Judge(op, case, op.reference).faults(Target("tf", "tf"), outcome)
    entry = Known(operator="amax", target="tf", reason="Planted.", symptoms=["flush"], example={})
    assert (entry.uncovered(op, case, fault) is None) == is_covered


def test_an_entry_that_states_nothing_keeps_its_meaning_and_is_named(search, write):
    result = search("far_worse", known=[write(ENTRY)])
    assert result.outcome == "xfailed"
    assert result.judged["value"]["reasons"]["a known finding covers any result"] > 0
    lines = "\n".join(summary_lines([result]))
    assert "cover any wrong value, until `pytest-craft tighten` bounds them: 1" in lines
    assert "file.yaml:4: negate" in lines


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_tighten_bounds_it_by_what_the_run_saw_and_keeps_the_text(search, write, write_report, tmp_path, newline):
    file = write(ENTRY.replace("\n", newline).encode())
    write_report(tmp_path / "out", search("wrong_value", known=[file]))
    assert main(["tighten", str(tmp_path / "out"), str(file)]) == 0
    once = file.read_bytes()
    assert main(["tighten", str(tmp_path / "out"), str(file)]) == 0
    assert file.read_bytes() == once
    kept = [line for line in once.decode().split(newline) if not line.strip().startswith(("within:", "satisfies:"))]
    assert "\n".join(kept) == ENTRY
    assert search("wrong_value", known=[file]).outcome == "xfailed"
    assert search("far_worse", known=[file]).outcome == "failed"


def test_accept_writes_no_more_than_was_seen(search, write_report, tmp_path):
    file = tmp_path / "known.yaml"
    write_report(tmp_path / "out", search("wrong_value"))
    assert main(["accept", str(tmp_path / "out"), str(file)]) == 0
    assert not any(each.is_unbounded for each in load_known([str(file)]))
    assert search("wrong_value", known=[file]).outcome == "xfailed"
    assert [search(other, known=[file]).outcome for other in ("far_worse", "two_faults")] == ["failed"] * 2


def test_the_entry_of_a_custom_operator_outlives_the_framework_version(search, write_report, tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text("from fake import wrong_value\n")
    monkeypatch.chdir(tmp_path)
    entry = {"imports": ["mine"], "bad": "mine.wrong_value(x)"}
    write_report(tmp_path / "out", search(entry=entry))
    assert main(["accept", "out", "known.yaml"]) == 0
    assert {each.versions for each in load_known(["known.yaml"])} == {""}
    assert search(entry=entry, known=["known.yaml"]).outcome == "xfailed"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("computes_in: float8", "computes_in: expected"),
        ("argument: x", 'needs "check: gradient"'),
        ("within: 1\n    verdict: crash", "only an entry for the wrong values"),
    ],
)
def test_a_behaviour_that_cannot_hold(write, line, cause):
    with pytest.raises(MappingError, match=cause):
        load_known([str(write(stating(line)))])


def test_a_misspelt_name_is_an_error_of_the_item(search, write):
    result = search("wrong_value", known=[write(stating("within: 2 * abs(expectd)"))])
    assert result.outcome == "error"
    assert 'Did you mean "expected"?' in result.message


@pytest.mark.parametrize(
    ("target", "holds"), [("tf", True), ("tf@graph", True), ("tf@xla", False), ("tf@graph+cpu1", False)]
)
def test_a_shipped_unstable_fault_holds_where_the_same_kernel_runs(target, holds):
    entry = Known(
        operator="abs", target="tf", reason="Planted.", symptoms=["nan"], example={}, unstable=True, shipped=True
    )
    assert entry.holds_unseen(parse_target(target), "1.0") == holds
