"""A Paddle model as a side of a port. Scripts copy this."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import paddle

from pytest_craft.runner.adapters.ports import Subject


class Model(Subject):
    layer_type = paddle.nn.Layer
    conventions = ("linear_outputs_last",)
    suffix, loading = ".pdparams", "model.set_state_dict(paddle.load({!r}))"

    def prepare(self) -> None:
        paddle.jit.enable_to_static(False)

    def evaluate(self, module: Any) -> None:
        module.eval()
        for each in module.sublayers(include_self=True):
            if isinstance(each, paddle.nn.layer.rnn.RNNBase):
                # Its kernel keeps what the backward pass needs only in training mode, which differs only by dropout.
                each.training, each.dropout = True, 0.0

    def children(self, module: Any) -> Iterable[tuple[str, Any]]:
        return list(module.named_children())

    def own_weights(self, module: Any) -> Iterable[tuple[str, Any, bool]]:
        found = [*module.named_parameters(include_sublayers=False), *module.named_buffers(include_sublayers=False)]
        return [(name, each, not each.stop_gradient) for name, each in found if each._is_initialized()]

    def assign(self, weight: Any, value: Any) -> None:
        weight.set_value(value)

    def is_training(self, module: Any, kwargs: Mapping[str, Any]) -> bool:
        if isinstance(module, paddle.nn.layer.rnn.RNNBase):
            return self.training
        return super().is_training(module, kwargs)

    def without_gradients(self) -> Any:
        return paddle.no_grad()

    def differentiate(self, objective: Callable[..., Any], leaves: list[Any], weights: list[Any]) -> Sequence[Any]:
        for each in leaves:
            each.stop_gradient = False
        for each in weights:
            each.clear_gradient(False)
        total = objective(*leaves)
        if not total.stop_gradient:
            total.backward()
        return [each.grad for each in leaves + weights]

    def step(self, gradients: Mapping[str, Any]) -> float:
        optimizer = self.facts["optimizer"]
        for name in self.trained:
            self.weights[name].clear_gradient(False)
            if name in gradients:
                (self.weights[name] * gradients[name]).sum().backward()
        rate = float(optimizer.get_lr())
        optimizer.step()
        schedule = self.facts.get("schedule", optimizer._learning_rate)
        if hasattr(schedule, "step"):
            schedule.step()
        return rate

    def optimizer_settings(self) -> Mapping[str, Any]:
        settings = dict(vars(self.facts["optimizer"]))
        decay = settings.get("_weight_decay") or getattr(settings.get("regularization"), "_coeff", None)
        decay = decay or settings.get("_regularization_coeff") or 0.0
        return settings | {"_weight_decay": decay, "clips": settings.get("_grad_clip") is not None}

    def save(self, path: str) -> None:
        paddle.save(self.model.state_dict(), path)
