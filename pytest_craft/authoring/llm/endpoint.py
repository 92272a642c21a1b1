"""One chat endpoint behind the `openai` client, with a timeout and a budget. Every way to fail is an LlmError."""

from __future__ import annotations

import contextlib
import json
import logging
import os
import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from pytest_craft.authoring.llm.budget import Budget
from pytest_craft.authoring.llm.parameters import Parameters
from pytest_craft.errors import CraftError, UsageError

#: A preset's name -> its address, and the variable that holds its key.
PRESETS = {
    "openai": ("https://api.openai.com/v1", "OPENAI_API_KEY"),
    "dashscope": ("https://dashscope.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY"),
    "dashscope-intl": ("https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY"),
}
#: The key for any other server. A provider's key is never sent to another address.
KEY_VARIABLE = "CRAFT_LLM_API_KEY"
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_MAX_REPLY_BYTES = 1 << 20
#: After this many failed requests in a row the endpoint is left alone, so that an outage costs seconds and not hours.
_PATIENCE = 3
#: For a server that reports no usage. Code takes more tokens than prose, so this errs on the high side.
_CHARACTERS_A_TOKEN = 3
_MESSAGE_LENGTH = 200

Message = Mapping[str, str]


class LlmError(CraftError):
    """The LLM gave no usable answer. That says nothing of the case, so no verdict changes."""

    def __init__(self, kind: str, detail: str) -> None:
        #: outage, timeout, rate limit, rejected request, refusal, truncated reply, malformed reply or budget.
        self.kind = kind
        super().__init__(f"{kind}: {detail}")


class _ParameterError(Exception):
    """The server refused a parameter, and the next request will do without it."""


@dataclass
class Usage:
    calls: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0
    #: Calls whose tokens the server did not count.
    estimated: int = 0
    #: Each kind of LlmError -> how often it happened.
    problems: dict[str, int] = field(default_factory=dict)

    @classmethod
    def total(cls, parts: Iterable[Usage]) -> Usage:
        whole, problems = cls(), Counter[str]()
        for part in parts:
            for name in ("calls", "prompt_tokens", "reply_tokens", "estimated"):
                setattr(whole, name, getattr(whole, name) + getattr(part, name))
            problems.update(part.problems)
        whole.problems = dict(problems)
        return whole

    def __str__(self) -> str:
        text = f"{self.calls:,} call{'s' * (self.calls != 1)}, {'about ' * bool(self.estimated)}"
        text += f"{self.prompt_tokens:,} prompt and {self.reply_tokens:,} reply tokens"
        return text + "".join(f"; {kind}: {count}" for kind, count in sorted(self.problems.items()))


def locate(model: str, url: str) -> tuple[str, str]:
    """The address, and the variable that holds the key."""
    variable = KEY_VARIABLE
    if not url and re.match(r"qwen[\w.]*-", model):
        url = "dashscope"
    elif not url:
        url, variable = os.environ.get("OPENAI_BASE_URL") or "openai", "OPENAI_API_KEY"
    if preset := PRESETS.get(url.lower()) or next((e for e in PRESETS.values() if e[0] == url.rstrip("/")), None):
        return preset
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_valid = False
    # The address is not repeated in these messages, since it may hold a secret.
    if not is_valid or not re.fullmatch(r"[!-~]+", url):
        raise UsageError(
            f"the LLM's URL is an address such as http://127.0.0.1:8000/v1, or one of {', '.join(PRESETS)}"
        )
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise UsageError(f"the LLM's URL may hold no credentials and no query. Put the key in {KEY_VARIABLE}")
    return url, variable


class Endpoint:
    def __init__(self, model: str, url: str, timeout: float, budget: Budget) -> None:
        self.model, self.timeout, self.budget = model, timeout, budget
        self.url, variable = locate(model, url)
        self._key = os.environ.get(variable, "").strip()
        if not self._key and (self.url, variable) in PRESETS.values():
            raise UsageError(
                f"the LLM {model} at {self.url} needs a key in {variable}. For another server, give its URL"
            )
        if not re.fullmatch(r"[!-~]*", self._key):
            raise UsageError(f"{variable} holds a space or a character that no key has")
        self.usage = Usage()
        self._failures: list[LlmError] = []
        self._is_openai = variable == "OPENAI_API_KEY"
        self._parameters = Parameters()
        #: The last reply, if the limit on its length cut it off.
        self._truncated: str | None = None

    def take_usage(self) -> Usage:
        """What was spent since the last time that this was asked."""
        usage, self.usage = self.usage, Usage()
        return usage

    def problem(self, kind: str, detail: str) -> LlmError:
        """An error to raise, counted for the summary."""
        self.usage.problems[kind] = self.usage.problems.get(kind, 0) + 1
        return LlmError(kind, " ".join(self._clean(detail).split())[:_MESSAGE_LENGTH])

    def ask(self, messages: Sequence[Message], reply_tokens: int, temperature: float = 0) -> str:
        if len(self._failures) >= _PATIENCE:
            raise self.problem(self._failures[-1].kind, f"not asked again after {_PATIENCE} failed requests in a row")
        while True:  # Each further round follows a change of the parameters, and none changes twice.
            try:
                body = self._request(messages, reply_tokens, temperature)
            except _ParameterError:
                continue
            if self._parameters.reasons or not (_is_truncated(body) and _shows_reasoning(body)):
                return self._text(body)
            self._parameters.reasons = True

    def _request(self, messages: Sequence[Message], reply_tokens: int, temperature: float) -> Any:
        limit = self._parameters.limit(reply_tokens)
        prompt_tokens = sum(len(each["content"]) for each in messages) // _CHARACTERS_A_TOKEN
        if cause := self.budget.reserve(prompt_tokens + limit):
            raise self.problem("budget", cause)
        self.usage.calls += 1
        used = 0
        try:
            body = self._post(messages, self._parameters.request(reply_tokens, temperature))
            used = self._count(body, prompt_tokens, limit)
        except _ParameterError:
            self.usage.calls -= 1  # No model ran.
            self.budget.refund_call()
            raise
        except LlmError as error:
            self._failures.append(error)
            raise
        finally:
            self.budget.settle(prompt_tokens + limit, used)
        self._failures.clear()
        return body

    def _clean(self, text: str) -> str:
        """A server may echo the key, and its text goes to terminals."""
        text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "", text)
        return text.replace(self._key, "[key]") if self._key else text

    @cached_property
    def _client(self) -> Any:
        import openai

        # At debug level these log whole requests and responses, and pytest shows captured logs.
        for name in ("openai", "httpx", "httpx2", "httpcore", "httpcore2"):
            logging.getLogger(name).setLevel(logging.WARNING)
        is_remote = urlsplit(self.url).hostname not in _LOOPBACK
        http = openai.DefaultHttpxClient(follow_redirects=False, trust_env=is_remote)
        key = self._key or "none"  # The client insists on one.
        with contextlib.ExitStack() as stack:
            if not self._is_openai:
                stack.enter_context(_without_openai_variables())
            return openai.OpenAI(base_url=self.url, api_key=key, timeout=self.timeout, max_retries=0, http_client=http)

    def _post(self, messages: Sequence[Message], settings: Mapping[str, Any]) -> Any:
        """The body is read here: the client's timeout is for one read, and its parsing lets much through."""
        import openai

        create, raw = self._client.chat.completions.with_streaming_response.create, b""
        deadline = time.monotonic() + self.timeout
        try:
            with create(model=self.model, messages=list(messages), **settings) as response:
                for chunk in response.iter_bytes():
                    raw += chunk
                    if time.monotonic() > deadline:
                        raise TimeoutError
                    if len(raw) > _MAX_REPLY_BYTES:
                        break
        except openai.APIStatusError as error:
            status = error.status_code
            if status in (400, 422) and self._parameters.adapt(str(error.body or error.message)):
                raise _ParameterError from None
            kind = "rejected request"
            if status == 429:
                kind = "rate limit"
            elif status >= 500:
                kind = "outage"
            raise self.problem(kind, f"HTTP {status}: {error.body or error.message}") from None
        except Exception as error:  # While the body is read, the transport's own exceptions come through.
            if "Timeout" in type(error).__name__:
                raise self.problem("timeout", f"no reply within {self.timeout:g} s") from None
            raise self.problem("outage", f"{self.url}: {error.__cause__ or error}") from None
        if len(raw) > _MAX_REPLY_BYTES:
            raise self.problem("malformed reply", f"the body is over {_MAX_REPLY_BYTES >> 20} MiB")
        try:
            return json.loads(raw)
        except (ValueError, RecursionError):
            raise self.problem("malformed reply", f"the body is not JSON: {raw.decode(errors='replace')}") from None

    def _count(self, body: Any, prompt_tokens: int, reply_tokens: int) -> int:
        counts = [_dig(body, "usage", name) for name in ("prompt_tokens", "completion_tokens")]
        if not all(type(each) is int and each >= 0 for each in counts):
            length = len(str(_dig(body, "choices", 0, "message", "content") or ""))
            counts = [prompt_tokens, min(reply_tokens, length // _CHARACTERS_A_TOKEN)]
            self.usage.estimated += 1
        self.usage.prompt_tokens += counts[0]
        self.usage.reply_tokens += counts[1]
        return int(sum(counts))

    def _text(self, body: Any) -> str:
        choice = _dig(body, "choices", 0)
        if (refusal := _dig(choice, "message", "refusal")) or _dig(choice, "finish_reason") == "content_filter":
            raise self.problem("refusal", str(refusal or "the provider's content filter stopped the reply"))
        content = _dig(choice, "message", "content")
        text = ""
        if isinstance(content, str):
            text = self._clean(content)
        self._truncated = None
        if _is_truncated(body):
            answer = text.rpartition("</think>")[2]
            if "<think>" in answer or not answer.strip():
                raise self.problem("truncated reply", "the limit on its tokens was reached before the answer began")
            self._truncated = text  # A small model may answer in full and then ramble on.
        if not text.strip():
            raise self.problem("malformed reply", f"the body holds no message: {json.dumps(body)}")
        return text

    def parse(self, reply: str) -> dict[str, Any]:
        """The first JSON object of a reply, whatever fence or prose stands around it."""
        decoder = json.JSONDecoder(strict=False, object_hook=self._cleaned)
        text = reply.rpartition("</think>")[2]
        try:
            return dict(decoder.raw_decode(text, text.index("{"))[0])
        except (ValueError, RecursionError):
            if re.match(r"\W*(I'?m sorry|I am sorry|Sorry|I can(no|')t|I am unable|I'?m unable|I won't)", text):
                raise self.problem("refusal", text) from None
            if reply == self._truncated:
                raise self.problem("truncated reply", f"the limit on its tokens was reached: {text}") from None
            raise self.problem("malformed reply", f"it is not in the form that was asked for: {text}") from None

    def _cleaned(self, value: Any) -> Any:
        """JSON's escapes can spell what the raw text did not hold."""
        if isinstance(value, dict):
            return {self._clean(key): self._cleaned(each) for key, each in value.items()}
        if isinstance(value, list):
            return [self._cleaned(each) for each in value]
        return self._clean(value) if isinstance(value, str) else value


@contextlib.contextmanager
def _without_openai_variables() -> Iterator[None]:
    """The client takes headers, an organisation and a project from these, and sends them to whatever server it has."""
    hidden = {}
    for name in list(os.environ):
        if name.startswith("OPENAI_"):
            hidden[name] = os.environ.pop(name)
    try:
        yield
    finally:
        os.environ.update(hidden)


def _is_truncated(body: Any) -> bool:
    return bool(_dig(body, "choices", 0, "finish_reason") == "length")


def _shows_reasoning(body: Any) -> bool:
    """Servers count it, give it in a field of its own, leave it in the text, or hide it and leave no text."""
    message = _dig(body, "choices", 0, "message")
    if _dig(body, "usage", "completion_tokens_details", "reasoning_tokens"):
        return True
    if _dig(message, "reasoning_content") or _dig(message, "reasoning"):
        return True
    content = str(_dig(message, "content") or "")
    return "think>" in content or not content.strip()


def _dig(value: Any, *path: str | int) -> Any:
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value
