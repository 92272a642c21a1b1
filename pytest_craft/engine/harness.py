"""The means to run and judge cases of some operators on one pair."""

from __future__ import annotations

from collections.abc import Mapping

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.context import Engine
from pytest_craft.engine.programs import evaluate
from pytest_craft.engine.programs.check import Checker
from pytest_craft.engine.trial import Trial
from pytest_craft.errors import MappingError
from pytest_craft.program.case import Case, Node
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.target import Pair


class Harness:
    def __init__(self, engine: Engine, operators: Mapping[str, Operator], pair: Pair) -> None:
        self.engine, self.operators, self.pair = engine, operators, pair
        #: Judges programs node by node.
        self.checker = Checker(engine.pool, operators, pair, engine.options)
        self._has_kernels: dict[tuple[str, ...], bool] = {}

    def trial(self, operator: str) -> Trial:
        """Judges calls of one operator, many at a time."""
        return Trial(self.operators[operator], self.pair, self.engine.pool, self.engine.options.rule)

    def supports(self, node: Node, values: Mapping[str, Tensor]) -> bool:
        """Whether both sides declare the call and have a kernel for its dtypes. A compiler's own kernels are asked."""
        op, call = self.operators[node.operator], evaluate.call_of(node, values)
        if not evaluate.usable(op, self.pair, call.args):
            return False
        key = (op.name, *(each.dtype for each in call.tensors.values()), str(node.options.get("dtype")))
        if key not in self._has_kernels:
            try:
                self._has_kernels[key] = self._is_taken(op, call)
            except MappingError:
                return False  # The reference refuses this call, which says nothing of the dtype.
        return self._has_kernels[key]

    def _is_taken(self, op: Operator, call: Case) -> bool:
        # One call with no translation would leave a whole program unjudged, so an exporter is asked itself.
        pair = self.pair if self.pair.exports else self.pair.eager
        for result in Trial(op, pair, self.engine.pool).run([call]):
            if result.rejection or result.is_unsupported:
                return False
        return True
