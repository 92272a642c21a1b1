import re

import pytest

from pytest_craft.cli import main
from pytest_craft.engine.known import Known
from pytest_craft.report.ranking import is_firm, ranked_entries, size_text
from pytest_craft.report.summary import summary_lines


def values(right, got):
    return {"values": {"reference": [-1.0, right], "bad": [-1.0, got]}}


def entry(**changes):
    fields = {"operator": "relu", "target": "pt", "reason": "It is wrong.", "symptoms": ["wrong"]}
    fields |= {"example": {"x": {"dtype": "float32", "values": [2]}}, "expected": "[2]", "observed": "[1]"}
    return Known.model_validate(fields | changes)


def test_the_summary_lists_findings_by_what_a_user_would_suffer(finding, item):
    worst_first = [
        finding("f", **values(-500.0, 500.0)),
        finding("e", **values(-500.0, -495.0)),
        finding("d", **values(-500.0, "nan")),
        finding("c", verdict="error", values={}),
        finding("b", inputs=["nan"], severity="low", **values("nan", 0.0)),
        finding("a", **values(-500.0, -500.00003)),
    ]
    lines = summary_lines([item(each.operator, each) for each in worst_first])
    assert re.findall(r"\[(\w)-bad-", "\n".join(lines)) == list("fedcba")


@pytest.mark.parametrize(
    ("right", "got", "text"),
    [
        (-70.0, -64.0, "gives -64, not -70: off by 8.57%"),
        (1.0, 1.00002, "off by 2.0e-05 of the value"),
        (0.0, "nan", "gives nan, not 0"),
        (1e308, -1e308, "gives -1e+308, not 1e+308"),
        ("1.0+2.0j", "1.0-2.0j", "gives 1-2j, not 1+2j"),
    ],
)
def test_the_size_of_an_error(finding, right, got, text):
    assert size_text(finding(**values(right, got))) == text


def test_the_rule_for_firm_findings_and_its_overruling():
    half, huge = ({"x": {"dtype": dtype, "values": [x]}} for dtype, x in [("float16", 2), ("float32", 1e30)])
    firm = [entry(), entry(verdict="error"), entry(verdict="crash", example=huge), entry(example=half, firm=True)]
    corner = [entry(example=half), entry(observed="[2.0001]"), entry(severity="medium", example=huge)]
    corner += [entry(verdict="disagree"), entry(firm=False), entry(verdict="timeout", example=huge)]
    assert list(map(is_firm, firm + corner)) == [True] * len(firm) + [False] * len(corner)


def test_entries_are_ranked_as_findings_are():
    worst_first = [entry(), entry(observed="[nan]"), entry(verdict="error"), entry(severity="low", inputs=["nan"])]
    assert ranked_entries(worst_first[::-1]) == worst_first


def test_the_list_shows_a_hundred_unless_it_is_asked_for_all(write, capsys):
    lines = ["format: 1", "findings:"]
    for number in range(102):
        example = f"{{x: {{dtype: float32, values: [{number}]}}}}"
        keys = f"symptoms: [wrong], example: {example}, expected: '[1]', observed: '[{1 + (number + 1) / 1000}]'"
        lines.append(f"  - {{operator: relu, target: mine, reason: 'Cause <{number}> | so', {keys}}}")
    known = f"--known={write(chr(10).join(lines))}"
    for options, count in [((), 100), (("--all",), 102)]:
        assert main(["list", "--defects", known, *options]) == 0
        causes = re.findall(r"Cause \\<(\d+)\\> \\\| so", capsys.readouterr().out)
        assert causes == [str(101 - rank) for rank in range(count)]
