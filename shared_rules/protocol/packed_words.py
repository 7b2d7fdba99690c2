"""The 128 words that pack into one byte each.

Stored entries depend on every position here, so this list never changes. Any other word is
simply packed as text.
"""

# Not a tuple, whose strings MicroPython would keep apart from the same ones in other modules.
# fmt: off
WORDS = [
    "roll", "check", "group-check", "attack", "save", "task", "attribute", "damage",
    "undo", "edit", "import", "npc-attack", "take-cover", "find-weakness", "help", "heal",
    "rest", "use", "end", "make", "set", "add", "put", "push",
    "take", "drain", "expr", "who", "target", "skill", "difficulty", "hero",
    "reroll", "ability", "impaired", "bonus", "helpless", "needs", "otto", "story",
    "amount", "ally", "outcome", "total", "flags", "bonuses", "hits", "harder",
    "critical_success", "success", "failure", "critical_failure", "no_damage", "damaged",
    "scar", "wounded",
    "critical_damage", "dead", "hit", "miss", "critical", "abandoned", "name", "side",
    "seat", "pc", "npc", "conditions", "in_scene", "weapons", "wielded", "hp",
    "str", "dex", "cha", "max_hp", "max_str", "max_dex", "max_cha", "armor",
    "scars", "pounds", "items", "hero_tokens", "main", "skills", "equipment", "wounds",
    "statuses", "health", "out", "exhausted", "hps", "hpm", "level", "defence",
    "physical", "dexterity", "mental", "social", "athletics", "combat", "stealth", "know-how",
    "driving", "survival", "knowledge", "investigation", "perception", "negotiation",
    "manipulation", "empathy",
    "c12", "c8", "c6", "X", "d4", "d6", "d8", "d10",
    "d12", "turn", "scene", "uses", "used", "kind", "cover", "removed",
]
# fmt: on
