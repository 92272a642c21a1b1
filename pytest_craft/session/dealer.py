"""The xdist scheduler of a run with generated items."""

from __future__ import annotations

import math
from collections.abc import Container
from typing import Any

import pytest
from xdist.scheduler import LoadScheduling

from pytest_craft.session.shards import group_of, is_generated

#: A worker starts an item only once it knows the next. With more in hand, they might wait while another worker idles.
_IN_HAND = 2
#: The user's own tests are dealt this many at a time at most, since nothing is known of their length.
_OWN_TESTS = 8


class Dealer(LoadScheduling):  # type: ignore[misc]
    """Deals one operator at a time, and gives an item whose worker died a second chance."""

    def __init__(self, config: pytest.Config, log: Any, reported: Container[str]) -> None:
        super().__init__(config, log)
        self.reported = reported
        self.retried: set[str] = set()

    def _send_tests(self, node: Any, num: int) -> None:
        """The next group, whatever number was asked for. Near the end it is cut, so that every worker gets a part."""
        if self.pending:
            first = self.collection[self.pending[0]]
            most = min(
                math.ceil(len(self.pending) / len(self.nodes)), len(self.pending) if is_generated(first) else _OWN_TESTS
            )
            size = 1
            while size < most and group_of(self.collection[self.pending[size]]) == group_of(first):
                size += 1
            super()._send_tests(node, size)

    def schedule(self) -> None:
        super().schedule()
        for node in self.nodes if self.collection else ():
            self.check_schedule(node)

    def check_schedule(self, node: Any, duration: float = 0) -> None:
        if node.shutting_down or node not in self.node2collection:
            return
        while self.pending and len(self.node2pending[node]) < _IN_HAND:
            self._send_tests(node, 1)
        if len(self.node2pending[node]) < _IN_HAND:
            node.shutdown()

    def remove_node(self, node: Any) -> str | None:
        """The item that is to be reported as having killed the worker: a generated one only if it does so twice."""
        held = self.node2pending[node]
        if (
            held
            and is_generated(item := self.collection[held[0]])
            and (item in self.reported or item not in self.retried)
        ):
            self.retried.add(item)
            self.pending[:0] = held[item in self.reported :]
            held.clear()
        crashed: str | None = super().remove_node(node)
        return crashed
