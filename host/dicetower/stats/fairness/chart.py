"""Draws a fairness report as text, with a bar for each face."""

from __future__ import annotations

from textwrap import wrap
from typing import TYPE_CHECKING, Any

from dicetower.stats.fairness.verdict_text import count
from dicetower.stats.fairness.verdicts import NO_EVIDENCE, SUSPECT, TOO_FEW

if TYPE_CHECKING:
    from collections.abc import Iterator

_WIDTH = 79
_BAR = 36
_EIGHTHS = " ▏▎▍▌▋▊▉"


def chart(rows: list[dict[str, Any]], *, everything: bool = False) -> Iterator[str]:
    """Draws the report. A player's own histogram is drawn only if suspect, or with `everything`."""
    for row in rows:
        people = row["players"]
        alone = f" · {people[0]['player']}" if len(people) == 1 else ""
        yield from _finding(_title(row) + alone, row, "", drawn=True)
        for each in people if len(people) > 1 else ():
            drawn = everything or each["verdict"] == SUSPECT
            yield from _finding(each["player"], each, "  ", drawn=drawn)
        yield ""
    if suspects := [_title(row) for row in rows if row["verdict"] == SUSPECT]:
        yield f"Suspect: {'; '.join(suspects)}."
    elif any(row["verdict"] != TOO_FEW for row in rows):
        yield "No die is suspect."
    else:
        yield "No die has enough rolls to judge yet."
    if any(row["verdict"] == NO_EVIDENCE for row in rows):
        yield "A mild bias is one face coming up half as often again as it should."


def _title(row: dict[str, Any]) -> str:
    return f"{row['name']} ({row['die']})" if row["name"] else f"{row['die']}, {row['source']}"


def _finding(title: str, finding: dict[str, Any], indent: str, *, drawn: bool) -> Iterator[str]:
    line = f"{indent}{title} | {count(finding['rolls'], 'roll')} | {finding['headline']}"
    if not drawn:
        yield line + (f" ({finding['more_rolls']} more)" * (finding["verdict"] == TOO_FEW))
        return
    yield line
    indent += "  "
    text = finding["text"]
    if finding["degrees"]:
        text += f" Chi-squared is {finding['chi_squared']:,.1f} on {finding['degrees']} df."
    yield from wrap(text, _WIDTH, initial_indent=indent, subsequent_indent=indent)
    for histogram in finding["histograms"]:
        yield from (indent + line for line in _bars(histogram))


def _bars(histogram: dict[str, Any]) -> Iterator[str]:
    most = max(bar["count"] for bar in histogram["bars"])
    cells = [(histogram["title"], "Rolled", "Expected", "")]
    for bar in histogram["bars"]:
        whole, part = divmod(round(bar["count"] / most * _BAR * 8), 8)
        drawn = "█" * whole + _EIGHTHS[part]
        cells.append((bar["face"], f"{bar['count']:,}", f"{bar['expected']:,.1f}", drawn))
    widths = [max(len(row[column]) for row in cells) for column in range(3)]
    for row in cells:
        yield "  ".join([*map(str.rjust, row, widths), row[3]]).rstrip()
