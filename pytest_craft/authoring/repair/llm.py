"""Asking an LLM for a repair, for a few rounds in which it sees why its earlier answers were refused."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import Any

from pytest_craft.authoring.llm.endpoint import Endpoint, LlmError
from pytest_craft.authoring.repair.failure import Failure
from pytest_craft.authoring.repair.proposal import Repair
from pytest_craft.authoring.repair.verify import short
from pytest_craft.program import codec
from pytest_craft.program.case import Case
from pytest_craft.report.text import argument

ROUNDS = 3
_REPLY_TOKENS = 60
#: Characters of documentation for the API that failed, and for the other side's.
_OWN_TEXT, _OTHER_TEXT = 400, 150
_SHOWN_VALUES = 4
_ERROR_TEXT = 200
_INSTRUCTIONS = """You fix failing Python calls. Answer with one line: the corrected call, and nothing else.
Only if no call can work, answer `when: <condition that valid input meets>`, `skip: <why the APIs differ>` \
or `bug: <why the library is wrong>`."""


def question(failure: Failure) -> str:
    verifier = failure._verifier
    # The API that the error names comes first, and gets the most room.
    apis = sorted(failure.offered, key=lambda api: api.rpartition(".")[2] not in failure.error)[:3]
    # Small models attend to what comes last, and copy it. So that is what to write, not the call that fails.
    lines = [f"Original: {failure.other_call}"]
    for api in verifier.op.apis(verifier.other.framework)[:1]:
        lines.append(verifier.other_manual.excerpt(api, _OTHER_TEXT))
    lines.append(f"\nVariables: {'; '.join(_variables(verifier.case))}")
    lines.append(f"Wrong port: {failure.call}")
    lines.append(f"Error: {short(failure.error)[:_ERROR_TEXT]}")
    lines.append("\nDocumentation:")
    length = _OWN_TEXT
    for api in apis:
        lines.append(verifier.manual.excerpt(api, length))
        length = _OTHER_TEXT
    helpers = ", ".join(_helpers(failure))
    if helpers:
        lines.append(f"Helpers: {helpers}")
    names = ", ".join(verifier.op.params)
    lines.append(f"\nCorrect the port. Call {' or '.join(apis)} as documented, with {names}. One line.")
    return "\n".join(lines)


def _variables(case: Case) -> Iterator[str]:
    for name, value in case.args.items():
        if name in case.tensors and value.data.size > _SHOWN_VALUES:
            yield f"{name} = {value.dtype} tensor of shape {list(value.shape)}"
        else:
            yield f"{name} = {argument(codec.encode_args({name: value})[name])}"


def _helpers(failure: Failure) -> Iterator[str]:
    if any(each.ndim > 1 for each in failure._verifier.case.tensors.values()):
        yield from ("channels_last(t)", "channels_first(t)", "permute(t, axes)")
    if re.search("dtype|float|int\\d", failure.call):
        yield "dtype_of(name)"


def _is_call(text: str) -> bool:
    try:
        return any(isinstance(each, ast.Call) for each in ast.walk(ast.parse(text, mode="eval")))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


def _fields(endpoint: Endpoint, reply: str) -> dict[str, Any]:
    """One line, as asked, which small models manage best; or the same as JSON, which others prefer."""
    text = reply.rpartition("</think>")[2].strip()
    spans = re.findall(r"```(?:\w*\n)?(.*?)(?:```|\Z)", text, re.DOTALL)
    for part in (text, *spans[:1], *text.splitlines()[:1]):
        line = part.strip().strip("`")
        match = re.fullmatch(r"(when|skip|bug)\s*:\s*(.+)", line, re.IGNORECASE | re.DOTALL)
        if match:
            return {match[1].lower(): match[2]}
        call = re.sub(r"^\w+ = ", "", line)
        if not line.startswith('{"') and _is_call(call):
            return {"call": call}
    return endpoint.parse(reply)


def _action(answer: dict[str, Any]) -> str:
    stated = answer.get("action") or answer.get("operation")
    if stated:
        return str(stated).strip().lower()
    for advice in ("skip", "bug"):
        if answer.get(advice) and not answer.get("call"):
            return advice
    return "repair"


def _answer(endpoint: Endpoint, reply: str) -> Repair:
    answer = _fields(endpoint, reply)
    action: Any = _action(answer)
    if action in ("skip", "bug"):
        return Repair(action=action, reason=str(answer.get("reason") or answer.get(action) or ""))
    call = answer.get("call") or None
    when = answer.get("when") or None
    dtypes = answer.get("dtypes") or None
    is_typed = isinstance(call, str | None) and isinstance(when, str | None) and isinstance(dtypes, list | None)
    if action != "repair" or not is_typed or not (call or when or dtypes):
        raise endpoint.problem("malformed reply", f"expected a call, a condition, skip or bug, not: {reply}")
    if dtypes:
        dtypes = list(map(str, dtypes))
    return Repair(call, when, dtypes, str(answer.get("reason") or ""))


def propose(failure: Failure, endpoint: Endpoint) -> Iterator[Repair | LlmError]:
    """It is resumed only if its last proposal was refused."""
    messages = [{"role": "system", "content": _INSTRUCTIONS}, {"role": "user", "content": question(failure)}]
    for _ in range(ROUNDS):
        reply = ""
        try:
            reply = endpoint.ask(messages, _REPLY_TOKENS + len(failure.call) // 2)
            if any(reply == each["content"] for each in messages):
                return  # It has been told why that does not work.
            repair = _answer(endpoint, reply)
        except LlmError as error:
            yield error
            if not reply or error.kind == "refusal":
                return
            feedback = "Answer with the corrected call alone."
        else:
            yield repair
            if repair.action != "repair":
                return
            feedback = f"That is wrong: {failure.check(repair).detail[:_ERROR_TEXT]}. Write another call."
        messages += [{"role": "assistant", "content": reply}, {"role": "user", "content": feedback}]
