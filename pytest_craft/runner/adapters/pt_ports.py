"""A PyTorch model as a side of a port. Scripts copy this."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import torch

from pytest_craft.runner.adapters.ports import Subject


class Model(Subject):
    layer_type = torch.nn.Module
    conventions = ("momentum_of_batch",)
    suffix, loading = ".pt", "model.load_state_dict(torch.load({!r}))"

    def prepare(self) -> None:
        torch.backends.mha.set_fastpath_enabled(False)  # It would skip the modules inside a transformer's layer.
        if isinstance(self.model, torch.nn.Module) and any(map(torch.nn.parameter.is_lazy, self.model.parameters())):
            self.model(*self.arguments[0], **self.arguments[1])

    def children(self, module: Any) -> Iterable[tuple[str, Any]]:
        return list(module.named_children())

    def own_weights(self, module: Any) -> Iterable[tuple[str, Any, bool]]:
        found = [*module.named_parameters(recurse=False), *module.named_buffers(recurse=False)]
        return [(name, each, each.requires_grad) for name, each in found]

    def assign(self, weight: Any, value: Any) -> None:
        weight.data.copy_(value)

    def without_gradients(self) -> Any:
        return torch.no_grad()

    def differentiate(self, objective: Callable[..., Any], leaves: list[Any], weights: list[Any]) -> Sequence[Any]:
        with torch.enable_grad():
            total = objective(*[each.requires_grad_() for each in leaves])
        if not total.requires_grad:
            return [None] * (len(leaves) + len(weights))
        return list(torch.autograd.grad(total, leaves + weights, allow_unused=True))

    def step(self, gradients: Mapping[str, Any]) -> float:
        optimizer = self.facts["optimizer"]
        for name in self.trained:
            self.weights[name].grad = gradients.get(name)
        rate = float(optimizer.param_groups[0]["lr"])
        optimizer.step()
        if "schedule" in self.facts:
            self.facts["schedule"].step()
        return rate

    def optimizer_settings(self) -> Mapping[str, Any]:
        settings = dict(self.facts["optimizer"].param_groups[0])
        return settings | dict(zip(("beta1", "beta2"), settings.get("betas", ()), strict=False))

    def save(self, path: str) -> None:
        torch.save(self.model.state_dict(), path)
