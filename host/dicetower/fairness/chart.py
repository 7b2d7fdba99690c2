"""A fairness report as text, with a bar for each face."""

from __future__ import annotations

from textwrap import wrap
from typing import TYPE_CHECKING, Any

from dicetower.fairness.verdicts import SUSPECT, TOO_FEW
from dicetower.fairness.wording import count

if TYPE_CHECKING:
    from collections.abc import Iterator

_WIDTH = 79
_BAR = 36
_EIGHTHS = " ▏▎▍▌▋▊▉"


def chart(rows: list[dict[str, Any]], *, everything: bool = False) -> Iterator[str]:
    """A player's own histogram is drawn only if it is suspect, or `everything` is wanted."""
    for row in rows:
        people = row["players"]
        title = f"{row['name']} ({row['die']})" if row["name"] else f"{row['die']}, {row['source']}"
        alone = f" · {people[0]['player']}" if len(people) == 1 else ""
        yield from _finding(title + alone, row, "", drawn=True)
        for each in people if len(people) > 1 else ():
            drawn = everything or each["verdict"] == SUSPECT
            yield from _finding(each["player"], each, "  ", drawn=drawn)
        yield ""
    suspects = sum(row["verdict"] == SUSPECT for row in rows)
    judged = sum(row["verdict"] != TOO_FEW for row in rows)
    if judged:
        yield f"Suspect: {suspects or 'none'} of the {judged} with enough rolls to judge."
    else:
        yield "No die has enough rolls to judge yet."


def _finding(title: str, finding: dict[str, Any], indent: str, *, drawn: bool) -> Iterator[str]:
    line = f"{indent}{title} | {count(finding['rolls'], 'roll')} | {finding['headline']}"
    if not drawn:
        yield line + (f" ({finding['more_rolls']} more)" * (finding["verdict"] == TOO_FEW))
        return
    yield line
    indent += "  "
    yield from wrap(finding["text"], _WIDTH, initial_indent=indent, subsequent_indent=indent)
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
