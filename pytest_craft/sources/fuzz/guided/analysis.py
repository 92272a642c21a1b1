"""What the rows of a guided campaign show: how its measurements correlate, and how its failing models are built."""

from __future__ import annotations

import itertools
from array import array
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from pytest_craft.sources.fuzz.method import Row

MEASURED = ("time", "variety", "performance")
_STRUCTURE = ("round", "nodes", "vertices", "edges", "longest_path")
_MIN_ROWS = 3


def correlations(rows: Iterable[Mapping[str, str]]) -> list[dict[str, Any]]:
    """Pearson's r and Spearman's rho of each two measurements, with p-values. None where one of them is constant."""
    from scipy import stats

    cells = array("d")
    for row in rows:
        if row["time"]:
            cells.extend(float(row[name]) for name in MEASURED)
    columns = dict(zip(MEASURED, np.array(cells).reshape(-1, len(MEASURED)).T, strict=True))
    table = []
    for first, second in itertools.combinations(MEASURED, 2):
        x, y = columns[first], columns[second]
        defined = len(x) >= _MIN_ROWS and np.ptp(x) > 0 and np.ptp(y) > 0
        entry: dict[str, Any] = {"first": first, "second": second, "models": len(x)}
        for name, test in (("pearson", stats.pearsonr), ("spearman", stats.spearmanr)):
            entry[name] = entry[f"{name}_p"] = None
            if defined:
                coefficient, p_value = test(x, y)
                entry[name] = float(f"{coefficient:.4g}")
                entry[f"{name}_p"] = float(f"{p_value:.4g}")
        table.append(entry)
    return table


def failing(rows: Iterable[Mapping[str, str]]) -> list[Row]:
    table = []
    for row in rows:
        if not row["findings"]:
            continue
        entry: Row = {name: int(row[name]) for name in _STRUCTURE}
        entry["path_per_edge"] = round(int(row["longest_path"]) / int(row["edges"]), 3)
        for name in ("blamed", "faults", "findings", "model"):
            entry[name] = row[name]
        table.append(entry)
    return table
