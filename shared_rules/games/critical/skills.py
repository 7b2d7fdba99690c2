"""The four attributes, and the three skills under each."""

from __future__ import annotations

ATTRIBUTES = ("physical", "dexterity", "mental", "social")
# fmt: off
SKILLS = (
    "athletics", "combat", "stealth",
    "know-how", "driving", "survival",
    "knowledge", "investigation", "perception",
    "negotiation", "manipulation", "empathy",
)
# fmt: on


def attribute_of(skill: str) -> str:
    return ATTRIBUTES[SKILLS.index(skill) // 3]
