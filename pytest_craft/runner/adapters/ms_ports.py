"""A MindSpore model as a side of a port. Scripts copy this."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import mindspore

from pytest_craft.runner.adapters.ports import Subject


class Model(Subject):
    layer_type = mindspore.nn.Cell
    conventions = ("early_epsilon",)
    suffix, needs_suffix, loading = ".ckpt", True, "mindspore.load_checkpoint({!r}, model)"

    def prepare(self) -> None:
        os.environ["MS_JIT"] = "0"
        mindspore.set_context(mode=mindspore.PYNATIVE_MODE)
        if self.training and "training" not in self.facts and isinstance(self.model, self.layer_type):
            self.model.set_train(True)  # Unlike the others' modules, a cell begins in evaluation mode.

    def evaluate(self, module: Any) -> None:
        module.set_train(False)

    def children(self, module: Any) -> Iterable[tuple[str, Any]]:
        return list(module.name_cells().items())

    def own_weights(self, module: Any) -> Iterable[tuple[str, Any, bool]]:
        return [(name, each, each.requires_grad) for name, each in module.parameters_and_names(expand=False)]

    def assign(self, weight: Any, value: Any) -> None:
        weight.set_data(value)

    def detached(self, x: Any) -> Any:
        return mindspore.ops.stop_gradient(x)

    def differentiate(self, objective: Callable[..., Any], leaves: list[Any], weights: list[Any]) -> Sequence[Any]:
        if not leaves:
            return list(mindspore.grad(objective, None, weights)())
        if not weights:
            return list(mindspore.ops.GradOperation(get_all=True)(objective)(*leaves))
        operation = mindspore.ops.GradOperation(get_all=True, get_by_list=True)
        for_leaves, for_weights = operation(objective, weights)(*leaves)
        return [*for_leaves, *for_weights]

    def step(self, gradients: Mapping[str, Any]) -> float:
        optimizer = self.facts["optimizer"]
        given = {id(self.weights[name]): each for name, each in gradients.items()}
        rate = optimizer.learning_rate
        if optimizer.is_group_lr:
            rate = rate[0]
        if optimizer.dynamic_lr:
            rate = rate(optimizer.global_step)
        rate = float(rate.asnumpy().reshape(-1)[0])
        optimizer(tuple(given.get(id(each), mindspore.ops.zeros_like(each)) for each in optimizer.parameters))
        return float(rate)

    def optimizer_settings(self) -> Mapping[str, Any]:
        optimizer, settings = self.facts["optimizer"], {}
        for name in ("beta1", "beta2", "eps", "momentum", "weight_decay", "use_nesterov", "nesterov"):
            value = getattr(optimizer, name, None)
            if isinstance(value, mindspore.Tensor):
                value = float(value.asnumpy().reshape(-1)[0])
            settings[name] = value
        return settings

    def save(self, path: str) -> None:
        mindspore.save_checkpoint(self.model, path)
