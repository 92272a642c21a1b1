"""What tracing needs to know of a framework's models."""

from __future__ import annotations

import contextlib
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from pytest_craft.tracing.capture.recorder import Recorder
from pytest_craft.tracing.capture.source import Source


class Watcher(Source):
    """Runs a model and reports its calls to a recorder. It is made before the model's module is imported.

    The module that a framework names as its `tracer` has a subclass of this as `WATCHER`.
    """

    layer_type: type

    @abstractmethod
    def layers(self, model: Any) -> Iterable[tuple[str, Any]]:
        """The model and every layer in it, with their paths."""

    @abstractmethod
    def weights(self, model: Any) -> Iterable[tuple[str, Any, bool]]:
        """Every parameter and buffer, with its path and whether it is trained."""

    def evaluate(self, model: Any) -> None:
        """Put a model in evaluation mode."""
        model.eval()

    def prepare(self, model: Any, args: Sequence[Any], kwargs: Mapping[str, Any], training: bool) -> Callable[[], Any]:
        """Make the model ready. Gives the function that runs it on the inputs."""
        return lambda: model(*args, **kwargs)

    @abstractmethod
    def watching(self, recorder: Recorder, paths: Mapping[int, str]) -> contextlib.AbstractContextManager[Any]:
        """While it lasts, calls go to the recorder. `paths` has each layer's path by its id."""
