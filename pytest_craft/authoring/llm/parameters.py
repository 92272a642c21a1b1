"""The parameters of a chat request. A model's name and address do not tell which it takes, so its server is heard."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

#: Reasoning counts against the limit on a reply, even where it is hidden.
REASONING_TOKENS = 2000


@dataclass
class Parameters:
    limit_name: str = "max_tokens"
    takes_temperature: bool = True
    reasons: bool = False
    #: DashScope's open Qwen3 models think only in a reply that is streamed.
    must_not_think: bool = False

    def limit(self, reply_tokens: int) -> int:
        if self.reasons:
            return reply_tokens + REASONING_TOKENS
        return reply_tokens

    def request(self, reply_tokens: int, temperature: float) -> dict[str, Any]:
        request: dict[str, Any] = {self.limit_name: self.limit(reply_tokens)}
        if self.takes_temperature:
            request["temperature"] = temperature
        if self.must_not_think:
            request["extra_body"] = {"enable_thinking": False}
        return request

    def adapt(self, complaint: str) -> bool:
        """Follow a server's complaint about a parameter. False if that changes nothing."""
        complaint = complaint.lower()
        # A limit that is merely too large is no reason to rename it.
        if self.limit_name == "max_tokens" and "max_tokens" in complaint and "support" in complaint:
            self.limit_name = "max_completion_tokens"
            self.reasons = True
        elif self.takes_temperature and "temperature" in complaint:
            self.takes_temperature = False
        elif not self.must_not_think and "enable_thinking" in complaint:
            self.must_not_think = True
        else:
            return False
        return True
