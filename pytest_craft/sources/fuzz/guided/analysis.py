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

    cells = array("d", (float(row[name]) for row in rows if row["time"] for name in MEASURED))
    columns = dict(zip(MEASURED, np.array(cells).reshape(-1, len(MEASURED)).T, strict=True))
    table = []
    for first, second in itertools.combinations(MEASURED, 2):
        x, y = columns[first], columns[second]
        defined = len(x) >= _MIN_ROWS and np.ptp(x) > 0 and np.ptp(y) > 0
        entry: dict[str, Any] = {"first": first, "second": second, "models": len(x)}
        for name, test in (("pearson", stats.pearsonr), ("spearman", stats.spearmanr)):
            value, p = (float(f"{each:.4g}") for each in test(x, y)) if defined else (None, None)
            entry |= {name: value, f"{name}_p": p}
        table.append(entry)
    return table


def failing(rows: Iterable[Mapping[str, str]]) -> list[Row]:
    return [
        {name: int(row[name]) for name in _STRUCTURE}
        | {"path_per_edge": round(int(row["longest_path"]) / int(row["edges"]), 3)}
        | {name: row[name] for name in ("blamed", "faults", "findings", "model")}
        for row in rows
        if row["findings"]
    ]
