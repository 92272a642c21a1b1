import contextlib
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from pytest_craft.authoring.llm.budget import Budget
from pytest_craft.authoring.llm.endpoint import Endpoint
from pytest_craft.catalog.loader import build_operator
from pytest_craft.engine.context import Engine
from pytest_craft.engine.options import Options
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import parse_pairs

HERE = Path(__file__).parent


class Chat(ThreadingHTTPServer):
    """Gives its replies in turn, and the last from then on. A reply is a message, or a function of the handler."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.replies, self.requests, self.headers = [], [], []
        self.done = threading.Event()

    def endpoint(self, *replies, timeout=60, calls=100, tokens=100_000):
        self.replies = list(replies)
        return Endpoint("tiny", self.url, timeout, Budget(calls, tokens))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.server.headers.append(self.headers)
        reply = self.server.replies.pop(0) if len(self.server.replies) > 1 else self.server.replies[0]
        with contextlib.suppress(OSError):
            if callable(reply):
                reply(self)
            else:
                message = {"content": reply if isinstance(reply, str) else json.dumps(reply)}
                self.answer({"choices": [{"message": message}], "usage": {"prompt_tokens": 70, "completion_tokens": 5}})

    def answer(self, body, status=200, kind="application/json", **headers):
        raw = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": len(raw), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(raw)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "DASHSCOPE_API_KEY", "CRAFT_LLM_API_KEY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def chat():
    with Chat() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.done.set()
        server.shutdown()


@pytest.fixture
def library(fakes, monkeypatch):
    """Lets runners import assisted.py."""
    monkeypatch.setenv("PYTHONPATH", str(HERE), prepend=os.pathsep)


@pytest.fixture(scope="module")
def pools():
    with contextlib.ExitStack() as stack:
        made = []
        yield lambda options: made[0] if made else made.append(stack.enter_context(Pool(options))) or made[0]


@pytest.fixture
def engine(library, pools):
    options = Options.model_validate({"phases": "random", "examples": 64, "shrink-time": "0.05s"})
    return Engine(pools(options.runner_options()), options)


@pytest.fixture
def pair(library):
    return parse_pairs(["good:bad"])[0]


@pytest.fixture
def total(library):
    """A sum whose binding on `bad` is the given call."""

    def build(call, **more):
        entry = {
            "imports": ["assisted"],
            "params": {"x": {"tensor": "float32", "rank": [1, 3]}, "axis": {"axis": "x"}, "keep": "bool"},
            "reference": "np.sum(x, axis, keepdims=keep)",
            "grad": False,
            "good": "assisted.total(x, axis, keep)",
            "bad": call,
        }
        return build_operator({key: value for key, value in (entry | more).items() if value is not None}, "total")

    return build


@pytest.fixture
def project(pytester, library):
    """A folder with one mapping, and a function that runs it and gives the run and its report."""

    def run(call, *options, reference="np.sum(x, axis, keepdims=keep)", names=("total",), subprocess=False):
        entry = f"""
    params: {{x: {{tensor: float32, rank: [1, 3]}}, axis: {{axis: x}}, keep: bool}}
    reference: {reference}
    grad: false
    good: assisted.total(x, axis, keep)
    bad: {call}  # ported
"""
        if call:
            text = "format: 1\nimports: [assisted]\noperators:\n" + "".join(f"  {name}:{entry}" for name in names)
            (pytester.path / "mine.yaml").write_text(text)
        fixed = ["--craft-mappings=mine.yaml", "--craft-pair=good:bad", "--craft-report=craft-report"]
        fixed += [
            "--craft-phases=examples,random",
            "--craft-examples=48",
            "--craft-shrink-time=0.05s",
            "--craft-known=off",
        ]
        ran = (pytester.runpytest_subprocess if subprocess else pytester.runpytest)(*fixed, *options)
        report = pytester.path / "craft-report/report.json"
        return ran, json.loads(report.read_text()) if report.exists() else None

    return run
