"""Draws odds as a bar chart in text."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from shared_rules.engine.result_text import caption

_BAR = 40
_MOST_ROWS = 40
_TAIL = Fraction(1, 2000)  # In a long chart, the totals at either end that share one row.
_EIGHTHS = " ▏▎▍▌▋▊▉"


def chart(report: dict[str, Any]) -> list[str]:
    if "totals" not in report:
        chances = {caption(name): Fraction(text) for name, text in report["outcomes"].items()}
        return _rows([(name, chance, _exactly(chance)) for name, chance in chances.items()])
    rows = [
        (str(low) if low == high else f"{low} to {high}", chance, percent(or_more))
        for low, high, chance, or_more in spans(report)
    ]
    mean = Fraction(report["mean"])
    exact = f" ({mean})" if mean.denominator > 1 and _exactly(mean) else ""
    lines = _rows(rows, ("Total", "Chance", "Or more"))
    return [*lines, f"Mean {float(mean):.2f}{exact}", *filter(None, [report.get("note")])]


def spans(report: dict[str, Any]) -> list[tuple[int, int, Fraction, Fraction]]:
    """Gives each row's lowest and highest total, their chance, and the chance of that or more."""
    chances = {int(total): Fraction(text) for total, text in report["totals"].items()}
    rows, left = [], Fraction(1)
    for group in _grouped(chances):
        chance = sum(group.values(), Fraction())
        rows.append((min(group), max(group), chance, left))
        left -= chance
    return rows


def percent(chance: Fraction) -> str:
    """Formats a chance, never rounding the unlikely to impossible or the likely to certain."""
    if 0 < chance < Fraction(1, 1000):
        return "<0.1%"
    return ">99.9%" if Fraction(999, 1000) < chance < 1 else f"{float(chance):.1%}"


def _exactly(chance: Fraction) -> str:
    return str(chance) if chance.denominator < 10**9 else ""


def _grouped(chances: dict[int, Fraction]) -> list[dict[int, Fraction]]:
    """Makes a row for each total, or if those are too many, for each span of them."""
    if len(chances) <= _MOST_ROWS:
        return [{total: chance} for total, chance in chances.items()]
    below, middle = Fraction(), []
    for total, chance in chances.items():
        if below + chance > _TAIL and below < 1 - _TAIL:
            middle.append(total)
        below += chance
    span = -(-(middle[-1] - middle[0] + 1) // (_MOST_ROWS - 2))
    groups: dict[int, dict[int, Fraction]] = {}
    for total, chance in chances.items():
        row = _MOST_ROWS if total > middle[-1] else max(-1, (total - middle[0]) // span)
        groups.setdefault(row, {})[total] = chance
    return list(groups.values())


def _rows(rows: list[tuple[str, Fraction, str]], heading: tuple[str, ...] = ()) -> list[str]:
    most = max(chance for _, chance, _ in rows)
    cells = [(*heading, "")] if heading else []
    for name, chance, aside in rows:
        whole, part = divmod(round(chance / most * _BAR * 8), 8)
        cells.append((name, percent(chance), aside, "█" * whole + _EIGHTHS[part]))
    widths = [max(len(row[column]) for row in cells) for column in range(3)]
    return ["  ".join([*map(str.rjust, row, widths), row[3]]).rstrip() for row in cells]
