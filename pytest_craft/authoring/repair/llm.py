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
    other_apis = verifier.op.apis(verifier.other.framework)[:1]
    # The API that the error names comes first, and gets the most room.
    own = sorted(failure.offered, key=lambda api: api.rpartition(".")[2] not in failure.error)[:3]
    texts = [verifier.other_manual.excerpt(api, _OTHER_TEXT) for api in other_apis]
    texts += [verifier.manual.excerpt(api, _OTHER_TEXT if number else _OWN_TEXT) for number, api in enumerate(own)]
    values = [
        f"{name} = {value.dtype} tensor of shape {list(value.shape)}"
        if name in verifier.case.tensors and value.data.size > _SHOWN_VALUES
        else f"{name} = {argument(codec.encode_args({name: value})[name])}"
        for name, value in verifier.case.args.items()
    ]
    # Small models attend to what comes last, and copy it. So that is what to write, not the call that fails.
    lines = [f"Original: {failure.other_call}", *texts[: len(other_apis)], f"\nVariables: {'; '.join(values)}"]
    lines += [f"Wrong port: {failure.call}", f"Error: {short(failure.error)[:_ERROR_TEXT]}"]
    lines += ["\nDocumentation:", *texts[len(other_apis) :]]
    lines += [f"Helpers: {', '.join(helpers)}"] if (helpers := list(_helpers(failure))) else []
    names = ", ".join(verifier.op.params)
    return "\n".join([*lines, f"\nCorrect the port. Call {' or '.join(own)} as documented, with {names}. One line."])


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
    for each in (each.strip().strip("`") for each in (text, *spans[:1], *text.splitlines()[:1])):
        if match := re.fullmatch(r"(when|skip|bug)\s*:\s*(.+)", each, re.IGNORECASE | re.DOTALL):
            return {match[1].lower(): match[2]}
        if not each.startswith('{"') and _is_call(call := re.sub(r"^\w+ = ", "", each)):
            return {"call": call}
    return endpoint.parse(reply)


def _answer(endpoint: Endpoint, reply: str) -> Repair:
    answer = _fields(endpoint, reply)
    advice = next((each for each in ("skip", "bug") if answer.get(each) and not answer.get("call")), "")
    action: Any = str(answer.get("action") or answer.get("operation") or advice or "repair").strip().lower()
    call, when, dtypes = answer.get("call") or None, answer.get("when") or None, answer.get("dtypes") or None
    is_typed = isinstance(call or "", str) and isinstance(when or "", str) and isinstance(dtypes or [], list)
    if action in ("skip", "bug"):
        return Repair(action=action, reason=str(answer.get("reason") or answer.get(action) or ""))
    if action != "repair" or not is_typed or not (call or when or dtypes):
        raise endpoint.problem("malformed reply", f"expected a call, a condition, skip or bug, not: {reply}")
    return Repair(call, when, dtypes and [str(each) for each in dtypes], str(answer.get("reason") or ""))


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
