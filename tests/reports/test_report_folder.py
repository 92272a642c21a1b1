import csv
import json
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from pytest_craft.engine.finding import Note
from pytest_craft.errors import UsageError
from pytest_craft.report.folder import Folder, read_report
from pytest_craft.report.model import Report
from pytest_craft.report.summary import summary_lines
from pytest_craft.report.text import describe

HOSTILE = "</template></script><img src=x onerror=alert(1)> [a](http://a.example) ``` \\| | `@you`\n# h \x1b[2J"


def edit(folder, change):
    data = json.loads((folder / "report.json").read_text())
    change(data)
    (folder / "report.json").write_text(json.dumps(data))


def test_all_that_is_written_reads_back(saved, item, finding):
    result = item("negate", finding(), notes=[Note("imprecise", "bad", "é")], files={"fuzz/a.csv": "1,2\r\n"})
    result.repairs = [{"operator": "negate", "target": "bad", "by": "rule", "accepted": True, "item": result.id}]
    report = read_report(saved("out", result, seed=7, shard=(2, 3), planned=[result.id, "craft::toy::lost[good-bad]"]))
    assert report.items == [replace(result, versions={})]
    assert (report.seed, report.shard, report.versions["bad"]) == (7, (2, 3), "1.2.0")
    assert report.gaps == ["no result for 1 of 2 items: craft::toy::lost[good-bad]"]


def test_numbers_that_are_not_finite_keep_the_file_strict(saved, item):
    campaign = {"method": "flow", "attempted": 1, "valid": 1, "curves": {"gap": [[1, float("inf")]]}}
    text = (saved("out", item(campaigns=[campaign])) / "report.json").read_text()
    assert json.loads(text, parse_constant=pytest.fail)["campaigns"][0]["curves"] == {"gap": [[1, "inf"]]}


def test_keys_of_a_later_release_are_ignored(saved, item, finding):
    folder = saved("out", item("negate", finding(), notes=[Note("imprecise", "bad", "")]))
    before = read_report(folder)
    edit(folder, lambda d: [e.update(later=1) for e in (d, d["items"][0], d["items"][0]["notes"][0], d["findings"][0])])
    assert read_report(folder) == before


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data.update(format=2), "Upgrade pytest-craft"),
        (lambda data: data.pop("items"), "the key 'items' is missing"),
        (lambda data: data["items"][0].update(cases="many"), "cases: Input should be a valid integer"),
        (lambda data: data["items"].clear(), "is not among the items"),
        (lambda data: data["findings"][0].update(severity="dire"), '"dire" where one of high'),
        (lambda data: data["findings"][0].update(case={}), "the key 'nodes' is missing"),
        (lambda data: data["findings"][0].update(repro="../../mine.py"), "cannot be in its folder"),
        (lambda data: data["items"][0].update(files=["/mine"]), "cannot be in its folder"),
    ],
)
def test_a_broken_report_is_refused_with_its_cause(saved, item, finding, change, cause):
    folder = saved("out", item("negate", finding()))
    edit(folder, change)
    with pytest.raises(UsageError, match=cause):
        read_report(folder)


def test_a_link_does_not_pull_another_file_into_the_report(saved, item, finding, write):
    folder = saved("out", item("negate", finding()))
    (folder / finding().repro).unlink()
    (folder / finding().repro).symlink_to(write("private"))
    assert read_report(folder).findings[0].script == ""


def test_each_new_finding_is_in_report_json_before_the_run_ends(saved, item, finding):
    results = [item("a"), item("b", finding("b")), item("c"), item("d", finding("d"))]
    path = saved("out", item("earlier"))
    folder = Folder(path, Report(planned=[each.id for each in results], finished=False))
    folder.begin()
    assert [each.name for each in path.iterdir()] == ["report.json"]
    seen = []
    for result in results:
        folder.report.add(result)
        folder.checkpoint(result)
        seen.append("".join(each.operator for each in read_report(path).findings))
    assert seen == ["", "b", "b", "bd"]
    assert read_report(path).gaps == ["the run did not finish"]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1", "a;=1", 'a;"=1', "\uff1d1"])
def test_no_cell_of_the_csv_is_a_formula(saved, item, text):
    path = saved("out", item(outcome="error", message=text)) / "statistics.csv"
    lines = path.read_text("utf-8-sig").splitlines()
    (row,) = csv.DictReader(lines)
    assert row["message"].replace("'", "") == text.strip()
    cells = [*row.values(), *lines[1].split(";")]
    assert not [cell for cell in cells if cell.lstrip(' "\t\r').startswith(tuple("=+-@\uff1d"))]


def test_the_csv_has_a_row_for_each_operator_and_pair(saved, item, finding):
    both = [finding(severity="low"), finding(tail="b", known=True, severity="medium")]
    results = [
        item("negate", *both, notes=[Note("unsupported", "bad", "", cases=3)]),
        item(source="bad", target="good"),
    ]
    second, first = csv.DictReader((saved("out", *results) / "statistics.csv").read_text("utf-8-sig").splitlines())
    assert (second["source"], second["outcome"], second["compared"]) == ("bad", "passed", "100")
    wanted = {"new_findings": "1", "known_findings": "1", "severity": "medium", "unsupported_cases": "3"}
    assert wanted.items() <= first.items()


def test_text_stays_text_in_the_markdown(saved, item, finding):
    found = finding(detail=HOSTILE, apis={"bad": HOSTILE})
    results = [item("negate", found, stale=[HOSTILE]), item("other", outcome="error", message=HOSTILE)]
    text = (saved("out", *results, problems=[HOSTILE]) / "summary.md").read_text()
    tokens = MarkdownIt("commonmark").enable("table").parse(text)
    inner = [child for token in tokens for child in token.children or ()]
    assert {token.type for token in (*tokens, *inner) if "onerror" in token.content} == {
        "inline",
        "code_inline",
        "fence",
    }
    assert not [token for token in inner if token.type == "text" and set(token.content) & set("<@`[#")]
    assert "\x1b" not in text


def test_the_markdown_of_a_huge_run_fits_a_job_summary(saved, item, finding):
    results = [item(f"op{n}", finding(f"op{n}", detail="x" * 9000, script="")) for n in range(700)]
    text = (saved("out", *results) / "summary.md").read_text()
    assert "**700 new**" in text
    assert "And 650 more." in text
    assert len(text) < 65_000


def test_a_finding_of_a_model_shows_its_calls_and_where_it_was_met(finding):
    nodes = [
        {"operator": "relu", "inputs": {"x": "w"}, "options": {}, "output": "v3"},
        {"operator": "sum", "inputs": {"x": "v3"}, "options": {"axis": 0}, "output": "v7", "scope": "head"},
    ]
    case = {"nodes": nodes, "tensors": {"w": {"dtype": "float32", "shape": [30000], "packed": ""}}, "outside": ""}
    graph = {"nodes": [{"id": f"v{n}", "operator": "sum", "scope": "head"} for n in range(9)], "faults": ["v7"]}
    lines = describe(finding("sum", case=case, graph=graph)).splitlines()
    assert lines[0].endswith("in a program of 2 calls")
    assert lines[2:5] == [
        "  w = float32 of shape [30000]",
        "  v3 = relu(w)",
        "  v7 = sum(v3, axis=0)   # in module head",
    ]
    assert lines[-1] == "  met at v7 (sum in module head), in a model of 9 nodes"


def test_what_models_list_is_counted_by_operator_and_not_by_item(item):
    results = [item(f"g{n}", family="subgraphs", notes=[Note("imprecise", "bad", "gelu")]) for n in range(5)]
    assert list(summary_lines(results, verbose=True))[-2:] == [
        "listed, by operator and target: 1 imprecise",
        "  imprecise: gelu on bad",
    ]
