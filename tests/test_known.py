import pytest

from pytest_craft.cli import main
from pytest_craft.engine.known import load_known
from pytest_craft.errors import MappingError

ENTRY = """\
format: 1
findings:
  - operator: negate
    target: bad
    versions: ==1.2.*
    reason: Large values keep their sign.
    when: x > 100
    example: {x: {dtype: float32, values: [1000]}}
"""


def test_a_known_finding_is_an_xfail_with_its_own_example(search, write):
    result = search("wrong_value", known=[write(ENTRY.replace("1000", "567"))])
    (finding,) = result.findings
    assert (result.outcome, result.message) == ("xfailed", "known: Large values keep their sign.")
    assert (finding.known, finding.case["tensors"]["x"]["values"]) == (True, [567])


def test_it_does_not_hide_another_fault_even_in_the_same_tensor(search, write):
    result = search("two_faults", known=[write(ENTRY)])
    assert result.outcome == "failed"
    assert [(each.known, each.case["tensors"]["x"]["values"]) for each in result.findings] == [
        (False, [-3]),
        (True, [1000]),
    ]


def test_a_known_crash_does_not_take_the_rest_of_its_tensor_with_it(search, write):
    entry = ENTRY.replace("    when:", "    verdict: crash\n    when:")
    result = search("aborts_and_errs", known=[write(entry)], phases="edges", shrink_time=0.5)
    assert [(each.verdict, each.known) for each in result.findings] == [("defect", False), ("crash", True)]


@pytest.mark.parametrize(("old", "new"), [("1.2.*", "1.1.*"), ("target: bad", "target: good"), ("negate", "other")])
def test_it_covers_only_its_own_version_target_and_operator(search, write, old, new):
    assert search("wrong_value", known=[write(ENTRY.replace(old, new))]).outcome == "failed"


def test_once_fixed_it_is_reported_and_hides_nothing(search, write, monkeypatch):
    monkeypatch.setenv("FAKE_FIXED", "1")
    result = search("two_faults", known=[write(ENTRY.replace("x > 100", "x != 0"))])
    assert result.outcome == "failed"
    assert [line.rpartition("/")[2] for line in result.stale] == [
        "file.yaml:3: negate on bad: Large values keep their sign."
    ]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("    when: x > 100\n", "", "would hide every wrong value"),
        ("    reason: Large values keep their sign.\n", "", '"reason" is missing'),
        ("when:", "wehn:", ':7: unknown key "wehn". Did you mean "when"?'),
        ("==1.2.*", "1.2", ":5: versions: Invalid specifier"),
        ("format: 1", "format: 9", "Upgrade pytest-craft"),
    ],
)
def test_a_broken_file(write, old, new, cause):
    with pytest.raises(MappingError) as caught:
        load_known([str(write(ENTRY.replace(old, new)))])
    assert cause in str(caught.value)


@pytest.mark.parametrize("function", ["wrong_value", "wrong_for_nan", "wrong_dtype", "raises", "aborts"])
def test_accepting_a_report_makes_the_next_run_green(search, write, write_report, tmp_path, function):
    mine = write("# my notes\nformat: 1\nfindings: []\n")
    write_report(tmp_path, search(function, phases="random"))
    assert main(["accept", str(tmp_path), str(mine)]) == 0
    once = mine.read_text()
    assert main(["accept", str(tmp_path), str(mine)]) == 0
    assert mine.read_text() == once
    assert once.startswith("# my notes\n")
    assert search(function, known=[mine], phases="random").outcome == "xfailed"


@pytest.mark.parametrize("word", ["1e5", "08", "1_0", "None", "inf", "NULL", "no"])
def test_accept_writes_a_string_so_that_it_reads_back_as_one(search, write_report, tmp_path, word):
    example = {"x": {"dtype": "float32", "values": [1000]}}
    entry = {"params": {"x": {"tensor": "float32"}, "mode": [word]}, "examples": [example]}
    write_report(tmp_path, search("wrong_value", entry, phases="examples"))
    assert main(["accept", str(tmp_path), str(tmp_path / "known.yaml")]) == 0
    (known,) = load_known([str(tmp_path / "known.yaml")])
    assert known.example["mode"] == word
    assert search("wrong_value", entry, known=[tmp_path / "known.yaml"], phases="examples").outcome == "xfailed"
