"""What a function may do under each compiler, by that compiler's own account. No program asks for more."""

from __future__ import annotations

from dataclasses import dataclass

from pytest_craft.runner.target import Target


@dataclass(frozen=True)
class Abilities:
    #: A write to an input shows in the caller's tensor.
    writes_inputs: bool = False
    #: Inputs may share their memory, and results share theirs only where eager results do.
    keeps_aliases: bool = False
    #: Its adapter has `for_any_size`.
    varies_sizes: bool = False
    #: It promises to run whatever eager execution runs, so an exception is a fault. The others take a part of their
    #: framework, and refuse the rest with all sorts of exceptions. An operator's own item reports those.
    takes_all: bool = False
    #: The function may read a size as a Python number.
    reads_sizes: bool = False
    #: An argument may be a Python number that changes from call to call.
    takes_numbers: bool = False
    #: The function may read Python objects that change between calls. Tracers document that they read them once.
    reads_state: bool = False


_OF_MODES = {
    "pt@compile": Abilities(True, True, True, True, True, True, True),
    "pt@export": Abilities(writes_inputs=True, varies_sizes=True, reads_sizes=True),
    "tf@graph": Abilities(writes_inputs=True, keeps_aliases=True, varies_sizes=True, takes_numbers=True),
    "tf@xla": Abilities(writes_inputs=True, varies_sizes=True, takes_numbers=True),
    "pd@static": Abilities(writes_inputs=True, varies_sizes=True, takes_numbers=True),
    "ms@graph": Abilities(writes_inputs=True, varies_sizes=True, takes_numbers=True),
}


def abilities(side: Target) -> Abilities:
    """Any other compiler, such as a backend's, gets functions that change only what they have made."""
    return _OF_MODES.get(f"{side.framework}@{side.mode_name}", Abilities())
