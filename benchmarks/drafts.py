"""The share of drawn inputs that an API accepts, for drafts from documentation alone and with probing.

For each framework, a seed picks APIs among the functions that take a tensor and that may be called. Each API gets the
same number of cases, so one with no usable draft counts as all invalid. The cases are not those that probing saw.
"""

from __future__ import annotations

import argparse
import random
import re
from statistics import mean

from pytest_craft.authoring.documentation import safety
from pytest_craft.authoring.documentation.library import Library
from pytest_craft.authoring.drafts.draft import Draft, from_doc
from pytest_craft.authoring.drafts.probing import probe
from pytest_craft.authoring.progress import progress
from pytest_craft.errors import CraftError
from pytest_craft.runner.client import RunnerOptions
from pytest_craft.runner.outcome import make_job
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Target, installed_targets, parse_target
from pytest_craft.strategies.sampler import Sampler

NAMESPACES = {
    "pt": r"torch(\.nn\.functional|\.linalg|\.fft|\.special)?",
    "tf": r"tf(\.math|\.nn|\.linalg|\.signal|\.bitwise)?",
    "pd": r"paddle(\.nn\.functional|\.linalg|\.fft)?",
    "ms": r"mindspore\.ops",
    "jx": r"jax\.(numpy|nn|lax|numpy\.linalg|numpy\.fft|scipy\.special)",
}
FLAVOURS = ("normal", "uniform", "ties", "wide")


def population(library: Library, target: Target) -> list[str]:
    """One name for each function that has a docstring, in-place variants aside."""
    pattern = NAMESPACES[target.framework] + r"\.[a-z]\w*(?<!_)"
    names = sorted(name for name in library.members(target.spec.root) if re.fullmatch(pattern, name))
    library.fetch(names)
    docs = [library[name] for name in names if not library.absence(name)]
    usable = [doc for doc in docs if doc.summary and not doc.is_class and not safety.refusal(doc)]
    return sorted({doc.identity: doc.api for doc in usable if any(e.is_tensor for e in doc.parameters)}.values())


def valid_share(draft: Draft, pool: Pool, target: Target, count: int, seed: int) -> float:
    try:
        op = draft.operator
        rng, cases = random.Random(f"{seed} {draft.doc.api}"), []
        for number in range(count):
            sampler = Sampler(op, rng.choice(op.dtypes), f"benchmark {seed} {number}")
            if (layout := sampler.layout(sizes=(1, 5))) is not None:
                cases.append(sampler.case(layout, flavour=FLAVOURS[number % len(FLAVOURS)]))
    except CraftError:
        return 0
    outcomes = pool[target].run([make_job(case, op, target.framework) for case in cases])
    return sum(each.outputs is not None for each in outcomes) / count


def measure(target: Target, args: argparse.Namespace) -> str:
    documented, probed, dtypes = [], [], []
    with Pool(RunnerOptions(timeout=5)) as pool:
        library = Library(pool)
        apis = population(library, target)
        for api in progress(random.Random(args.seed).sample(apis, min(args.apis, len(apis))), target.name):
            try:
                draft = from_doc(library[api])
            except CraftError as error:
                documented.append(0.0)
                probed.append(0.0)
                failure = str(error)
            else:
                corrected, failure = probe(draft, pool, target)
                documented.append(valid_share(draft, pool, target, args.cases, args.seed))
                probed.append(valid_share(corrected, pool, target, args.cases, args.seed))
                dtypes += [] if failure else [(len(corrected.operator.dtypes), probed[-1])]
            if args.verbose:
                print(f"{api:<55} {documented[-1]:4.0%} {probed[-1]:4.0%}  {failure[:150]}")
    counts, shares = zip(*dtypes, strict=True) if dtypes else ([0], [0])
    cells = [
        f"{len(probed)} of {len(apis)}",
        f"{mean(documented):.0%}",
        f"{mean(probed):.0%}",
        f"{len(dtypes)}",
        f"{mean(shares):.0%}",
        f"{mean(counts):.1f}",
    ]
    return f"| {target.name} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("frameworks", nargs="*", help="default: all that are installed")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--apis", type=int, default=100)
    parser.add_argument("--cases", type=int, default=12, help="an API")
    parser.add_argument("--verbose", action="store_true", help="print each API's shares")
    args = parser.parse_args()
    rows = [measure(target, args) for target in [*map(parse_target, args.frameworks)] or installed_targets()]
    print(
        "| Framework | APIs | Documentation alone | With probing | Working drafts | Valid in those | Dtypes a draft |"
    )
    print("|---" * 7 + "|", *rows, sep="\n")


if __name__ == "__main__":
    main()
