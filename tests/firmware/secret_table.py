"""A table with secrets on it, each spelled in a letter that nothing else on a screen has."""

from dicetower.campaign.samples import read_sample
from dicetower.campaign.sheet_conversion import ids_by_name
from tests.support.button_driver import CODE

LURKER, SPY, WEAKNESS = "ЖЖЖЖ", "ДДДД", "ЯЯЯЯ"


def secret_party(game):
    """The sample's, with a hidden foe, a hidden ally, and a Guide who is an ally in the open."""
    _, party = read_sample(game)
    people = party["characters"]
    foe = people[-1]
    if game == "critical":
        foe["weakness"] = {"name": WEAKNESS, "effect": {"bonus": {"combat": 1}}}
    people.insert(0, foe | {"name": LURKER, "hidden": True})
    people.append(foe | {"name": SPY, "side": "ally", "hidden": True})
    people.append(foe | {"name": "Guide", "side": "ally"})
    return party


def give_to(player, *names):
    ids = ids_by_name(player.table())
    player.stored().assign({"role": "player", "characters": [ids[name] for name in names]})
    player.wait()


def share(player):
    player.stored().assign({"role": "shared", "code": "".join(key[0] for key in CODE)})
    player.wait()


def asks_for_code(player):
    return player.text()[0].startswith("The GM's code")


def unlocked(player):
    return "GM" in player.text()[0].split("  ")[-1].split() and not asks_for_code(player)


PARTS_ROWS = ("Beam", "Encoder", "Buzzer", "Self-test")  # On the Handheld screen.


def rows(player):
    """The left side of each row of a list, from the cursor round."""
    found = []
    while (row := player.selected().partition("  ")[0]) not in found:
        found.append(row)
        player.press("down")
    return found
