"""What can be checked of the shipped catalogue without a framework."""

import csv
from pathlib import Path

import pytest

from pytest_craft.catalog.loader import load_catalog
from pytest_craft.cli import main
from pytest_craft.commands.listing import coverage
from pytest_craft.engine.known import load_known
from pytest_craft.oracle.reference import Reference
from pytest_craft.report.defects import defects_page
from pytest_craft.runner.target import parse_target
from pytest_craft.strategies.edges import probes
from pytest_craft.strategies.validity import is_valid, violation

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def catalog():
    return load_catalog()


@pytest.fixture(scope="module")
def known():
    return load_known(["builtin"])


def test_nothing_is_broken(catalog):
    assert [str(each.error) for each in catalog.broken] == []


def test_its_size(catalog):
    totals = coverage(list(catalog.operators.values()), ["pt", "tf", "pd", "ms"])
    assert int(totals["operators"]) >= 570
    assert int(totals["in all"]) >= 300
    assert int(totals["reference"]) >= 0.9 * int(totals["operators"])


def test_an_alias_names_an_operator_and_is_counted_as_a_form(catalog):
    aliases = [op for op in catalog.operators.values() if op.alias_of]
    for op in aliases:
        assert not catalog.operators[op.alias_of].alias_of, op.name
    totals = coverage([catalog.operators["cat"], catalog.operators["concat"]], ["pt"])
    assert (totals["operators"], totals["forms"]) == ("1", "1")


def test_operators_with_one_reference_are_aliases_or_differ_in_what_they_take(catalog):
    seen = {}
    for op in catalog.operators.values():
        if not (op.form_of or op.alias_of or op.distribution or op.observe or op.family == "state"):
            key = (op.reference.text, repr(op.params))
            assert seen.setdefault(key, op.name) == op.name


@pytest.mark.parametrize(
    ("target", "is_bound"),
    [("pt", True), ("pt@scalar", True), ("pt@compile", False), ("pt@onnx", False), ("jx@jit", True)],
)
def test_a_compiler_gets_no_binding_that_is_marked_eager(catalog, target, is_bound):
    assert catalog.operators["adam"].has_binding(parse_target(target)) == is_bound


def test_a_framework_is_bound_or_the_entry_says_why_not(catalog):
    silent = [
        (op.name, name)
        for op in catalog.operators.values()
        for name in ("pt", "tf", "pd", "ms", "jx")
        if name not in op.bindings and not op.missing.get(name) and not op.form_of
    ]
    assert silent == []


def test_each_pytorch_api_of_the_peer_table_is_reached_or_has_a_reason(catalog):
    table = ROOT.parent / "shared" / "peers" / "craft-unified.csv"
    if not table.exists():
        pytest.skip(f"{table} is not here")
    wanted = {row["pytorch-api"] for row in csv.DictReader(table.read_text("utf-8").splitlines())}
    reached = {api for op in catalog.operators.values() if "pt" in op.bindings for api in op.apis("pt")}
    page = (ROOT / "docs" / "catalogue.md").read_text("utf-8")
    assert [api for api in wanted - reached if f"`{api}`" not in page] == []
    assert f"{len(wanted & reached)} of the {len(wanted)}" in page


def test_a_plain_call_of_each_operator_is_valid_and_has_a_reference_value(catalog):
    for op in catalog.operators.values():
        case = probes(op, op.dtypes[0])[-1]
        assert not violation(op, case.args), op.name
        assert op.reference is None or Reference(op, case, op.reference).observed, op.name


def test_each_known_finding_has_a_valid_example_and_its_right_value(catalog, known):
    for entry in known:
        op = catalog.operators[entry.operator]
        assert entry.program or is_valid(op, entry.case(op)) != bool(entry.outside), entry.place
        assert entry.expected is not None, entry.place
        assert entry.target.partition("@")[0] in op.bindings, entry.place


def test_the_page_of_known_defects_is_current(known):
    current = (ROOT / "docs" / "known-defects.md").read_text("utf-8") == defects_page(known)
    assert current, "run: pytest-craft list --defects > docs/known-defects.md"


def test_show_gives_each_framework_its_call_and_its_defaults(capsys):
    assert main(["show", "torch.nn.functional.leaky_relu", "--no-dtypes"]) == 0
    shown = capsys.readouterr().out
    for text in ("tf.nn.leaky_relu(", "paddle.nn.functional.leaky_relu(", "alpha=0.2", "negative_slope=0.01"):
        assert text in shown


def test_show_suggests_the_nearest_name(capsys):
    assert main(["show", "torch.sdt"]) == 2
    assert "Did you mean" in capsys.readouterr().err


def test_list_gives_totals_and_a_family(capsys):
    assert (main(["list"]), main(["list", "linalg"])) == (0, 0)
    shown = capsys.readouterr().out
    assert "total" in shown
    assert "tf.linalg.solve" in shown


def test_an_update_through_at_is_named_as_a_method_of_the_array(catalog):
    assert catalog.operators["index_reduce"].apis("jx") == ["jax.Array.at.max", "jax.Array.at.min"]
    assert catalog.operators["view_as_complex"].api("jx") == "jax.Array.view"
    assert {"index_add", "scatter_nd_add"} <= {op.name for op in catalog.matching("jax.Array.at.add")}


def test_a_finding_names_the_api_that_computes_and_not_one_that_rearranges(catalog):
    assert [catalog.operators[name].api("tf") for name in ("svd", "lu")] == ["tf.linalg.svd", "tf.linalg.lu"]


def test_every_binding_keeps_the_import_of_its_subpackage(operators):
    callers = [
        op for op in operators.values() if "ms" in op.bindings and "mindspore.scipy" in op.bindings["ms"].call.text
    ]
    assert {"dct", "lu_solve"} <= {op.name for op in callers}
    assert [op.name for op in callers if "mindspore.scipy" not in op.imports] == []
