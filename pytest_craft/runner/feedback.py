"""What happens inside a target while it runs some jobs. A campaign requests `start` before them and `finish` after."""

from __future__ import annotations

import contextlib
import linecache
import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple

#: A file and a line in it, as a traceback names them.
Place = tuple[str, int]


class Record(NamedTuple):
    """What the target did for one line of a job's function. With no source, it is not known for which."""

    source: str
    line: int
    events: Sequence[str]
    #: In any unit that grows with the time that it took, and does not depend on a clock.
    work: float


_observing = contextlib.ExitStack()
_events: dict[Place, dict[str, None]] = {}
_work: dict[Place, float] = {}


def is_offered(variant: str) -> bool:
    return _observer(variant) is not None


def start(variant: str) -> None:
    finish()
    observer = _observer(variant)
    if observer is not None:
        _observing.enter_context(observer)


def finish() -> list[Record]:
    """Nothing, in a runner that has taken the place of the one that was started."""
    _observing.close()
    records = []
    for (path, line), events in _events.items():
        records.append(Record("".join(linecache.getlines(path)), line, list(events), _work[path, line]))
    _events.clear()
    _work.clear()
    return records


def _observer(variant: str) -> contextlib.AbstractContextManager[None] | None:
    observed = getattr(sys.modules["craft_adapter"], "observed", None)
    if observed is None:
        return None
    observer: contextlib.AbstractContextManager[None] | None = observed(variant, _note)
    return observer


def _note(places: Iterable[Place], events: Iterable[str], work: float = 0) -> None:
    """Each of the places gets the events, and a share of the work for each time that it is named."""
    ours = [place for place in places if "craft_program_" in place[0]] or [("", 0)]
    named = dict.fromkeys(events)
    for place in ours:
        _events.setdefault(place, {}).update(named)
        _work[place] = _work.get(place, 0) + work / len(ours)
