"""Repair, mutation and diagnosis as a user meets them: under pytest, and on the command line."""

import json

import pytest

from pytest_craft.cli import main

BROKEN, RIGHT = "assisted.total(x, dim=axis, keep=keep)", "assisted.total(x, axis=axis, keep=keep)"
UNLUCKY = "assisted.unlucky_total(x, axis, keep)"
KEY = "sk-0123456789abcdef"


def llm(chat, *replies):
    chat.replies = list(replies)
    return "--craft-llm=tiny", f"--craft-llm-url={chat.url}"


def test_a_repair_is_shown_reported_and_applied(project, pytester):
    ran, report = project(BROKEN)
    ran.assert_outcomes(passed=1)
    ran.stdout.fnmatch_lines(
        ["repaired total on bad by rule: *", f"    now {RIGHT}", "*apply craft-report/repairs.json"]
    )
    expected = {"operator": "total", "target": "bad", "by": "rule", "accepted": True}
    assert [{key: each[key] for key in expected} for each in report["repairs"]] == [expected]
    assert main(["apply", "craft-report"]) == 0
    assert f"bad: {RIGHT}  # ported" in (pytester.path / "mine.yaml").read_text()
    ran, report = project("")
    assert (ran.ret, report["repairs"]) == (0, [])
    assert not (pytester.path / "craft-report/repairs.json").exists()


def test_a_conftest_is_asked_first(project, pytester, chat):
    pytester.makeconftest("""
        from pytest_craft import Repair

        def pytest_craft_repair(failure):
            assert failure.arguments["x"].dtype == "float32" and "Adds up" in failure.documentation(failure.offered[0])
            yield Repair(failure.call.replace("dim=", "axes="))
            yield Repair(failure.call.replace("dim=", ""))
    """)
    ran, report = project(BROKEN, *llm(chat, RIGHT))
    ran.assert_outcomes(passed=1)
    assert [(e["by"], e["accepted"]) for e in report["repairs"]] == [("conftest.py", False), ("conftest.py", True)]
    assert chat.requests == []


def test_a_way_round_a_crash_is_not_in_the_patch(project, pytester):
    ran, report = project("assisted.fatal_total(x, axis, keep)")
    ran.assert_outcomes(failed=1)
    assert report["repairs"][0]["accepted"]
    assert not (pytester.path / "craft-report/repairs.json").exists()


def test_workers_share_a_budget_and_a_cache_and_never_keep_the_key(project, pytester, chat, monkeypatch):
    monkeypatch.setenv("CRAFT_LLM_API_KEY", KEY)
    options = "-pno:craft-rules", "--craft-repairs=repairs"
    asking = *llm(chat, {"action": "repair", "call": RIGHT, "reason": KEY}), "--craft-llm-calls=3", "-n2"
    ran, _ = project(BROKEN, *options, *asking, "--log-level=DEBUG", "-rA", names="abcd", subprocess=True)
    ran.assert_outcomes(passed=3, failed=1)
    ran.stdout.fnmatch_lines(["llm tiny: 3 calls, 210 prompt and 15 reply tokens; budget: 1"])
    assert not [each for each in pytester.path.rglob("*") if each.is_file() and KEY.encode() in each.read_bytes()]
    ran, report = project("", *options)
    ran.assert_outcomes(passed=3, failed=1)
    assert [(each["by"], each["cached"]) for each in report["repairs"]] == [("llm", True)] * 3
    assert len(chat.requests) == 3


def test_openai_is_not_loaded_without_an_llm(project, pytester):
    pytester.makeconftest("import sys\ndef pytest_unconfigure(): print('loaded:', 'openai' in sys.modules)")
    project(BROKEN, subprocess=True)[0].stdout.fnmatch_lines(["loaded: False"])


@pytest.mark.parametrize("option", ["--craft-mutate=3", "--craft-llm-url=http://127.0.0.1:1"])
def test_options_that_need_a_model_say_so(project, option):
    project(RIGHT, option)[0].stderr.fnmatch_lines(["*needs a model in --craft-llm"])


def test_an_llms_cases_are_checked_judged_shrunk_and_kept(project, pytester, chat):
    def case(values, dtype="float32", **more):
        return {"x": {"dtype": dtype, "values": values}, **more}

    replies = [
        [case([[3, 1234.5], ["nan", 2]], axis=1.0, keep=0), case([1], axis=5)],
        [case(1, "float32") | {"x": {"dtype": "float32", "shape": [2000, 2000], "values": 1}}, case([1], axis="0; a")],
        [case([1], "int8"), "a case"],
    ]
    asking = llm(chat, *({"cases": each} for each in replies))
    ran, report = project(UNLUCKY, "--craft-mutate=6", "--craft-shrink-time=1h", *asking)
    ran.assert_outcomes(failed=1)
    ran.stdout.fnmatch_lines(["cases written by the llm: 1 admitted, 5 refused, 1 compared; findings: 1"])
    assert report["findings"][0]["case"]["tensors"]["x"]["values"] in ([1234.5], [[1234.5]])
    project("", "--craft-report=other")[0].assert_outcomes(failed=1)
    project("", "--craft-report=other", "--cache-clear")[0].assert_outcomes(passed=1)
    assert main(["apply", "craft-report", "--examples"]) == 0
    project("", "--cache-clear")[0].assert_outcomes(failed=1)


def test_an_outage_leaves_a_passing_item_passing(project, chat):
    ran, _ = project(RIGHT, "--craft-mutate=6", *llm(chat, lambda handler: handler.answer("down", 500)))
    ran.assert_outcomes(passed=1)
    ran.stdout.fnmatch_lines(["*outage: HTTP 500: down", "llm tiny: 1 call, *; outage: 1"])


def explain(capsys, report, *options):
    capsys.readouterr()
    assert main(["explain", report["findings"][0]["id"][:-1], "--mappings=mine.yaml", *options]) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize(
    ("call", "more", "kind"),
    [
        ("assisted.boastful_total(x, axis, keep)", {}, "framework defect"),
        ("assisted.small_total(x, axis, keep)", {}, "documented difference"),
        (BROKEN, {}, "wrong mapping"),
        ("assisted.total(x, axis)", {}, "wrong mapping"),
        ("assisted.wrong_total(x, axis, keep)", {}, "wrong mapping"),
        (RIGHT, {"reference": "np.sum(x, axis, keepdims=keep) + 1"}, "test fault"),
    ],
)
def test_the_evidence_alone_classes_a_finding(project, capsys, call, more, kind):
    _, report = project(call, "-pno:craft-rules", **more)
    found = json.loads(explain(capsys, report, "--json"))
    assert (found["class"], found["llm"], bool(found["bug_report"])) == (kind, None, kind == "framework defect")
    assert any("A 1-D or 2-D tensor" in text for _, text in found["quotes"]) == (kind == "documented difference")


def test_an_llms_opinion_is_labelled_and_its_quote_is_checked(project, capsys, chat):
    _, report = project("assisted.boastful_total(x, axis, keep)")
    said = {"class": "documented_difference", "reason": "<b>It</b> is ![so](x).", "advice": "Reshape."}
    text = explain(capsys, report, *llm(chat, said | {"quote": "Only two axes are supported."}))
    assert text.splitlines()[0].endswith(": framework defect")
    assert "## Written by an LLM (tiny), and not checked\n\nClass: documented difference. \\<b\\>It" in text
    assert "Only two axes" not in text
    assert "assisted.boastful_total(x, axis, keep)" in text.partition("## Draft of a bug report")[2]
    assert "> An N-D tensor. (" in explain(capsys, report, *llm(chat, said | {"quote": "An N-D tensor."}))
    assert "There is no answer: outage" in explain(capsys, report, *llm(chat, lambda handler: handler.answer("", 500)))
    assert main(["explain", "nothing"]) == 2
