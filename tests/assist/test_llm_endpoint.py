"""The real openai client against a loopback server. The presets are checked by their configuration alone."""

import logging
import os
import socket
import sys
import tomllib
from pathlib import Path

import psutil
import pytest
from packaging.requirements import Requirement

from pytest_craft.authoring.llm import local
from pytest_craft.authoring.llm.budget import Budget
from pytest_craft.authoring.llm.endpoint import PRESETS, Endpoint, LlmError, locate
from pytest_craft.errors import RunnerError, UsageError

HELLO = [{"role": "user", "content": "hello, " * 30}]
KEY = "sk-0123456789abcdef"


def body(*arguments, **keywords):
    return lambda handler: handler.answer(*arguments, **keywords)


def choice(**fields):
    return body({"choices": [fields]})


def cut_short(handler):
    handler.send_response(200)
    handler.send_header("Content-Length", 500)
    handler.end_headers()
    handler.wfile.write(b'{"choices"')


def drip(handler):
    handler.send_response(200)
    handler.end_headers()
    while not handler.server.done.wait(0.02):
        handler.wfile.write(b" ")


FAILURES = {
    "html": (body("<html>Log in</html>", kind="text/html"), "malformed reply"),
    "broken json": (body('{"choices": ['), "malformed reply"),
    "empty object": (body({}), "malformed reply"),
    "no choices": (body({"choices": []}), "malformed reply"),
    "a list": (body([1]), "malformed reply"),
    "no body": (body(""), "malformed reply"),
    "deep": (body("[" * 100_000), "malformed reply"),
    "huge": (body(" " * (2 << 20)), "malformed reply"),
    "null content": (choice(message={"content": None, "tool_calls": [{}]}), "malformed reply"),
    "refusal": (choice(message={"content": None, "refusal": "No."}), "refusal"),
    "filter": (choice(message={"content": "a"}, finish_reason="content_filter"), "refusal"),
    "429": (body({"error": {"message": "slow down"}}, 429), "rate limit"),
    "500": (body("<html>Bad gateway</html>", 502, "text/html"), "outage"),
    "401": (body({"error": {"message": "wrong key"}}, 401), "rejected request"),
    "redirect": (body("", 307, Location="/elsewhere"), "rejected request"),
    "hang up": (lambda handler: None, "outage"),
    "cut short": (cut_short, "outage"),
}


@pytest.mark.parametrize(("reply", "kind"), FAILURES.values(), ids=FAILURES)
def test_each_failure_is_named_and_not_retried(chat, reply, kind):
    endpoint = chat.endpoint(reply)
    with pytest.raises(LlmError) as caught:
        endpoint.ask(HELLO, 10)
    assert (caught.value.kind, endpoint.usage.problems, len(chat.requests)) == (kind, {kind: 1}, 1)


@pytest.mark.parametrize("reply", [lambda handler: handler.server.done.wait(), drip], ids=["silent", "dripping"])
def test_a_reply_that_never_ends_times_out(chat, reply):
    with pytest.raises(LlmError, match=r"timeout: no reply within 0\.2 s"):
        chat.endpoint(reply, timeout=0.2).ask(HELLO, 10)


def test_a_server_that_is_down_is_left_alone():
    with socket.socket() as ours:  # Bound and not listening, so no other server can be there.
        ours.bind(("127.0.0.1", 0))
        endpoint = Endpoint("tiny", f"http://127.0.0.1:{ours.getsockname()[1]}/v1", 5, Budget(100, 10_000))
        for _ in range(6):
            with pytest.raises(LlmError, match="outage"):
                endpoint.ask(HELLO, 10)
    assert (endpoint.usage.calls, endpoint.usage.problems) == (3, {"outage": 6})


def test_a_local_server_needs_no_key_and_gets_no_providers(chat, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("DASHSCOPE_API_KEY", KEY)
    endpoint = chat.endpoint("fine")
    assert endpoint.ask(HELLO, 10) == "fine"
    assert KEY not in str(chat.headers[0])
    assert (chat.requests[0]["model"], chat.requests[0]["max_tokens"]) == ("tiny", 10)
    assert str(endpoint.usage) == "1 call, 70 prompt and 5 reply tokens"


@pytest.fixture
def openai_account(monkeypatch):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Token: private-1\nAuthorization: Bearer private-2")
    monkeypatch.setenv("OPENAI_ORG_ID", "private-3")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "private-4")


def test_another_server_gets_nothing_of_the_openai_account(chat, openai_account):
    chat.endpoint("fine").ask(HELLO, 10)
    assert "private" not in str(chat.headers[0])
    assert os.environ["OPENAI_ORG_ID"] == "private-3"


def test_the_server_of_the_openai_account_gets_its_headers(chat, openai_account, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", chat.url)
    chat.replies = ["fine"]
    Endpoint("tiny", "", 60, Budget(1, 1000)).ask(HELLO, 10)
    assert (chat.headers[0]["X-Gateway-Token"], chat.headers[0]["OpenAI-Project"]) == ("private-1", "private-4")


def reasoning_model(handler):
    for name in ("max_tokens", "temperature"):
        if name in handler.server.requests[-1]:
            handler.answer({"error": {"message": f"Unsupported parameter: '{name}'", "param": name}}, 400)
            return
    handler.answer({"choices": [{"message": {"content": "fine"}}]})


def test_a_reasoning_model_is_asked_in_its_own_way_at_any_address(chat):
    endpoint = chat.endpoint(reasoning_model, calls=2)
    assert [endpoint.ask(HELLO, 10), endpoint.ask(HELLO, 10)] == ["fine", "fine"]
    assert [each.get("max_completion_tokens") for each in chat.requests] == [None, 2010, 2010, 2010]
    assert (endpoint.usage.calls, endpoint.usage.problems) == (2, {})


def test_thinking_is_turned_off_for_a_server_that_demands_it(chat):
    refusal = body({"error": {"message": "parameter.enable_thinking must be set to false"}}, 400)
    assert chat.endpoint(refusal, "fine").ask(HELLO, 10) == "fine"
    assert [each.get("enable_thinking") for each in chat.requests] == [None, False]


def test_a_server_that_refuses_whatever_is_changed_is_a_rejection(chat):
    endpoint = chat.endpoint(body({"error": "max_tokens, temperature and enable_thinking are unsupported"}, 400))
    with pytest.raises(LlmError, match="rejected request"):
        endpoint.ask(HELLO, 10)
    assert len(chat.requests) == 4


@pytest.mark.parametrize("message", [{"content": "<think>Let me"}, {"content": None, "reasoning_content": "Let me"}])
def test_a_model_that_spends_its_reply_on_reasoning_gets_room_once(chat, message):
    endpoint = chat.endpoint(choice(message=message, finish_reason="length"))
    with pytest.raises(LlmError, match="truncated reply"):
        endpoint.ask(HELLO, 10)
    assert [each["max_tokens"] for each in chat.requests] == [10, 2010]


def test_a_truncated_reply_is_named_unless_its_answer_is_whole(chat):
    cut, whole = (choice(message={"content": text}, finish_reason="length") for text in ('{"a": ', '{"a": 1} So'))
    endpoint = chat.endpoint(cut, whole)
    with pytest.raises(LlmError, match="truncated reply"):
        endpoint.parse(endpoint.ask(HELLO, 10))
    assert endpoint.parse(endpoint.ask(HELLO, 10)) == {"a": 1}


def test_the_local_extra_admits_no_transformers_whose_serve_takes_the_model_as_an_option():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    requirements = {each.name: each for each in map(Requirement, project["optional-dependencies"]["llm-local"])}
    assert list(requirements["transformers"].specifier.filter(["5.0.0", "5.4.0", "5.5.0"])) == ["5.5.0"]


def test_missing_usage_is_estimated(chat):
    endpoint = chat.endpoint(body({"choices": [{"message": {"content": "x" * 30}}], "usage": None}))
    endpoint.ask(HELLO, 50)
    assert str(endpoint.usage) == "1 call, about 70 prompt and 10 reply tokens"


def test_an_echoed_key_is_removed(chat, monkeypatch, caplog):
    monkeypatch.setenv("CRAFT_LLM_API_KEY", KEY)
    caplog.set_level(logging.DEBUG)
    escaped = '{"reason": "' + KEY.replace("s", "\\u0073") + '\\u001b"}'
    endpoint = chat.endpoint(body({"error": f"bad key {KEY}"}, 401), f"it is {KEY}\x1b[2J", escaped)
    with pytest.raises(LlmError, match=r"bad key \[key\]"):
        endpoint.ask(HELLO, 10)
    assert endpoint.ask(HELLO, 10) == "it is [key][2J"
    assert endpoint.parse(endpoint.ask(HELLO, 10)) == {"reason": "[key]"}
    assert chat.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert KEY not in caplog.text


@pytest.mark.parametrize(("limits", "allowed"), [({"calls": 2}, 2), ({"tokens": 240}, 3), ({"tokens": 50}, 0)])
def test_the_budget_is_never_passed(chat, limits, allowed):
    endpoint = chat.endpoint("fine", **limits)
    for _ in range(allowed):
        endpoint.ask(HELLO, 10)
    with pytest.raises(LlmError, match="budget"):
        endpoint.ask(HELLO, 10)
    assert len(chat.requests) == allowed


@pytest.mark.parametrize(
    "reply", ['{"a": 1}', 'Sure!\n```json\n{"a": 1}\n```\nOr {"a": 2}', '<think>{"a": 0}?</think>{"a": 1}']
)
def test_json_is_found_among_prose(chat, reply):
    assert chat.endpoint().parse(reply) == {"a": 1}


@pytest.mark.parametrize(("reply", "kind"), [("I'm sorry, I can't.", "refusal"), ('{"a": ', "malformed reply")])
def test_prose_alone_is_no_answer(chat, reply, kind):
    with pytest.raises(LlmError, match=kind):
        chat.endpoint().parse(reply)


def test_presets(monkeypatch):
    assert locate("qwen-plus", "") == ("https://dashscope.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY")
    assert locate("any", "DashScope") == locate("any", PRESETS["dashscope"][0] + "/") == PRESETS["dashscope"]
    assert locate("gpt-4o", "") == ("https://api.openai.com/v1", "OPENAI_API_KEY")
    assert locate("qwen-plus", "http://127.0.0.1:1/v1") == ("http://127.0.0.1:1/v1", "CRAFT_LLM_API_KEY")
    with pytest.raises(UsageError, match="needs a key in DASHSCOPE_API_KEY"):
        Endpoint("qwen-plus", "", 1, Budget(0, 0))
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")
    assert locate("tiny", "") == ("http://127.0.0.1:1/v1", "OPENAI_API_KEY")


@pytest.mark.parametrize(
    "url",
    ["localhost:8000", "ftp://127.0.0.1", "http://me:secret@127.0.0.1", "http://127.0.0.1?k=secret", "http://[:x"],
)
def test_a_bad_address_is_refused_without_being_repeated(url):
    with pytest.raises(UsageError) as caught:
        locate("tiny", url)
    assert "secret" not in str(caught.value)


SERVER = """
import http.server, sys
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
http.server.HTTPServer((sys.argv[2], int(sys.argv[4])), Handler).serve_forever()
"""


def test_a_local_server_is_ended_with_its_block():

    before = set(psutil.Process().children())
    with local.serving([sys.executable, "-c", SERVER]) as url:
        assert url.startswith("http://127.0.0.1:")
        (server,) = set(psutil.Process().children()) - before
    assert not server.is_running()
    with (
        pytest.raises(RunnerError, match="no such model"),
        local.serving([sys.executable, "-c", "exit('no such model')"]),
    ):
        pass
