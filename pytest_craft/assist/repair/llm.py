"""Asking an LLM for a repair, for a few rounds in which it sees why its earlier answers were refused."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import Any

from pytest_craft.assist.endpoint import Endpoint, LlmError
from pytest_craft.assist.repair.proposal import Failure, Repair
from pytest_craft.assist.repair.verify import short
from pytest_craft.program import codec
from pytest_craft.report.text import argument

ROUNDS = 3
_REPLY_TOKENS = 100
#: Characters of documentation for the API that failed, and for the other side's.
_OWN_TEXT, _OTHER_TEXT = 500, 200
_SHOWN_VALUES = 4
_INSTRUCTIONS = """You fix a Python call that raises an error. Answer with one JSON object and nothing else.
Usually the call is wrong: {"action": "repair", "call": "<the corrected call>"}
If the documentation forbids the input: {"action": "repair", "when": "<condition on the variables>"}
If the two APIs are not equivalent: {"action": "skip", "reason": "<why>"}
If call and input are valid and the library is wrong: {"action": "bug", "reason": "<why>"}"""
#: Small models follow an example far better than an instruction.
_EXAMPLE = (
    "lib.shift(x, by, wrap=False)\nIt must compute the same as: other.shift(x, n, cyclic=loop)\n"
    "Failing call: lib.shift(x, cyclic=loop)\nError: TypeError: unexpected keyword argument 'cyclic'",
    '{"action": "repair", "call": "lib.shift(x, n, wrap=loop)"}',
)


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
    return "\n".join(
        [
            "Documentation:",
            *texts,
            f"\nVariables: {'; '.join(values)}",
            f"It must compute the same as: {failure.other_call}",
            f"Allowed functions: {', '.join([*failure.offered, *_helpers(failure)])}",
            f"Failing call: {failure.call}",
            f"Error: {short(failure.error)[:250]}",
        ]
    )


def _helpers(failure: Failure) -> Iterator[str]:
    if any(each.ndim > 1 for each in failure._verifier.case.tensors.values()):
        yield from ("channels_last(t)", "channels_first(t)", "permute(t, axes)")
    if re.search("dtype|float|int\\d", failure.call):
        yield "dtype_of(name)"


def _answer(endpoint: Endpoint, reply: str) -> Repair:
    """Small models often answer with the bare call. That is taken too, since it is checked like any other."""
    bare = re.sub(r"^```\w*|```$", "", reply.strip()).strip().strip("`")
    try:
        if isinstance(ast.parse(bare, mode="eval").body, ast.Call):
            return Repair(bare)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        pass
    answer = endpoint.parse(reply)
    action: Any = str(answer.get("action") or answer.get("operation") or "repair").strip().lower()
    call, when, dtypes = answer.get("call") or None, answer.get("when") or None, answer.get("dtypes") or None
    is_typed = isinstance(call or "", str) and isinstance(when or "", str) and isinstance(dtypes or [], list)
    if action in ("skip", "bug"):
        return Repair(action=action, reason=str(answer.get("reason") or ""))
    if action != "repair" or not is_typed or not (call or when or dtypes):
        raise endpoint.problem("malformed reply", f"expected a call, a condition, skip or bug, not: {reply}")
    return Repair(call, when, dtypes and [str(each) for each in dtypes], str(answer.get("reason") or ""))


def propose(failure: Failure, endpoint: Endpoint) -> Iterator[Repair | LlmError]:
    """It is resumed only if its last proposal was refused."""
    turns = zip(("system", "user", "assistant", "user"), (_INSTRUCTIONS, *_EXAMPLE, question(failure)), strict=True)
    messages = [{"role": role, "content": text} for role, text in turns]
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
            feedback = 'That is not a valid answer. Answer as {"action": "repair", "call": "..."}.'
        else:
            yield repair
            if repair.action != "repair":
                return
            feedback = f"Refused: {failure.check(repair).detail[:250]}. Give a different answer in JSON."
        messages += [{"role": "assistant", "content": reply}, {"role": "user", "content": feedback}]
