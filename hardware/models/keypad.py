"""Where the six switches sit on their perfboard. The case and the layout drawing both follow it."""

from typing import NamedTuple

PITCH_MM = 2.54
COLUMNS, ROWS = 24, 10
BOARD_MM = (70.0, 30.0, 1.6)
SWITCH_WIDTH_MM = 6.0


class Switch(NamedTuple):
    """A switch, by the holes of its legs: from 1 at the top left, seen from the switches' side."""

    columns: tuple[int, int]
    rows: tuple[int, int]

    def centre_mm(self) -> tuple[float, float]:
        """Returns its centre, from the middle of the board, with y towards the display."""
        column, row = sum(self.columns) / 2, sum(self.rows) / 2
        return (column - (COLUMNS + 1) / 2) * PITCH_MM, ((ROWS + 1) / 2 - row) * PITCH_MM


# The legs span 4 holes by 3. Left and right are turned, which makes the cross symmetrical.
SWITCHES = {
    "up": Switch((5, 8), (1, 3)),
    "down": Switch((5, 8), (8, 10)),
    "left": Switch((2, 4), (4, 7)),
    "right": Switch((9, 11), (4, 7)),
    "ok": Switch((20, 23), (3, 5)),
    "back": Switch((15, 18), (6, 8)),
}
