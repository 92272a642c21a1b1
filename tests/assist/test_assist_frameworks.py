"""Rules, `suggest` and `draft` on the real PyTorch and Paddle."""

import pytest

from pytest_craft.authoring.documentation.library import Library
from pytest_craft.authoring.drafts import llm as drafting
from pytest_craft.authoring.drafts.draft import from_doc
from pytest_craft.authoring.drafts.probing import probe
from pytest_craft.authoring.drafts.text import mapping_text
from pytest_craft.authoring.llm.endpoint import LlmError
from pytest_craft.authoring.repair import llm, rules
from pytest_craft.authoring.repair.loop import Repairer
from pytest_craft.authoring.repair.proposal import Repair
from pytest_craft.authoring.repair.verify import repaired as bound_to
from pytest_craft.authoring.validation.validator import Validator
from pytest_craft.catalog.loader import Catalog, build_operator
from pytest_craft.commands.suggest import _choice
from pytest_craft.engine.context import Engine
from pytest_craft.engine.options import Options
from pytest_craft.runner.target import is_installed, parse_pairs, parse_target
from pytest_craft.sources.operators import check_operator

pytestmark = [
    pytest.mark.frameworks,
    pytest.mark.skipif(not all(is_installed(parse_target(e).spec) for e in ("pt", "pd")), reason="needs pt and pd"),
]
X = {"tensor": "float32", "rank": [1, 3], "range": [-9, 9]}


def repaired(pool, entry, propose=rules.propose):
    engine = Engine(pool, Options.model_validate({"phases": "random", "examples": 40, "shrink-time": "0.05s"}))
    op, (pair,) = build_operator(entry | {"grad": False}, "mine"), parse_pairs(["pd:pt"])
    repairer = Repairer(engine, lambda failure: (("test", each) for each in propose(failure)))
    op, result = repairer.repair(op, pair, check_operator(engine, op, pair), None)
    return result.outcome, op.bindings["pt"].call.text


@pytest.mark.parametrize(
    ("broken", "right"),
    [
        ("torch.flip(x, axis=[axis])", "torch.flip(x, dims=[axis])"),
        ("torch.flip(x, axis)", "torch.flip(x, [axis])"),
        ("torch.flip(x.to('float32'), [axis])", "torch.flip(x.to(dtype_of('float32')), [axis])"),
    ],
)
def test_rules(pool, broken, right):
    entry = {"params": {"x": X, "axis": {"axis": "x"}}, "pd": "paddle.flip(x, axis)", "pt": broken}
    assert repaired(pool, entry) == ("passed", right)


def test_a_wrong_layout_is_repaired_with_the_wrong_values_that_it_gave(pool):
    params = {"x": {"tensor": "float32", "shape": ["N", "C", "W"]}, "w": {"tensor": "float32", "shape": ["C"]}}
    entry = {"params": params, "reference": "x * w[:, None]", "pd": "x * w[:, None]", "pt": "torch.mul(x, w)"}
    assert repaired(pool, entry) == ("passed", "channels_first(torch.mul(channels_last(x), w))")


def test_a_repair_that_only_turns_the_exception_into_a_refusal_is_not_accepted(pool, operators):
    call = "tf.tensor_scatter_nd_max(x, values) if reduce == 'amax' else tf.tensor_scatter_nd_min(x, {}, values)"
    intact, (pair,) = operators["index_reduce"], parse_pairs(["pt:tf"])
    op = bound_to(intact, "tf", Repair(call=call.format("index[:, None]")))
    engine = Engine(pool, Options.model_validate({"phases": "random", "examples": 40, "shrink-time": "0.05s"}))
    flag_for_indices = Repair(call=op.bindings["tf"].call.text.replace("(x, values)", "(x, include_self, values)"))
    repairer = Repairer(engine, lambda failure: [("test", flag_for_indices)])
    _, result = repairer.repair(op, pair, check_operator(engine, op, pair), None)
    assert result.outcome == "failed"
    assert {(each["accepted"], "allowed values" in each["detail"]) for each in result.repairs} == {(False, True)}


def test_only_near_and_harmless_names_stand_in_for_a_missing_api(pool, chat):
    entry = {"params": {"x": X}, "reference": "np.tanh(x)", "pd": "paddle.tanh(x)", "pt": "torch.tanhh(x)"}
    assert repaired(pool, entry) == ("error", "torch.tanhh(x)")
    endpoint = chat.endpoint("torch.load(x)", "torch.tan(x)", "torch.tanh(x)")
    assert repaired(pool, entry, lambda failure: llm.propose(failure, endpoint)) == ("passed", "torch.tanh(x)")


def test_validation_has_the_last_word_on_a_choice(pool, chat):
    library = Library(pool)
    source, shortlist = library["paddle.log2"], [library["torch.log2"], library["torch.log"]]
    op = build_operator({"params": {"x": X}, "reference": "np.log2(x)", "pd": "paddle.log2(x)"}, "log2")
    validator = Validator(Catalog({"log2": op}), library)

    def said(api):
        return _choice(chat.endpoint({"api": api, "renames": {"x": "input", "y": ["a"]}}), validator, source, shortlist)

    assert "with x as input\n      equivalent: " in said("torch.log2")
    assert "not-equivalent: " in said("torch.log")
    assert '"torch.load" is not one of the candidates' in said("torch.load")


def test_a_draft_keeps_only_constraints_that_work(pool, chat):
    library, target = Library(pool), parse_target("pt")
    draft, failure = probe(from_doc(library["torch.clamp"]), pool, target)
    assert failure
    said = {"min_": {"float": [-1, 0]}, "max_": {"value": "np.load('a')"}, "out": {"int": [0, 1]}}
    filled, failure = drafting.fill(chat.endpoint({"params": said}), draft, failure, pool, target)
    text = mapping_text(filled, "1")
    assert (failure, filled.call) == ("", "torch.clamp(input, min=min_)")
    assert "min_: {float: [-1, 0], source: written}  # float: llm" in text
    assert "Refused from the LLM: max_ (" in text
    assert drafting.fill(chat.endpoint({"params": {"min": ["a"]}}), draft, "no", pool, target)[1] == "no"
    with pytest.raises(LlmError, match="malformed"):
        drafting.fill(chat.endpoint({"params": 5}), draft, "no", pool, target)
