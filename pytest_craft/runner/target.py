"""Targets and pairs, and how they are written."""

from __future__ import annotations

import importlib.util
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import permutations

from pytest_craft.catalog.schema import Operator
from pytest_craft.errors import UsageError, hint
from pytest_craft.frameworks import DEFAULT_SHAPES, Framework, Variant, find_framework, frameworks
from pytest_craft.program import tensor
from pytest_craft.program.tensor import Array
from pytest_craft.runner.hooks import Hooks

#: In place of a pair's target: the source is judged alone.
REFERENCE = "reference"
_PLAIN = Variant()


@dataclass(frozen=True)
class Target:
    """Where a binding runs: a framework, a device or mode, and an interpreter."""

    #: As it appears in ids and reports: `pt`, `tf@xla`, or a name from pyproject.toml.
    name: str
    framework: str
    #: A mode, a device, or both, as in `compile+cuda`.
    variant: str = ""
    python: str = sys.executable
    env: tuple[tuple[str, str], ...] = ()
    #: The folder of a recording that stands in for the target.
    recording: str = ""
    #: The weights of the outputs in its gradients. Only an old recording has others than today's.
    cotangent: Callable[[tuple[int, ...]], Array] = field(default=tensor.cotangent, repr=False)
    #: For a backend, the user's code that it runs.
    hooks: Hooks = field(default=Hooks())

    def __hash__(self) -> int:
        return hash(self.name)  # It is a key several times a case.

    @property
    def spec(self) -> Framework:
        return frameworks()[self.framework]

    @property
    def mode(self) -> Variant:
        return self.spec.all_variants.get(self.variant, _PLAIN)

    @property
    def mode_name(self) -> str:
        """The variant, less the device that a mode runs on."""
        return self.variant.partition("+")[0]

    @property
    def is_on_gpu(self) -> bool:
        return "cuda" in self.variant.split("+")

    @property
    def forks(self) -> bool:
        """Whether its runners can be forked. A backend's device is taken to be as the framework's own are."""
        if self.hooks.device.lower() in ("", "cpu", "cpu:0"):
            return self.mode.forks
        return all(each.forks for each in self.spec.variants.values())

    @property
    def compiles(self) -> bool:
        return self.mode.compiles or bool(self.hooks.compile)

    @property
    def compiles_quickly(self) -> bool:
        """Whether it is a built-in compiler that neither builds C++, nor exports, nor loads a device's kernels."""
        mode = self.mode
        return mode.compiles and not (mode.needs_cxx or mode.exports or mode.device or self.hooks.given)

    @property
    def builds_kernels(self) -> bool:
        """Whether each new shape costs a compilation, under a compiler or not."""
        return self.compiles or bool(self.spec.shapes)

    @property
    def max_shapes(self) -> int:
        """If it builds kernels, how many programs and shapes one item may compile."""
        return self.mode.shapes or self.spec.shapes or DEFAULT_SHAPES

    @property
    def kind(self) -> str:
        """The framework and variant, whatever the target is named."""
        return f"{self.framework}@{self.variant}" if self.variant else self.framework

    @cached_property
    def binding_keys(self) -> tuple[str, ...]:
        """The keys of a mapping that come before its framework's, the most specific first."""
        keys = dict.fromkeys((*self._words(self.name.partition("@")[0]), *self._words(self.framework)))
        keys.pop(self.framework, None)
        return tuple(keys)

    def _words(self, base: str) -> list[str]:
        """As `pt@compile+cuda`, `pt@compile`, `pt@cuda` and `pt`."""
        variants = filter(None, dict.fromkeys((self.variant, *self.variant.split("+"))))
        return [*(f"{base}@{variant}" for variant in variants), base]

    @property
    def eager(self) -> Target:
        """For a compiler, the same framework without it."""
        if not self.compiles:
            return self
        if self.hooks.compile:
            return replace(self, name=f"{self.name}@eager", hooks=self.hooks._replace(compile=""))
        base, _, written = self.name.partition("@")
        device = self.variant.partition("+")[2]
        if self.mode_name not in written.split("+"):
            return replace(self, name=f"{self.name}@eager", variant=device)
        if device in written.split("+"):
            base = f"{base}@{device}"
        return replace(self, name=base, variant=device)

    @cached_property
    def plain(self) -> Target:
        """For a backend, its framework without it. It has a runner of its own, which is free while a pair's work."""
        return replace(self, name=f"{self.kind}@plain", hooks=Hooks())

    def has_own_binding(self, op: Operator) -> bool:
        return op.key_of(self) not in (self.framework, self.kind)

    def is_backend_for(self, op: Operator) -> bool:
        """Whether the user's own code computes the operator here."""
        return bool(self.hooks.given) or self.has_own_binding(op)

    def is_a(self, word: str) -> bool:
        """Whether `word` in a mapping or a known finding covers this target. `pt` covers `pt@compile`."""
        return word in self._covering

    @cached_property
    def _covering(self) -> frozenset[str]:
        return frozenset([self.name, *self._words(self.framework)])

    def on(self, variant: str) -> Target:
        """With a further mode or device, or with both."""
        target = self
        for part in variant.split("+"):
            target = target._with(part.strip())
        return target

    def _with(self, part: str) -> Target:
        _check_variant(self.spec, part)
        if part in self.variant.split("+"):
            return self
        if self.recording:
            raise UsageError(f"{self.name} is a recording, so it cannot also run on {part}")
        base, _, written = self.name.partition("@")
        variant = _combined(self.spec, self.variant, part)
        if variant not in self.spec.all_variants:
            combined = ", ".join(name for name in self.spec.all_variants if "+" in name) or "none"
            raise UsageError(f"{self.name} cannot also run on {part}. Its modes on a device are: {combined}")
        target = replace(self, name=f"{base}@{_combined(self.spec, written, part)}", variant=variant)
        check_hooks(target)
        return target


@dataclass(frozen=True)
class Pair:
    source: Target
    target: Target

    @property
    def name(self) -> str:
        return f"{self.source.name}-{self.target_name}"

    @property
    def target_name(self) -> str:
        return REFERENCE if self.source == self.target else self.target.name

    @property
    def sides(self) -> tuple[Target, Target]:
        return self.source, self.target

    @property
    def compiles(self) -> bool:
        """Whether either side does."""
        return self.source.compiles or self.target.compiles

    @property
    def builds_kernels(self) -> bool:
        """Whether either side does."""
        return self.source.builds_kernels or self.target.builds_kernels

    @property
    def exports(self) -> bool:
        """Whether either side does, so that no gradients are compared."""
        return self.source.mode.exports or self.target.mode.exports

    @property
    def eager(self) -> Pair:
        return Pair(self.source.eager, self.target.eager)


def is_installed(framework: Framework) -> bool:
    return importlib.util.find_spec(framework.module) is not None


def installed_targets() -> list[Target]:
    return [Target(name, name) for name, framework in frameworks().items() if is_installed(framework)]


def require_installed(target: Target) -> None:
    if target.python != sys.executable and not os.path.exists(target.python):
        raise UsageError(f"{target.name} runs in {target.python}, which does not exist")
    elsewhere = target.recording or target.python != sys.executable or "PYTHONPATH" in dict(target.env)
    if not elsewhere and not is_installed(target.spec):
        extra = f' From a clone of pytest-craft, run: pip install ".[{target.spec.extra}]"' if target.spec.extra else ""
        raise UsageError(f"{target.name} needs {target.spec.module}, which is not installed.{extra}")
    if not elsewhere and missing_extra(target.mode):
        raise UsageError(f"{target.name} {missing_extra(target.mode)}")


def missing_extra(variant: Variant) -> str:
    """What a variant lacks in this interpreter, and how to install it; empty if it lacks nothing."""
    missing = [name for name in variant.needs if importlib.util.find_spec(name) is None]
    if not missing:
        return ""
    return f'needs {", ".join(missing)}. From a clone of pytest-craft, run: pip install ".[{variant.extra}]"'


def _combined(framework: Framework, variant: str, part: str) -> str:
    """The mode goes before the device."""
    if not variant:
        return part
    if framework.variants[part].device:
        return f"{variant}+{part}"
    return f"{part}+{variant}"


def _check_variant(framework: Framework, variant: str) -> None:
    if variant not in framework.variants:
        known = ", ".join(framework.variants) or "none"
        advice = hint(variant, framework.variants)
        raise UsageError(f'{framework.name} has no variant "{variant}". Its variants are: {known}.{advice}')


def check_hooks(target: Target) -> None:
    name = target.name.partition("@")[0]
    if target.hooks.compile and target.mode.compiles:
        raise UsageError(f'{name} has a "compile" hook, so it cannot also use the compiler {target.kind}')
    if target.hooks.device and target.mode.device:
        raise UsageError(f'{name} has a "device", so it cannot also run on {target.variant}')


def parse_target(text: str, named: Mapping[str, Target] | None = None) -> Target:
    named = named or {}
    word, _, variant = text.strip().lower().partition("@")
    if word in named:
        return named[word].on(variant) if variant else named[word]
    framework = find_framework(word)
    if framework is None:
        names = [*frameworks(), *named, REFERENCE]
        advice = hint(word, [*names, *(each.module for each in frameworks().values())])
        raise UsageError(f'unknown target "{text.strip()}". The targets are {", ".join(names)}.{advice}')
    target = Target(framework.name, framework.name)
    return target.on(variant) if variant else target


def on_device(pair: Pair, device: str) -> Pair:
    moved = Pair(pair.source.on(device), pair.target.on(device))
    if moved.source == moved.target and pair.source != pair.target:
        raise UsageError(
            f"--craft-device={device} moves both sides of {pair.source.name}:{pair.target.name}, and so compares "
            f"{moved.source.name} with itself. Give the pair or the device alone"
        )
    return moved


def parse_pairs(texts: Iterable[str], named: Mapping[str, Target] | None = None) -> list[Pair]:
    pairs = []
    for text in texts:
        if text.strip().lower() == "all":
            targets = installed_targets()
            if len(targets) < 2:
                raise UsageError('"all" needs two installed frameworks. Run `pytest-craft doctor` to see what is there')
            pairs += [Pair(*both) for both in permutations(targets, 2)]
            continue
        if text.count(":") != 1:
            raise UsageError(f'"{text}" is not a pair. Write source:target, as in pt:tf, or "all"')
        sides = [side for side in text.split(":") if side.strip().lower() != REFERENCE or REFERENCE in (named or {})]
        if not sides:
            raise UsageError(f'the pair "{text}" names no framework. Write one, as in pt:{REFERENCE}')
        pair = Pair(parse_target(sides[0], named), parse_target(sides[-1], named))
        if pair.source == pair.target and len(sides) == 2:
            advice = f"Name another framework or a variant, or write {pair.source.name}:{REFERENCE}"
            raise UsageError(f'the pair "{text}" compares a target with itself. {advice}')
        for side in pair.sides:
            require_installed(side)
        pairs.append(pair)
    return list(dict.fromkeys(pairs))
