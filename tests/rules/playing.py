"""Plays an action with given faces, on a table built by hand."""

from typing import NamedTuple

from shared_rules.dice.die import ENTERED
from shared_rules.games.play import Play
from shared_rules.games.story import Story
from shared_rules.games.telling import tell
from shared_rules.table.changes import apply
from shared_rules.table.entry import Entry, unpack_entry


class Played(NamedTuple):
    entry: Entry
    after: dict
    story: Story
    asked: list  # The kinds of dice, in order.

    @property
    def outcome(self):
        return self.entry.result["outcome"]


def entering(faces):
    """Answers each die with the next of the faces, which it uses up."""

    def answer(die):
        face = faces.pop(0)
        assert face in (die.faces or range(1, die.sides + 1))
        return [die.kind, face, ENTERED]

    return answer


def play(action, table, *faces, **params):
    before = repr(table)
    left = list(faces)
    roll = Play(action, params)
    entry = roll.advance(table, entering(left))
    assert isinstance(entry, Entry)
    assert not left
    assert repr(table) == before
    entry = unpack_entry(entry.pack())
    after = dict(table)
    assert apply(after, entry.changes) == []
    # Not through tell(), which would hide a fault behind its plain account.
    story = action.tell(entry, table)
    assert vars(tell(entry, action, table)) == vars(story)
    return Played(entry, after, story, [die.kind for die in roll.asked])
