"""What a campaign asks of a fuzzing method. A round is one model: proposed, checked on both sides, and learnt from."""

from __future__ import annotations

import importlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from pytest_craft.errors import UsageError, hint

if TYPE_CHECKING:
    import numpy as np

    from pytest_craft.engine.context import Context
    from pytest_craft.engine.harness import Harness
    from pytest_craft.engine.programs.checked import Checked
    from pytest_craft.program.case import Case
    from pytest_craft.runner.target import Pair

#: Each is a package beside this module, whose `method.py` has `create(setting) -> Method`.
METHODS = ("guided", "flow", "programs")
#: The policy that chooses by predicted novelty for the cost, and learns from what happens inside the target.
NOVEL = "novel"
#: One model's cells in the campaign's CSV. Every row of a campaign has the same keys, in the same order.
Row = dict[str, str | int | float]


@dataclass(frozen=True)
class Setting:
    """What a method is made from. The options (`policy`, `nodes`, `data`, `model`) are `context.engine.options`."""

    context: Context
    pair: Pair
    harness: Harness
    #: This worker's seed, for whatever is drawn outside `propose`.
    seed: int
    #: Whether the campaign has a number of rounds, so that nothing that it does may depend on a clock.
    repeatable: bool = True
    #: Whether it goes on from a state of the first release, whose defaults and models under a compiler were others.
    as_released: bool = False


class Method(Protocol):
    #: The mode or policy in use, with the default filled in.
    policy: str
    #: Whatever else a saved state depends on, as plain data: the number of nodes, a digest of the data or the seed
    #: models. A state is resumed only by a method whose policy and settings are equal.
    settings: Mapping[str, Any]

    def propose(self, count: int, rng: np.random.Generator) -> list[Case]:
        """The next models: at most `count`, and none only if there will never be another.

        The result may depend on nothing but `rng` and the state, so that a campaign can be repeated and resumed.
        """

    def learn(self, checked: Sequence[Checked]) -> list[Row]:
        """Take in the results of the last proposal, in its order, and give a row for each.

        The campaign adds the columns `round`, `valid`, `rejection`, `faults`, `blamed` and `findings`.
        """

    def state(self) -> dict[str, Any]:
        """All that was learnt, as strict JSON of bounded size. Asked for every few seconds, just after `learn`."""

    def restore(self, state: Mapping[str, Any]) -> None:
        """Go on from a `state`. Called once on a new method, before anything else."""

    def gauges(self) -> dict[str, float]:
        """A few running figures, cheap to give after every batch. Each becomes a curve, and is shown as progress."""

    def measurements(self, rows: Iterable[Mapping[str, str]]) -> dict[str, Any]:
        """The method's part of the report, as strict JSON. `rows` reads the campaign's whole CSV, once."""

    def tables(self, rows: Iterable[Mapping[str, str]]) -> dict[str, list[Row]]:
        """Further CSV files, by name without a suffix. Called after `measurements`, with the rows anew."""


def create(name: str, setting: Setting) -> Method:
    if name not in METHODS:
        raise UsageError(f'"{name}" is not a fuzzing method: use {" or ".join(METHODS)}.{hint(name, METHODS)}')
    method: Method = importlib.import_module(f"{__package__}.{name}.method").create(setting)
    return method


def choose_policy(method: str, given: str | None, policies: Sequence[str], default: str = "") -> str:
    """The policy that `--craft-policy` names. Unless there is a `default`, the first is."""
    policy = (given or default or policies[0]).lower()
    if policy not in policies:
        raise UsageError(
            f'--craft-policy: "{given}" is not a policy of {method}, which has {", ".join(policies)}.'
            + hint(policy, policies)
        )
    return policy
