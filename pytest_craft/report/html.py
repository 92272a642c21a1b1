"""report.html: one file that works offline."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

from pytest_craft.engine.finding import Finding, ItemResult
from pytest_craft.report.summary import distinct_findings, summary_lines
from pytest_craft.report.text import describe, headline

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem; }
pre { background: #f4f4f4; padding: .75rem; overflow-x: auto; }
summary { cursor: pointer; }
td, th { padding: .1rem .6rem; text-align: left; }
.passed { background: #dff3df; } .xfailed { background: #fdf3d0; } .failed, .error { background: #fadada; }
"""


def _finding(finding: Finding) -> str:
    reason = f"<p>{escape(finding.reason)}</p>" if finding.reason else ""
    script = f"<details><summary>{escape(finding.repro)}</summary><pre>{escape(finding.script)}</pre></details>"
    body = f"{reason}<pre>{escape(describe(finding))}</pre>{script}"
    return f"<details{'' if finding.known else ' open'}><summary>{escape(headline(finding))}</summary>{body}</details>"


def _matrix(results: Sequence[ItemResult]) -> str:
    cells = {(each.operator, f"{each.source}:{each.target}"): each for each in results}
    operators, pairs = (sorted({key[axis] for key in cells}) for axis in (0, 1))
    rows = ["<th>operator</th>" + "".join(f"<th>{escape(pair)}</th>" for pair in pairs)]
    for operator in operators:
        row = [cells.get((operator, pair)) for pair in pairs]
        shown = (
            f'<td class="{each.outcome}" title="{escape(each.message)}">{each.outcome}</td>' if each else "<td></td>"
            for each in row
        )
        rows.append(f"<th>{escape(operator)}</th>{''.join(shown)}")
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def page(results: Sequence[ItemResult]) -> str:
    findings = distinct_findings(results)
    parts = ["<h1>pytest-craft report</h1>", f"<pre>{escape(chr(10).join(summary_lines(results)))}</pre>"]
    for title, known in (("New findings", False), ("Known findings", True)):
        if shown := [_finding(each) for each in findings if each.known == known]:
            parts += [f"<h2>{title}</h2>", *shown]
    parts += ["<h2>Items</h2>", _matrix(results)]
    head = f'<meta charset="utf-8"><title>pytest-craft report</title><style>{_STYLE}</style>'
    return f'<!doctype html>\n<html lang="en"><head>{head}</head><body>\n' + "\n".join(parts) + "\n</body></html>\n"
