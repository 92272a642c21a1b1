"""Run the catalogue on a dispatch mode with eight planted faults, or on one with none.

    python benchmarks/backends/run.py [--clean] [--report DIR] [pytest's options, such as -n 2]

A fault is named if a new finding goes wrong in its kernel. Any new finding that goes wrong in none of them is other.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

PLANTED = (
    "aten.mm.default",
    "aten.cumsum.default",
    "aten.erfinv.default",
    "aten.leaky_relu_backward.default",
    "aten.avg_pool2d.default",
    "aten.minimum.default",
    "aten.softplus.default",
    "aten.remainder.Tensor",
)


def score(report: dict, planted: tuple[str, ...]) -> bool:
    new = {each["id"]: each for each in report["findings"] if not each["known"]}
    named = 0
    for kernel in planted:
        own = [each for each in new.values() if kernel in each["kernels"]]
        operators = sorted({each["operator"] for each in own})
        named += bool(own)
        print(f"{kernel}: {len(own)} findings in {len(operators)} operators: {' '.join(operators)}")
    other = [name for name, each in new.items() if not set(each["kernels"]) & set(planted)]
    errors = [each["id"] for each in report["items"] if each["outcome"] == "error"]
    print(f"named: {named} of {len(planted)}; new findings: {len(new)}; other findings: {len(other)} {other}")
    print(f"items: {len(report['items'])}; errors: {len(errors)} {errors}; CPU-seconds: {report['cpu_seconds']:.0f}")
    return named == len(planted) and not other and not errors


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--clean", action="store_true", help="the mode without faults")
    parser.add_argument("--report", type=Path, help="keep the report in this folder")
    args, options = parser.parse_known_args()
    target, planted = ("clean", ()) if args.clean else ("mine", PLANTED)
    with tempfile.TemporaryDirectory() as folder:
        report = (args.report or Path(folder)).resolve()
        options += [f"--craft-pair=pt:{target}", f"--craft-report={report}", "-p", "no:cacheprovider", "--tb=no", "-q"]
        subprocess.run([sys.executable, "-m", "pytest", *options], cwd=Path(__file__).parent)
        return int(not score(json.loads((report / "report.json").read_text()), planted))


if __name__ == "__main__":
    sys.exit(main())
