"""The action in the manual's page on adding a game works as it is printed."""

import re
from fractions import Fraction

from play_support import ROOT, entering, odds

from shared_rules.engine.play import Play


def test_the_climb():
    page = (ROOT / "docs/contributing/adding-a-game.md").read_text(encoding="utf-8")
    module = {}
    exec(re.search(r"```python\n# \S+/climb.py\n(.*?)```", page, re.DOTALL)[1], module)
    (climb,), table = module["ACTIONS"], {"a": {"name": "Al", "grip": 3}}
    entry = Play(climb, {"who": "a", "needs": 7}).advance(table, entering([2, 4]))
    assert (climb.describe(entry, table).why, len(entry.changes)) == (["6 vs 7"], 1)
    assert odds(climb, table, who="a", needs=7)["success"] == Fraction(7, 12)
