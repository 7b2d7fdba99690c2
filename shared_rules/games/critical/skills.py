"""The four attributes, the three skills under each, and the levels of difficulty."""

from __future__ import annotations

ATTRIBUTES = ("physical", "dexterity", "mental", "social")
# fmt: off
SKILLS = (
    "athletics", "combat", "stealth",
    "know-how", "driving", "survival",
    "knowledge", "investigation", "perception",
    "negotiation", "manipulation", "empathy",
)
LEVELS = (
    ("easy", 1), ("medium", 2), ("hard", 3), ("very_hard", 4), ("extreme", 5), ("impossible", 6),
)
# fmt: on


def attribute_of(skill: str) -> str:
    return ATTRIBUTES[SKILLS.index(skill) // 3]
