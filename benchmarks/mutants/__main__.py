"""The share of planted regressions that the default search catches.

    python -m benchmarks.mutants [--witnesses] [--keep FOLDER] [--pytest=OPTION] [NAME | GLOB | KIND | FRAMEWORK ...]

A mutant wraps one API of a real framework in the product's runners, and gives it a fault that a kernel could have.
`catalogue.py` lists them, as FRAMEWORK-OPERATOR-KIND. They were written from the kinds of fault, not from the search.

First a witness call, made without the product, must show the mutant's effect and none of a lower order. Then pytest
runs the operator's item with default settings, known findings on and an empty cache. PyTorch is the source, and the
target is the mutant's framework, or for PyTorch the first other one that has the operator. Mutants share a run unless
one's binding calls another's API. The items that fail are run again with nothing planted.

    killed     The item fails, and does not with nothing planted.
    survived   It does not fail. With no call changed, the search never made a call that shows the fault.
    invalid    The witness shows nothing, or the item says nothing about the mutant. It is left out of the score.

A fault of values is left out of calls that are being differentiated, and a fault of derivatives changes no value. A
call counts as changed once its derivatives are wrong, whether or not the search goes on to take them.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from .catalogue import MUTANTS
from .mutant import Mutant
from .scoring import Score, score, witnessed


def choose(patterns: Sequence[str]) -> list[Mutant]:
    chosen = set()
    for pattern in patterns:
        found = set()
        for name, mutant in MUTANTS.items():
            if fnmatchcase(name, pattern) or pattern in (mutant.kind, mutant.framework):
                found.add(name)
        if not found:
            kinds = ", ".join(dict.fromkeys(each.kind for each in MUTANTS.values()))
            sys.exit(f'no mutant matches "{pattern}". The frameworks are pt, tf, pd and ms, and the kinds are {kinds}')
        chosen |= found
    return [mutant for name, mutant in MUTANTS.items() if name in chosen]


def print_totals(scores: Mapping[str, Score], states: Sequence[str]) -> None:
    for field in ("kind", "framework"):
        groups: dict[str, Counter[str]] = {}
        for name, each in scores.items():
            groups.setdefault(getattr(MUTANTS[name], field), Counter())[each.state] += 1
        print(f"\n{field:20}" + "".join(f"{state:>10}" for state in states))
        for group, counts in groups.items():
            print(f"{group:20}" + "".join(f"{counts[state]:10}" for state in states))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--witnesses", action="store_true", help="only check that each mutant has an effect")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the output of each pytest run here")
    parser.add_argument("--pytest", action="append", default=[], metavar="OPTION", help="pass this to each run")
    parser.add_argument("patterns", nargs="*", default=["*"])
    args = parser.parse_args()
    mutants = choose(args.patterns)
    scores = witnessed(mutants)
    valid = [each for each in mutants if scores[each.name].state == "valid"]
    states = ["valid", "invalid"]
    if not args.witnesses:
        states = ["killed", "survived", "invalid"]
        if args.keep:
            args.keep.mkdir(parents=True, exist_ok=True)
            scores |= score(valid, Path(tempfile.mkdtemp(dir=args.keep)).resolve(), args.pytest)
        else:
            with tempfile.TemporaryDirectory(prefix="craft-mutants-") as folder:
                scores |= score(valid, Path(folder), args.pytest)
    for name, each in scores.items():
        print(f"{each.state:9}{name:50}{each.remark}".rstrip())
    print_totals(scores, states)
    counts = Counter(each.state for each in scores.values())
    print(f"\nof {len(scores)} mutants: " + ", ".join(f"{counts[state]} {state}" for state in states))


if __name__ == "__main__":
    main()
