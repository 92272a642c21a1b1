import json

import pytest

from pytest_craft.cli import main
from pytest_craft.engine.finding import Note
from pytest_craft.report.folder import read_report


@pytest.fixture
def merge(tmp_path, capsys):
    def run(*args):
        status = main(["report", *map(str, args), "-o", str(tmp_path / "all")])
        return status, "".join(capsys.readouterr())

    return run


def test_shards_merge_with_their_scripts_and_files(saved, item, finding, merge, tmp_path):
    first = saved("1", item("a", finding("a", known=True)), shard=(1, 3), cpu_seconds=2)
    second = saved("2", item("b", files={"fuzz/b.csv": "1\n"}), shard=(2, 3), cpu_seconds=3)
    assert merge(first, second / "report.json", saved("3", shard=(3, 3)))[0] == 0
    report = read_report(tmp_path / "all")
    assert (len(report.items), report.cpu_seconds, report.shard, report.gaps) == (2, 5, None, [])
    assert (report.findings[0].script, report.items[1].files) == (finding().script, {"fuzz/b.csv": "1\n"})


@pytest.mark.parametrize(
    ("fields", "gap"),
    [
        ({"shard": (3, 3)}, "shards are missing: 2/3"),
        ({"shard": (2, 2), "finished": False}, "did not finish"),
        ({"shard": (2, 2), "planned": ["craft::toy::lost[good-bad]"]}, "no result for 1 of"),
    ],
)
def test_a_gap_fails_the_merge_and_shows_in_every_output(saved, item, merge, tmp_path, fields, gap):
    status, text = merge(saved("1", item("a"), shard=(1, fields["shard"][1])), saved("2", item("b"), **fields))
    assert status == 1
    assert all(
        gap in each for each in (text, *((tmp_path / "all" / e).read_text() for e in ("summary.md", "report.html")))
    )
    assert read_report(tmp_path / "all").status == "incomplete"


@pytest.mark.parametrize(
    ("name", "version", "fields", "cause"),
    [
        ("b", "1.2.0", {"shard": (1, 2)}, "are both shard 1/2"),
        ("b", "1.2.0", {"shard": (2, 3)}, "the number of shards is 2 in"),
        ("b", "1.2.0", {"seed": 1}, "the seed is 0 in"),
        ("b", "1.2.0", {"selection": "other"}, "the selection of items"),
        ("b", "1.2.0", {"settings": {"examples": 5}}, "--craft-examples is 9 in"),
        ("b", "1.3.0", {}, "the version of bad is 1.2.0 in"),
        ("a", "1.2.0", {}, "items are in more than one report: craft::toy::a[good-bad]"),
    ],
)
def test_parts_of_different_runs_are_refused(saved, item, finding, merge, tmp_path, name, version, fields, cause):
    first = saved("1", item("a", finding("a")), shard=(1, 2), settings={"examples": 9})
    second = saved("2", item(name, version=version), **{"shard": (2, 2), "settings": {"examples": 9}} | fields)
    status, text = merge(first, second)
    assert (status, cause in text, (tmp_path / "all").exists()) == (2, True, False)
    assert merge(first, second, "--force")[0] == 1
    report = read_report(tmp_path / "all")
    assert any(cause in each for each in report.gaps)
    assert (len(report.findings), report.items[0].outcome) == (1, "failed")


def test_a_part_is_not_overwritten_by_the_merge(saved, item, merge):
    assert merge(saved("all", item("a")), saved("2", item("b")))[0] == 2


@pytest.fixture
def compare(capsys):
    def run(old, new):
        status = main(["compare", str(old), str(new), "--format=json"])
        return status, {e["id"]: (e["state"], e["remark"]) for e in json.loads(capsys.readouterr().out)["findings"]}

    return run


def test_new_fixed_and_unchanged(saved, item, finding, compare, capsys):
    old = saved("old", item("a", finding("a")), item("b", finding("b")), item("c"))
    new = saved("new", item("a", finding("a")), item("b"), item("c", finding("c")))
    states = {"a-bad-aaaaaa": ("unchanged", ""), "b-bad-aaaaaa": ("fixed", ""), "c-bad-aaaaaa": ("new", "")}
    assert compare(old, new) == (1, states)
    assert compare(new, new)[0] == 0
    main(["compare", str(old), str(new)])
    assert capsys.readouterr().out.splitlines()[:2] == [
        "new: 1",
        "  defect (high) in fake.c, fake 1.2.0  [c-bad-aaaaaa]",
    ]
    main(["compare", str(old), str(new), "--format=markdown"])
    assert capsys.readouterr().out.startswith("## pytest-craft: 1 new, 1 fixed, 0 not checked, 1 unchanged\n")


@pytest.mark.parametrize(
    ("later", "fields", "remark"),
    [
        ({"name": "other"}, {}, "its item did not run"),
        ({"outcome": "error"}, {}, "its item ended in an error"),
        ({"outcome": "skipped", "compared": 0}, {}, "its item compared nothing"),
        ({"notes": [Note("cut short", "bad", "")]}, {}, "the search was cut short"),
        ({"notes": [Note("unsupported", "bad", "", ["float32"])]}, {}, "bad now refuses float32"),
        ({}, {"seed": 1}, "the seed differs"),
        ({}, {"settings": {"atol": 10}}, "--craft-atol differs"),
        ({}, {"settings": {"phases": ["examples"]}}, "fewer phases ran"),
        ({"cases": 40}, {"settings": {"budget": 1}}, "fewer cases ran"),
    ],
)
def test_a_finding_that_was_not_looked_for_is_not_fixed(saved, item, finding, compare, later, fields, remark):
    status, states = compare(saved("old", item("negate", finding())), saved("new", item(**later), **fields))
    assert states == {finding().id: ("not checked", remark)}
    # The later run's only item ended in an error, or the run judged nothing.
    assert status == (later.get("outcome") in ("error", "skipped"))


def test_accepting_a_finding_neither_fixes_it_nor_makes_a_new_one(saved, item, finding, compare):
    old = saved("old", item("negate", finding(), finding(tail="double", dtype="float64", case=finding("x").case)))
    new = saved("new", item("negate", finding(tail="entry", known=True)))
    assert compare(old, new) == (
        0,
        {
            "negate-bad-entry": ("unchanged", "now known"),
            "negate-bad-double": ("not checked", "negate-bad-entry may be the same fault"),
        },
    )


def test_a_known_finding_is_fixed_when_its_example_passes(saved, item, finding, compare):
    old = saved("old", item("negate", finding(known=True, reason="Signs.")))
    replayed = saved("replayed", item(stale=["known.yaml:3: negate on bad: Signs."]), seed=5)
    assert compare(old, replayed)[1] == {finding().id: ("fixed", "")}
    assert compare(old, saved("off", item()))[1] == {finding().id: ("not checked", "its known entry was not replayed")}
