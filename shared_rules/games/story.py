"""What a game needs in order to put its results into words."""

from __future__ import annotations

_INITIALS = " hp str dex cha hps hpm exps awe con int mnd soc pc npc gm "


class Story:
    """What was tried, the verdict in a word or two, and the reasons for it."""

    def __init__(self, title: str, verdict: str, why: list[str]) -> None:
        self.title = title
        self.verdict = verdict
        self.why = why


def caption(word: str) -> str:
    """A game's word as people write it: max_hp is Max HP, and d6 stays d6."""
    parts = word.split("_")
    text = " ".join([part.upper() if f" {part} " in _INITIALS else part for part in parts])
    # MicroPython changes the case of ASCII alone, and both ends must write the same.
    if text[:1] >= "\x80" or (text[:1] == "d" and "0" <= text[1:2] <= "9"):
        return text
    return text[:1].upper() + text[1:]


def label_of(action: str) -> str:
    return caption(action.replace("-", "_"))


def signed(amount: int) -> str:
    return f"+{amount}" if amount >= 0 else str(amount)
