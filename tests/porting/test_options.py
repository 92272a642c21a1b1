"""The share of an API's options that bindings exercise."""

from pathlib import Path

import pytest

from pytest_craft.authoring.documentation.model import Doc
from pytest_craft.authoring.documentation.options import NOT_COUNTED, OF_WEIGHTS, options_of
from pytest_craft.authoring.documentation.signatures import parse_signature
from pytest_craft.catalog.loader import build_operator
from pytest_craft.cli import main

PARAMS = {"x": {"tensor": "float"}, "scale": [1, 2], "fixed": [3]}


class OneSignature:
    def absence(self, api):
        return ""

    def __getitem__(self, api):
        return Doc(api, (tuple(parse_signature("f(x, scale=1, *, out=None, name=None, **kwargs)")),), identity=api)


@pytest.mark.parametrize(
    ("bindings", "is_exercised"),
    [
        (["torch.f(x)"], False),
        (["torch.f(x, 2)"], False),
        (["torch.f(x, fixed)"], False),
        (["torch.f(x)", "torch.f(x, scale=1.0)"], False),
        ([{"call": "torch.f(x, scale)", "when": "x.ndim > 0 and scale == 1"}], False),
        (["torch.f(x)", {"call": "torch.f(x, scale)", "composed": True}], False),
        (["torch.f(x, scale)"], True),
        (["torch.f(x, scale=2 * scale)"], True),
        (["torch.f(x)", "torch.f(x, 2)"], True),
    ],
)
def test_an_option_is_exercised_if_it_takes_two_values(bindings, is_exercised):
    operators = [build_operator({"params": PARAMS, "pt": binding}, "f") for binding in bindings]
    (option,) = options_of(operators, "pt", OneSignature())
    assert (option.api, option.name, option.is_exercised) == ("torch.f", "scale", is_exercised)


def test_the_page_lists_every_option_that_is_not_counted():
    page = (Path(__file__).parents[2] / "docs" / "drafting.md").read_text("utf-8")
    globs = " ".join([*NOT_COUNTED.values(), OF_WEIGHTS]).split()
    assert [glob for glob in globs if f"`{glob}`" not in page] == []


@pytest.mark.frameworks
def test_lint_prints_the_share_and_lists_the_rest(tmp_path, capsys):
    path = tmp_path / "mine.yaml"
    path.write_text("{format: 1, operators: {s: {params: {x: {tensor: float}, d: bool}, pt: 'torch.sort(x, 0, d)'}}}")
    assert main(["lint", f"--mappings={path}", "--framework=pt", "--no-probe", "--unexercised"]) == 0
    shown = capsys.readouterr().out
    assert "not exercised: torch.sort: dim, stable" in shown
    assert "options exercised in pt: 1 of 3 (33.3%)" in shown
