"""What became of each finding between two reports. A finding that is merely absent is not called fixed."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from pytest_craft.engine.finding import Finding, ItemResult
from pytest_craft.engine.options import PHASES
from pytest_craft.oracle.verdict import INPUT_CLASSES, ORDINARY
from pytest_craft.report.model import Report, some

STATES = ("new", "fixed", "not checked", "unchanged")
#: Settings that may differ between two runs: they bound the effort, which is checked by itself.
_EFFORT = ("phases", "examples", "budget")


@dataclass(frozen=True)
class Change:
    state: str
    finding: Finding
    remark: str = ""


def _place(finding: Finding) -> tuple[str, str]:
    """An id begins with the operator that owns the binding, which is the same for all of its forms."""
    return finding.id.rpartition("-")[0], finding.check


def _is_alias(before: Finding, after: Finding) -> bool:
    """A fault has another id once it is known, since a known finding is named after its entry."""
    if _place(before) != _place(after) or before.known == after.known:
        return False
    classes = [next((name for name in INPUT_CLASSES if name in each.inputs), ORDINARY) for each in (before, after)]
    alike = (before.verdict, before.symptom, before.dtype) == (after.verdict, after.symptom, after.dtype)
    return before.case == after.case or (alike and classes[0] == classes[1])


def _weaker(old: Report, new: Report, before: ItemResult, after: ItemResult) -> str:
    """Why the later search may simply not have reached the input."""
    if old.seed != new.seed:
        return "the seed differs"
    for name in sorted({*old.settings, *new.settings} - {*_EFFORT}):
        if old.settings.get(name) != new.settings.get(name):
            return f"--craft-{name} differs"
    if not {*old.settings.get("phases", PHASES)} <= {*new.settings.get("phases", PHASES)}:
        return "fewer phases ran"
    timed = old.settings.get("budget") or new.settings.get("budget")
    if after.cases < before.cases and (timed or old.settings.get("examples") != new.settings.get("examples")):
        return "fewer cases ran"
    return "the search was cut short" if any(note.verdict == "cut short" for note in after.notes) else ""


def _doubt(old: Report, new: Report, before: ItemResult, finding: Finding) -> str:
    """Why the later result of one item does not show the finding to be gone; empty if it does."""
    after = new.results.get(before.id)
    if after is None:
        return "its item did not run"
    if after.outcome in ("error", "skipped") or not after.compared:
        return "its item compared nothing" if after.outcome != "error" else "its item ended in an error"
    if finding.known and any(line.endswith(f" on {finding.side}: {finding.reason}") for line in after.stale):
        return ""
    if finding.known and old.versions.get(finding.side) == new.versions.get(finding.side):
        return "its known entry was not replayed"
    if finding.verdict == "flaky" or before.campaigns:
        return "a search does not meet it every time"
    held = {each.id for each in before.findings}
    for other in after.findings:
        if other.id not in held and _place(other) == _place(finding):
            return f"{other.id} may be the same fault"
    if any(note.verdict == "unsupported" and note.target == finding.side for note in after.notes):
        refused = [{d for n in item.notes if n.verdict == "unsupported" for d in n.dtypes} for item in (before, after)]
        if finding.dtype in refused[1] - refused[0]:
            return f"{finding.side} now refuses {finding.dtype}"
    return _weaker(old, new, before, after)


def compare(old: Report, new: Report) -> list[Change]:
    earlier, later = ({each.id: each for each in report.findings} for report in (old, new))
    gone = [each for name, each in earlier.items() if name not in later]
    items = defaultdict(list)
    for result in old.items:
        for finding in result.findings:
            items[finding.id].append(result)
    changes = []
    for name, finding in later.items():
        if name in earlier:
            changes.append(Change("unchanged", finding))
        elif alias := next((each for each in gone if _is_alias(each, finding)), None):
            gone.remove(alias)
            changes.append(Change("unchanged", finding, "now known" if finding.known else "no longer known"))
        else:
            remarks = ["known"] * finding.known + ["its item did not run before"] * (finding.item not in old.results)
            changes.append(Change("new", finding, "; ".join(remarks)))
    for finding in gone:
        doubts = [_doubt(old, new, result, finding) for result in items[finding.id]]
        changes.append(Change("not checked", finding, doubts[0]) if all(doubts) else Change("fixed", finding))
    return sorted(changes, key=lambda each: STATES.index(each.state))


def troubles(old: Report, new: Report) -> list[str]:
    """What is wrong with the later run beside its findings. A build that does not even start has none of those."""
    was_fine = {each.id for each in old.items if each.outcome != "error"}
    broken = [each.id for each in new.items if each.outcome == "error" and each.id in was_fine]
    return [*new.gaps, *([f"{len(broken):,} items now end in an error: {some(broken)}"] if broken else [])]
