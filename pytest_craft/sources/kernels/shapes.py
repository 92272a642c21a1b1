"""Which sizes a kernel's cases may have. Equal sizes of its examples stay equal, and the rest is found by trying."""

from __future__ import annotations

import itertools
import math
import string
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from pytest_craft.catalog.schema import BATCH
from pytest_craft.errors import UsageError
from pytest_craft.program.tensor import Tensor
from pytest_craft.sources.kernels.examples import Examples
from pytest_craft.strategies.layout import Shape

#: Whether a call with these shapes and integer options is taken. The last argument says whether the sizes have grown.
Accepts = Callable[[Mapping[str, Shape], Mapping[str, int], bool], bool]
#: Up to this many other sizes may have to follow one.
_FOLLOWERS = 3
_LEAST = (1, 2, 3, 4, 8, 16, 32, 64, 128)


@dataclass(frozen=True)
class Lengths:
    """The values that a letter can have."""

    step: int = 1
    is_power: bool = False
    least: int = 1

    def nearest(self, wish: int) -> int:
        """Upwards. An empty axis is a class of its own."""
        if wish <= 0:
            return 0
        wish = max(wish, self.least)
        if self.is_power:
            return 1 << (wish - 1).bit_length()
        return -(-wish // self.step) * self.step

    def after(self, length: int) -> list[int]:
        """The next three. One or two may pass by an accident of broadcasting."""
        found = [self.nearest(length + 1)]
        while len(found) < 3:
            found.append(self.nearest(found[-1] + 1))
        return found

    def describe(self) -> str:
        words = ["a power of two"] if self.is_power else [f"a multiple of {self.step}"] * (self.step > 1)
        return " and ".join(words + [f"at least {self.least}"] * (self.least > self.step))


@dataclass(frozen=True)
class Size:
    """A number times some letters, plus a number and perhaps a letter that may be 0."""

    factor: Fraction
    letters: tuple[str, ...] = ()
    offset: int = 0
    slack: str = ""

    def of(self, values: Mapping[str, int]) -> Fraction:
        product = self.factor * math.prod(values[letter] for letter in self.letters)
        return product + self.offset + values.get(self.slack, 0)

    @property
    def text(self) -> str:
        factors = [str(self.factor.numerator)] * (self.factor.numerator != 1 or not self.letters)
        text = " * ".join([*factors, *self.letters])
        if self.factor.denominator != 1:
            text += f" // {self.factor.denominator}"
        for term in filter(None, (self.offset, self.slack)):
            text += f" + {term}"
        return text


@dataclass
class Shapes:
    #: For each tensor, its axes after any batch; and for each integer that follows a size, that one.
    axes: dict[str, list[Size]] = field(default_factory=dict)
    options: dict[str, Size] = field(default_factory=dict)
    lengths: dict[str, Lengths] = field(default_factory=dict)
    slacks: list[str] = field(default_factory=list)
    #: The tensors whose rank differs among the examples, and the ranks that their leading axes have there.
    batched: list[str] = field(default_factory=list)
    batch_ranks: list[int] = field(default_factory=list)

    def texts(self, name: str) -> list[str]:
        return [BATCH] * (name in self.batched) + [size.text for size in self.axes[name]]


@dataclass(eq=False)
class _Group:
    """Axes that are equal in every example, or one integer option."""

    #: None where its tensors are left out.
    seen: list[int | None]
    #: In the example from which it is probed.
    length: int
    size: Size
    is_option: bool = False
    is_fixed: bool = False

    def equals(self, seen: Sequence[int | None]) -> bool:
        both = [pair for pair in zip(self.seen, seen, strict=True) if None not in pair]
        return bool(both) and all(own == other for own, other in both)


def shapes_of(examples: Examples, multiples: Mapping[tuple[str, int], int], accepts: Accepts) -> Shapes:
    return _Inference(examples, multiples, accepts).shapes()


def _batch(examples: Examples) -> dict[str, list[Shape]]:
    """For each tensor whose rank differs among the examples, its leading axes in each."""
    leading = {}
    for name in examples.tensors:
        shapes = [each.shape for each in examples.all_of(name)]
        rank = min(map(len, shapes))
        if any(len(shape) > rank for shape in shapes):
            leading[name] = [shape[: len(shape) - rank] for shape in shapes]
    if len(set(map(tuple, leading.values()))) > 1:
        raise UsageError(
            f"has examples whose ranks differ, and in which {' and '.join(leading)} do not share their leading axes. "
            "Make one check for each rank"
        )
    return leading


class _Inference:
    """Every size begins as the example's number, and becomes a letter if the calls with other values are taken."""

    def __init__(self, examples: Examples, multiples: Mapping[tuple[str, int], int], accepts: Accepts) -> None:
        self.examples, self.base, self.multiples, self.accepts = examples, examples.base, multiples, accepts
        self.leading = _batch(examples)
        self.groups: list[_Group] = []
        self.axes = {name: self._grouped(name) for name in examples.tensors}
        self.options = dict(self._integer_options())
        #: Each letter's value in the example.
        self.values: dict[str, int] = {}
        self.result = Shapes(batched=list(self.leading))
        names = [*string.ascii_uppercase, *(f"S{number}" for number in range(100))]
        self._letters = iter([name for name in names if name not in self.base])
        self._letter_of = {group: next(self._letters) for group in self.groups if not group.is_fixed}

    def _grouped(self, name: str) -> list[_Group]:
        found = []
        for axis in range(-min(each.ndim for each in self.examples.all_of(name)), 0):
            seen = [row[name].shape[axis] if isinstance(row[name], Tensor) else None for row in self.examples.rows]
            group = next((each for each in self.groups if each.equals(seen)), None)
            if group is None:
                length = self.examples.tensors[name].shape[axis]
                # An axis of 1 may be one that broadcasts.
                group = _Group(seen, length, Size(Fraction(length)), is_fixed=max(filter(None, [1, *seen])) == 1)
                self.groups.append(group)
            group.is_fixed |= name in self.examples.weights[0].values() or not group.length
            found.append(group)
        return found

    def _integer_options(self) -> Iterator[tuple[str, _Group]]:
        for name, value in self.base.items():
            seen = [row[name] for row in self.examples.rows]
            if all(type(each) is int for each in seen) and value > 1:
                yield name, _Group(seen, value, Size(Fraction(value)), is_option=True)

    def shapes(self) -> Shapes:
        for group in sorted(self._letter_of, key=lambda each: each.length):
            if not group.size.letters:
                self._free(group)
        free = [group for group in self._letter_of if group.size == self._alone(group)]
        for shorter, longer in itertools.permutations(free, 2):
            self._keep_order(shorter, longer)
        for letter in self.result.lengths:
            self._find_least(letter)
        self.result.axes = {name: [group.size for group in groups] for name, groups in self.axes.items()}
        self.result.options = {name: group.size for name, group in self.options.items() if group.size.letters}
        self.result.batch_ranks = sorted({len(shape) for shapes in self.leading.values() for shape in shapes})
        return self.result

    def _alone(self, group: _Group) -> Size:
        return Size(Fraction(1), (self._letter_of[group],))

    def _takes(self, changes: Mapping[_Group, Size], values: Mapping[str, int], is_grown: bool = True) -> bool:
        """Whether the example is taken with these groups and letters changed."""
        lengths = {}
        for group in (*self.groups, *self.options.values()):
            length = changes.get(group, group.size).of({**self.values, **values})
            if length.denominator != 1 or length < 0:
                return False
            lengths[group] = int(length)
        shapes = {}
        for name, groups in self.axes.items():
            shape = self.examples.tensors[name].shape
            shapes[name] = (*shape[: len(shape) - len(groups)], *(lengths[group] for group in groups))
        if any(shapes[name][axis] % step for (name, axis), step in self.multiples.items()):
            return False
        return self.accepts(shapes, {name: lengths[group] for name, group in self.options.items()}, is_grown)

    def _free(self, group: _Group) -> None:
        letter = self._letter_of[group]
        steps = [step for step in range(1, group.length + 1) if group.length % step == 0]
        candidates = [Lengths(step) for step in steps] + [Lengths(is_power=True)] * (group.length.bit_count() == 1)
        for followers in self._followers(group):
            changes = {group: self._alone(group), **followers}
            for lengths in candidates:
                if all(self._takes(changes, {letter: each}) for each in lengths.after(group.length)):
                    self.values[letter], self.result.lengths[letter] = group.length, lengths
                    for each, size in changes.items():
                        each.size = size
                    for follower in followers:
                        self._loosen(follower)
                    return

    def _followers(self, group: _Group) -> Iterator[dict[_Group, Size]]:
        """The ways in which other sizes may follow this one, the simplest first. An equal option follows if it can."""
        equal = {each: self._alone(group) for each in self.options.values() if each.equals(group.seen)}
        if equal:
            yield equal
        yield {}
        letter = self._letter_of[group]
        ways = []
        for other in (*self._letter_of, *self.options.values()):
            size = other.size
            if other in equal or (not other.is_option and other.length <= group.length) or size.offset or size.slack:
                continue
            own = []
            if not size.letters and other.length > group.length:
                own.append((other, Size(Fraction(1), (letter,), other.length - group.length)))
            if other.length % group.length == 0 or other.is_option or 2 * other.length % group.length == 0:
                own.append((other, Size(size.factor / group.length, (*size.letters, letter))))
            ways.append(own)
        for count in range(1, _FOLLOWERS + 1):
            for chosen in itertools.combinations(ways, count):
                for followers in itertools.product(*chosen):
                    yield equal | dict(followers)

    def _loosen(self, follower: _Group) -> None:
        """It may be any multiple of the size that it follows, as query heads are; or anything above, as a table is."""
        size = follower.size
        if follower.is_option or size.factor.denominator != 1:
            return
        letter = self._letter_of[follower]
        if size.offset:
            looser, value = replace(size, offset=0, slack=letter), size.offset
            tried = [0, value + 1, value + 2]
        else:
            looser, value = Size(Fraction(1), (*size.letters, letter)), size.factor.numerator
            tried = Lengths().after(value)
        if value and letter not in self.values and all(self._takes({follower: looser}, {letter: n}) for n in tried):
            follower.size, self.values[letter] = looser, value
            if looser.slack:
                self.result.slacks.append(letter)
            else:
                self.result.lengths[letter] = Lengths()

    def _keep_order(self, shorter: _Group, longer: _Group) -> None:
        """Where one size may not pass another, the longer becomes the shorter plus something."""
        short, long = self._letter_of[shorter], self._letter_of[longer]
        lengths = self.result.lengths
        if shorter.length > longer.length or short not in lengths or lengths.get(long) != Lengths():
            return
        if sum(long in group.size.letters for group in (*self.groups, *self.options.values())) > 1:
            return
        length = lengths[short].after(shorter.length)[-1]
        if self._takes({}, {short: length, long: length - 1}) or not self._takes({}, {short: length, long: length}):
            return
        longer.size = Size(Fraction(1), (short,), slack=long)
        self.values[long] = longer.length - shorter.length
        self.result.slacks.append(long)
        del lengths[long]

    def _find_least(self, letter: str) -> None:
        lengths, least = self.result.lengths[letter], self.values[letter]
        for length in dict.fromkeys(map(lengths.nearest, _LEAST)):
            if length < least and self._takes({}, {letter: length}, is_grown=False):
                least = length
        self.result.lengths[letter] = replace(lengths, least=least)
