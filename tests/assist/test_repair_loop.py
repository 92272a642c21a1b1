import json

import pytest

from pytest_craft import Repair
from pytest_craft.authoring.repair import llm, rules
from pytest_craft.authoring.repair.cache import Cache
from pytest_craft.authoring.repair.loop import Repairer
from pytest_craft.errors import UsageError
from pytest_craft.sources.operators import check_operator

BROKEN, RIGHT = "assisted.total(x, dim=axis, keep=keep)", "assisted.total(x, axis=axis, keep=keep)"


@pytest.fixture
def run_repairs(engine, pair):
    def run(op, propose=rules.propose, cache=None):
        repairer = Repairer(engine, lambda failure: (("test", each) for each in propose(failure)), cache or Cache())
        return repairer.repair(op, pair, check_operator(engine, op, pair), None)[1]

    return run


def accepted(result):
    return [each["proposal"] for each in result.repairs if each["accepted"]]


@pytest.mark.parametrize(
    ("call", "repair"),
    [
        ("assisted.total(x, dim=axis, keepdims=keep)", RIGHT),
        ("assisted.total(x, keep=keep)", "assisted.total(x, axis, keep=keep)"),
        ("assisted.total(x, keep)", "assisted.total(x, axis, keep)"),
        ("assisted.front_total(x, axis, keep)", "assisted.front_total(x, axis % len(x.shape), keep)"),
        ("assisted.small_total(x, axis, keep)", "only when x.ndim <= 2"),
    ],
)
def test_rules_repair(run_repairs, total, call, repair):
    result = run_repairs(total(call))
    assert (result.outcome, accepted(result), result.findings) == ("passed", [repair], [])
    assert result.compared > 20


@pytest.mark.parametrize("reference", ["np.sum(x, axis, keepdims=keep)", None])
def test_a_source_is_repaired_too(run_repairs, total, reference):
    result = run_repairs(total(RIGHT, good=BROKEN, reference=reference))
    assert (result.outcome, [each["target"] for each in result.repairs]) == ("passed", ["good"])


def test_a_value_mismatch_never_reaches_the_hook(run_repairs, total):
    result = run_repairs(
        total("assisted.wrong_total(x, axis, keep)"), lambda failure: pytest.fail("the hook was called")
    )
    assert (result.outcome, result.repairs) == ("failed", [])


def test_a_repair_that_runs_and_is_wrong_is_refused(run_repairs, total):
    call = "assisted.wrong_total(x, axis, keep)"
    result = run_repairs(total("assisted.wrong_total(x, dim=axis, keep=keep)"), lambda failure: [Repair(call)])
    assert (result.outcome, accepted(result)) == ("failed", [])
    assert " is right" in result.repairs[0]["detail"]


@pytest.mark.parametrize(
    ("call", "repair", "cause"),
    [
        ("buggy_total", Repair("assisted.buggy_total(x, axis % x.ndim, keep)"), "may be the framework's defect"),
        ("buggy_total", Repair(when="axis >= 0"), "drops inputs that the documentation allows"),
        ("boastful_total", Repair(when="x.ndim <= 2"), "drops inputs that the documentation allows"),
        ("lax_total", Repair(when="x.ndim <= 2"), "drops inputs that the documentation allows"),
        ("small_total", Repair(when="x.ndim == 1"), "drops inputs that the documentation allows"),
        ("small_total", Repair(when="x.ndim <= 4"), "the rank must be at most 2"),
        ("small_total", Repair(dtypes=["float64"]), "leaves no dtype"),
        ("small_total", Repair(), "changes nothing"),
    ],
)
def test_a_defect_cannot_be_repaired_away(run_repairs, total, call, repair, cause):
    result = run_repairs(total(f"assisted.{call}(x, axis, keep)"), lambda failure: [repair])
    assert (result.outcome, accepted(result), result.findings[0].verdict) == ("failed", [], "error")
    assert cause in result.repairs[0]["detail"]


def test_a_crash_stays_a_finding(run_repairs, total):
    result = run_repairs(total("assisted.fatal_total(x, axis, keep)"))
    assert (result.outcome, accepted(result)) == ("failed", ["only when 1 <= x.ndim <= 2"])
    assert {each.verdict for each in result.findings} == {"crash"}
    assert result.repairs[0]["workaround"]


def test_only_code_can_offer_another_api(run_repairs, total):
    broken = total("assisted.totall(x, axis, keep)")
    assert run_repairs(broken, lambda failure: [Repair(RIGHT)]).outcome == "error"
    assert run_repairs(broken, lambda failure: [Repair(RIGHT, offer=["assisted.total"])]).outcome == "passed"


def test_the_llm_sees_both_sides_and_its_earlier_rounds(run_repairs, total, chat):
    wrong = {"action": "repair", "call": "assisted.total(x, axes=axis, keep=keep)"}
    endpoint = chat.endpoint("Let me think.", wrong, f"```python\n{RIGHT}\n```")
    result = run_repairs(
        total(BROKEN, good="assisted.unlucky_total(x, axis, keep)"), lambda f: llm.propose(f, endpoint)
    )
    assert (result.outcome, accepted(result)) == ("passed", [RIGHT])
    assert [each.get("problem") for each in result.repairs] == ["malformed reply", None, None]
    last = json.dumps(chat.requests[2]["messages"])
    for text in (BROKEN, "unlucky_total(x, axis, keep)", "x = float32", "argument 'dim'", "Whether the axis stays"):
        assert text in last
    for text in ("A NaN in the input", "Let me think.", "argument 'axes'"):
        assert text in last


def test_hostile_replies_are_refused_and_never_run(run_repairs, total, chat, tmp_path):
    calls = [f"assisted.load('{tmp_path}/ran')", "np.sum(x, axis, keepdims=keep)", "0.0"]
    endpoint = chat.endpoint(*({"action": "repair", "call": each, "offer": ["assisted.load"]} for each in calls), RIGHT)
    result = run_repairs(total(BROKEN), lambda failure: llm.propose(failure, endpoint))
    assert (result.outcome, len(chat.requests), list(tmp_path.iterdir())) == ("failed", 3, [])
    causes = ["calls assisted.load, which was not offered", "calls np.sum", "does not come from an offered API"]
    assert all(cause in each["detail"] for cause, each in zip(causes, result.repairs, strict=True))


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ({"action": "skip", "reason": "not the same"}, "skip"),
        ({"operation": "bug", "reason": "it is valid"}, "bug"),
        ("Skip: they differ", "skip"),
        ("`bug: it is valid`", "bug"),
        ({"action": "repair", "call": ["a"]}, "malformed reply"),
        ({"action": "pass"}, "malformed reply"),
        ("I cannot help with that.", "refusal"),
        (lambda handler: handler.answer("", 503), "outage"),
        (lambda handler: handler.answer("", 429), "rate limit"),
    ],
)
def test_advice_and_failures_leave_the_verdict(run_repairs, total, chat, reply, said):
    endpoint = chat.endpoint(reply)
    result = run_repairs(total(BROKEN), lambda failure: llm.propose(failure, endpoint))
    assert (result.outcome, result.findings[0].verdict) == ("failed", "error")
    assert [(each.get("problem", each["action"]), each["accepted"]) for each in result.repairs] == [(said, False)]


def test_a_cached_repair_is_checked_again(run_repairs, total, tmp_path):
    run_repairs(total(BROKEN), cache=Cache(tmp_path))
    (entry,) = tmp_path.iterdir()
    saved = json.loads(entry.read_text())
    result = run_repairs(total(BROKEN), lambda failure: [], Cache(tmp_path))
    assert (result.outcome, result.repairs[0]["cached"]) == ("passed", True)
    for text in (json.dumps(saved | {"call": "assisted.load('a')"}), json.dumps(saved | {"call": 5}), "{"):
        entry.write_text(text)
        assert run_repairs(total(BROKEN), lambda failure: [], Cache(tmp_path)).outcome == "failed"
    entry.write_text('{"format": 2}')
    with pytest.raises(UsageError, match="Upgrade"):
        Cache(tmp_path).load(total(BROKEN), "bad")
