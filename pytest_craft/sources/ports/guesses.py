"""Linking the points whose values a mistake has changed. Each guess is put to the test of a run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from pytest_craft.sources.ports.alignment import Alignment
from pytest_craft.sources.ports.layouts import NEAR, Layout, Link, channel_links, ranked, transpositions, usual_layouts
from pytest_craft.sources.ports.pairs import likeness
from pytest_craft.sources.ports.run import Mark, Run, is_exit
from pytest_craft.sources.ports.side import ModelError

#: How many of the points after a guess are looked at, to see whether it helps.
_AHEAD = 24
#: Of the source's values that nothing stands for, how many near the last link are considered, and how many tried.
_WINDOW, _TRIED = 8, 3
#: Two tensors that have nothing to do with each other are further apart than this.
_RELATED = 0.8
#: Runs of the port. Past that, a mistake is blamed on the module around the next link.
_MAX_TRIALS = 250


@dataclass(frozen=True)
class _Guess:
    link: Link
    #: Whether the structure speaks for it, so that it is kept even if a second mistake hides that it helps.
    is_likely: bool = False


class Guesser:
    def __init__(self, alignment: Alignment) -> None:
        self.alignment, self.theirs = alignment, alignment.theirs
        self.trials = 0
        #: Links that were seen to help, and those that were only likely.
        self.proven: set[str] = set()
        self.tentative: set[str] = set()

    def complete(self) -> None:
        alignment = self.alignment
        alignment.extend()
        end = self._last_trouble()
        for key in list(alignment.ours.points):
            run = alignment.ours
            if key not in run.points or key in run.root.entries or key in run.root.exits:
                continue
            if run.position[key] > end or self.trials >= _MAX_TRIALS:
                break
            if self._improve(key):
                alignment.extend()
                end = self._last_trouble()
        self._link_outputs()
        for key in alignment.apart():
            if self._is_doubtful(key):
                self._try_without(key)

    def _last_trouble(self) -> int:
        troubled = [*self.alignment.apart(), *self.alignment.missing_outputs()]
        return max((self.alignment.ours.position[key] for key in troubled), default=-1)

    def _trial(self, links: dict[str, Link]) -> Run | None:
        self.trials += 1
        try:
            return self.alignment.run(links)
        except ModelError:
            return None

    def _improve(self, key: str) -> bool:
        """Link the point anew if that brings later points right."""
        alignment = self.alignment
        best = None
        for guess in self._guesses(key):
            links = alignment.links | dict.fromkeys(self._siblings(key, guess.link), guess.link)
            run = self._trial(links)
            if run is None:
                continue
            own = {alignment.ours.passed(key).mark, alignment.value(key, guess.link).mark}
            (before, most), (after, _) = self._score(alignment.ours, key, own), self._score(run, key, own)
            rank = after - before, guess.is_likely
            if rank > (0, False) and (best is None or rank > best[0]):
                best = rank, links, run
            if after > before and 2 * (after - before) >= most - before:
                break
        if best is None:
            return False
        (gain, _), alignment.links, alignment.ours = best
        if gain:
            self.proven.add(key)
        else:
            self.tentative.add(key)
        return True

    def _siblings(self, key: str, link: Link) -> list[str]:
        """The point, and the later entries to which the same code gives the same tensor, where the source does too."""
        run, keys = self.alignment.ours, [key]
        wanted = self.alignment.expected[link.sources[0]]
        for other in list(run.points)[run.position[key] + 1 :][:_AHEAD]:
            is_alike = run.results[other] is run.results[key] and run.points[other].caller is run.points[key].caller
            if is_alike and not is_exit(key) and not is_exit(other):
                keys += [other for name in self._structural(other)[:1] if self.alignment.expected[name] is wanted]
        return keys

    def _score(self, run: Run, key: str, own: set[Mark]) -> tuple[int, int]:
        """Two for each later point that is right and one for each that is near; and the most that there could be."""
        alignment = self.alignment
        later = list(alignment.ours.points)[alignment.ours.position[key] + 1 :]
        grades: dict[Mark, int] = {}
        score = count = 0
        for other in dict.fromkeys([*later[:_AHEAD], *alignment.ours.root.exits]):
            count += 1
            if other not in run.results:
                continue
            value = run.results[other]
            if other in alignment.links:
                link = alignment.links[other]
                score += self._grade(other, [(alignment.gap(run, other, link), link)])
            elif value.mark not in own:
                if value.mark not in grades:
                    grades[value.mark] = self._grade(other, self._matches(run, other))
                score += grades[value.mark]
            else:
                count -= 1
        return score, 2 * count

    def _matches(self, run: Run, key: str) -> list[tuple[float, Link]]:
        found = self.alignment.matches(run.results[key])
        for link in self.alignment.fused_links(run, key):
            found.append((self.alignment.gap(run, key, link), link))
        return found

    def _grade(self, key: str, matches: Sequence[tuple[float, Link]]) -> int:
        best = 0
        for gap, link in matches:
            best = max(best, (gap <= NEAR) + self.alignment.is_same(gap, key, link))
        return best

    def _guesses(self, key: str) -> Iterator[_Guess]:
        alignment, run = self.alignment, self.alignment.ours
        value = run.passed(key)
        is_open = not alignment.is_explained(run, key)
        if not value.data.size:
            return
        # A Keras layer with an activation of its own gives something else than the layer that has its weights.
        is_activated = is_exit(key) and alignment.port.has_activation(run.points[key].path)
        if not is_activated:
            yield from self._fused(key, is_open)
        structural = self._structural(key)
        for number, other in enumerate(structural):
            is_main = key.endswith((":in0", ":out0")) and value.is_float and not is_activated
            for link in self._laid_out(key, other):
                yield _Guess(link, is_open and is_main and number == 0 and not self._is_input_missing(key))
        if not is_open or not value.is_telling:
            return
        # A call that has a counterpart does not stand for another, however alike, unless a run shows that.
        is_first = not alignment.pairs.counterparts(run.points[key])
        for other in self._unclaimed(key, structural):
            if self._belongs_elsewhere(key, other):
                continue
            is_alike = is_exit(key) == is_exit(other) and likeness(run.points[key], self.theirs.points[other]) >= 2
            for link in self._laid_out(key, other):
                yield _Guess(link, is_first and is_alike and not self._is_input_missing(key))
            is_first = False
        yield from self._resized(key)

    def _belongs_elsewhere(self, key: str, other: str) -> bool:
        """Whether both are results of leaves, and the source's has another counterpart."""
        call, theirs = self.alignment.ours.points[key], self.theirs.points[other]
        if not (is_exit(key) and is_exit(other)) or call.height or theirs.height:
            return False
        paths = self.alignment.pairs.paths
        return any(theirs.path in others for path, others in paths.items() if path != call.path)

    def _is_input_missing(self, key: str) -> bool:
        """Whether it is the exit of a call that takes something else than any of the source's, and not just padded."""
        run = self.alignment.ours
        call = run.points[key]
        if not is_exit(key) or call.height or self.alignment.pairs.counterparts(call):
            return False
        for entry in run.floating(call.entries)[:1]:
            origin = run.origins[run.passed(entry).mark]
            return not self.alignment.is_explained(run, entry) and not is_exit(origin)
        return False

    def _fused(self, key: str, is_open: bool) -> Iterator[_Guess]:
        """The channels that a fused module's weight has; and, if those are shuffled, the source's order of them."""
        alignment = self.alignment
        for link in alignment.fused_links(alignment.ours, key)[:1]:
            assert link.rows is not None
            if is_open:
                yield _Guess(link, is_likely=True)
            if (np.diff(link.rows) < 0).any():
                sources = {name: alignment.expected[name] for name in link.sources}
                for other in channel_links(alignment.ours.results[key].data, sources, np.sort(link.rows))[:1]:
                    yield _Guess(other)

    def _structural(self, key: str) -> list[str]:
        """The points of the call's counterpart that this one may stand for, unless it has the values of one."""
        run, expected = self.alignment.ours, self.alignment.expected
        call, value = run.points[key], run.passed(key)
        counterparts = self.alignment.pairs.counterparts(call)
        if not counterparts or (is_exit(key) and len(counterparts) > 1):
            return []
        ours, theirs = call.entries, counterparts[0].entries
        if is_exit(key):
            ours, theirs = call.exits, counterparts[0].exits
        fitting = []
        for other in theirs:
            if (expected[other].data.size, expected[other].is_float) == (value.data.size, value.is_float):
                fitting.append(other)
        if any(expected[other].mark == value.mark for other in fitting) and not self._is_shuffled(key, fitting):
            return []
        held = {run.passed(other).mark for other in ours if other != key}
        return [other for other in fitting if expected[other].mark not in held][:2]

    def _is_shuffled(self, key: str, others: Sequence[str]) -> bool:
        """Whether a mask or an index has the numbers of one of these points, in no layout of theirs."""
        value = self.alignment.ours.passed(key)
        if key in self.alignment.links or value.is_constant:
            return False
        for other in others:
            for gap, layout in ranked(value.data, self.alignment.expected[other].data)[:1]:
                if gap == 0 and (layout.is_plain or len(np.unique(value.data.reshape(-1)[:256])) > 2):
                    return False
        return True

    def _unclaimed(self, key: str, tried: Sequence[str]) -> list[str]:
        alignment, run = self.alignment, self.alignment.ours
        size, frontier = run.results[key].data.size, 0
        for link in self._links_before(key)[:1]:
            frontier = self.theirs.position[link.sources[0]]
        taken = alignment.claimed() | {alignment.expected[other].mark for other in tried}
        found = []
        for mark, other in self.theirs.origins.items():
            if mark[0] == size and mark not in taken and alignment.expected[other].is_telling:
                found.append(other)
        near = sorted(found, key=partial(self._remoteness, frontier))[:_WINDOW]
        return sorted(near, key=partial(self._unlikeness, key))[:_TRIED]

    def _remoteness(self, frontier: int, key: str) -> int:
        steps = self.theirs.position[key] - frontier
        return max(steps, -2 * steps)

    def _unlikeness(self, key: str, other: str) -> bool:
        call = self.alignment.ours.points[key]
        return is_exit(key) != is_exit(other) or likeness(call, self.theirs.points[other]) < 2

    def _links_before(self, key: str) -> list[Link]:
        """The latest first."""
        run, links = self.alignment.ours, {**self.alignment.inputs, **self.alignment.links}
        return [links[other] for other in reversed(list(run.points)[: run.position[key]]) if other in links]

    def _recent_axes(self, key: str, rank: int) -> tuple[int, ...]:
        for link in self._links_before(key):
            if isinstance(link.arrange, Layout) and len(link.arrange.axes) == rank:
                return link.arrange.axes
        return tuple(range(rank))

    def _laid_out(self, key: str, other: str) -> list[Link]:
        """In the layout that the values point to, if they do; then in that of the tensors before it."""
        got, source = self.alignment.ours.results[key].data, self.alignment.expected[other].data
        recent = self._recent_axes(key, source.ndim)
        options = [each for each in transpositions(source.shape, got.shape) if each.axes == recent]
        options += usual_layouts(source.shape, got.shape)
        for gap, layout in ranked(got, source)[:1]:
            if gap < _RELATED:
                options.insert(int(gap == 0), layout)
        return [Link((other,), layout) for layout in list(dict.fromkeys(options))[:3]]

    def _resized(self, key: str) -> Iterator[_Guess]:
        """A wrong stride or padding gives a result of another size."""
        alignment, run = self.alignment, self.alignment.ours
        call = run.points[key]
        if call.height or key not in call.exits[:1] or not run.floating(call.entries):
            return
        counterpart, mark = alignment.pairs.counterpart(call), run.passed(run.floating(call.entries)[0]).mark
        for other in self.theirs.calls.values():
            if not (other.exits and other.entries) or alignment.expected[other.entries[0]].mark != mark:
                continue
            data = alignment.expected[other.exits[0]].data
            is_alike = other is counterpart or (counterpart is None and likeness(call, other) >= 2)
            if is_alike and data.size != run.results[key].data.size and data.ndim == run.results[key].data.ndim:
                axes = self._recent_axes(key, data.ndim)
                yield _Guess(Link((other.exits[0],), Layout(data.shape, axes, data.transpose(axes).shape)))

    def _link_outputs(self) -> None:
        """An output that is like none of the source's stands for the first of its size that is left."""
        alignment = self.alignment
        missing = alignment.missing_outputs()
        for key in missing:
            taken = {alignment.links[each].sources[0] for each in alignment.ours.root.exits if each in alignment.links}
            left = [other for other in self.theirs.root.exits if other not in taken]
            shape = alignment.ours.results[key].data.shape
            their_shape = alignment.expected[left[0]].data.shape
            link = Link((left[0],), Layout(their_shape, tuple(range(len(their_shape))), their_shape))
            for other in reversed(left):
                for _, layout in ranked(
                    alignment.ours.results[key].data, alignment.expected[other].data, usual_layouts
                ):
                    if layout.shape == shape:
                        link = Link((other,), layout)
                        break
            alignment.links[key] = link
        if missing:
            alignment.ours = alignment.run(alignment.links)

    def _is_doubtful(self, key: str) -> bool:
        """A wrong link makes the links after it wrong too."""
        alignment, run = self.alignment, self.alignment.ours
        if key in self.proven or key in run.root.exits or key not in run.points or not alignment.is_apart(run, key):
            return False
        later = [other for other in list(run.points)[run.position[key] + 1 :] if other in alignment.links]
        return key in self.tentative or any(alignment.is_apart(run, other) for other in later[:3])

    def _try_without(self, key: str) -> None:
        """Two models may differ between two points and agree again after them, as when a scale is applied later."""
        alignment = self.alignment
        links = {other: link for other, link in alignment.links.items() if other != key}
        run = self._trial(links)
        if run is None:
            return
        counts, gaps = [], []
        for each in (alignment.ours, run):
            counts.append(sum(alignment.is_apart(each, other) for other in links))
            gaps.append(sum(min(alignment.gap(each, other, link), 2) for other, link in links.items()))
        call = alignment.ours.points[key]
        has_same_weights = is_exit(key) and not call.height
        has_same_weights &= any(each.name in alignment.weights for each in alignment.port.weights_of(call.path))
        is_idle = gaps[1] <= gaps[0] and key in self.tentative and not (has_same_weights and gaps[1] != gaps[0])
        if counts[1] < counts[0] or (counts[1] == counts[0] and is_idle):
            alignment.links, alignment.ours = links, run
