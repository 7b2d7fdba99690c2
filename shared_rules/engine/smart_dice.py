"""Puts a smart die's throw into a roll that is waiting."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.dice.die import SOURCES

if TYPE_CHECKING:
    from shared_rules.dice.die import Die, Throw
    from shared_rules.engine.play import Play


def throw_key(play: Play, throw: Throw) -> str:
    """Returns a key that is constant while one throw's dice come in, and differs for the next."""
    return f"{len(play.asked) + len(throw.dice) - len(throw.faces)}/{throw.purpose}"


def missing(throw: Throw) -> dict[int, Die]:
    """Returns the dice that are still to come, by their places in the whole throw."""
    places = [place for place, face in enumerate(throw.faces) if face is None]
    return dict(zip(places, throw.dice))


def fill(play: Play, throw: Throw, place: int, number: int) -> bool:
    """Puts a die's nth face in that place of the throw. Returns False if it does not fit there."""
    dice = missing(throw)
    die = dice.get(place)
    if die is None or not 1 <= number <= die.sides:
        return False
    # Dice go to the first place of their kind, but each player's has to stay their own.
    early = [1 for other in dice if other < place and dice[other].kind == die.kind]
    play.dice.append([die.kind, die.face(number - 1), SOURCES.index("smart")])
    play.purposes.append([throw.purpose, place] if early else throw.purpose)
    return True
