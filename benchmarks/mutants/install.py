"""Plants the mutants that the environment names, and logs what they do."""

from __future__ import annotations

import os
from functools import partial

from .backends import load_backend
from .catalogue import MUTANTS
from .mutant import PACKAGES
from .planting import locate, mutated

#: The variables that hold the mutants' names, parted by commas, and the path of the log.
NAMES, LOG = "CRAFT_MUTANTS", "CRAFT_MUTANTS_LOG"


def install(package: str) -> None:
    log = os.open(os.environ[LOG], os.O_WRONLY | os.O_APPEND)
    for name in os.environ[NAMES].split(","):
        mutant = MUTANTS[name]
        if PACKAGES[mutant.framework] == package:
            owner, attribute = locate(mutant)
            backend = load_backend(mutant.framework)
            setattr(owner, attribute, mutated(mutant, getattr(owner, attribute), backend, partial(_note, log, name)))


def _note(log: int, name: str, event: str) -> None:
    os.write(log, f"{name} {event}\n".encode())
