"""Plays seeded actions and prints all that they give. Runs under CPython and MicroPython alike.

Usage: seeded_play.py FILE COUNT, where FILE holds a packed table.
"""

import sys
from binascii import hexlify

from shared_rules.dice.random_source import FairSource, below
from shared_rules.engine.definitions import (
    CHARACTER,
    CHOICE,
    FLAG,
    ITEM,
    LATE,
    NOTATION,
    NUMBER,
    load_game,
)
from shared_rules.engine.entry_text import describe, describe_effects
from shared_rules.engine.play import Choice, Play
from shared_rules.errors import Refusal
from shared_rules.protocol.packing import pack, unpack
from shared_rules.state.changes import apply, effects_between
from shared_rules.state.entry import Author, unpack_entry
from shared_rules.state.sheets import seated

# A handheld offers these by itself, in every game.
COMMON = "end-turn end-fight remove remove-fallen named-roll save-roll forget-roll"
ROLLS = ("d6", "2d6+1", "4D6kh3", "d4!", "3d6", "d20-3")
WORDS = ("Zed", "étourdi", "Old Rope", "龍")
NUMBERS = (-120, -6, 0, 1, 1, 2, 2, 3, 3, 4, 6, 12, 30, 75, 150, 600)
SPECIAL = {20: (1, 20), 100: (1, 42, 42, 42, 99, 100), 1000: (42, 995, 1000)}


class Evening:
    """Plays random actions and parameters, favouring those with dice and those that are due."""

    def __init__(self, table, seed):
        self.start, self.table = table, dict(table)
        self.game = load_game(table[""]["game"])
        self.source = FairSource(seed.encode())
        self.author = Author(self.source.tag(5), self.source.tag(6))
        self.choices = []
        actions = [self.game.action(name) for name in self.game.names()]
        self._actions = actions + [action for action in actions if action.dice]
        self._actions += [
            action for action in actions if action.name[-6:] in ("attack", "task")
        ] * 4
        self._last = None

    def pick(self, options):
        return options[below(len(options), self.source.byte)]

    def _values(self, param, params):
        table = self.table
        offered = param.offers(table, params) if param.offers else []
        if param.kind == CHARACTER:
            allowed = [each for each in seated(table) if param.allows(table[each])]
            among = params.get(param.among, allowed)
            return allowed + offered * 2 + (among if isinstance(among, list) else [among]) * 3
        if param.kind == NUMBER:
            low, high = param.options
            return [number for number in NUMBERS if low <= number <= high] + [low]
        kinds = {FLAG: [True], CHOICE: param.options, ITEM: offered, NOTATION: ROLLS}
        return kinds.get(param.kind, offered + list(WORDS))

    def _on_a_menu(self):
        """Sometimes picks from a menu, since some actions make sense only for a moment."""
        who = self.pick([""] + seated(self.table))  # noqa: RUF005
        names = self.game.menu(self.table, who).split()[:3]
        if not (who and names) or self.pick(range(4)):
            return None
        action = self.game.action(self.pick(names))
        for param in action.params[:1]:
            if param.name == "who":
                return action, {"who": [who] if param.many else who}
        return action, {}

    def set_up(self):
        """An action and its parameters, which the rule may yet refuse."""
        due = self.game.due(self.table, self._last)
        if due and self.pick((True, False)):
            action, params = self.game.action(due[0]), dict(due[1])
        else:
            action, params = self._on_a_menu() or (self.pick(self._actions), {})
        for param in action.params:
            usual = param.start is not None or param.name == "who"
            wanted = param.required or self.pick((True, False, usual, usual))
            if wanted and param.when != LATE and param.name not in params:
                values = self._values(param, params)
                if values:
                    picked = sorted({self.pick(values) for _ in range(self.pick((1, 1, 2)))})
                    params[param.name] = picked if param.many else picked[0]
                elif param.required:
                    raise Refusal("there is nothing to pick")
        return action, params

    def _throw(self, die):
        """Throws a die that favours the special faces, which fair dice would seldom reach."""
        if die.kind in SPECIAL and self.pick((True, False)):
            return [die.kind, self.pick(SPECIAL[die.kind]), 1]
        return self.source.throw(die)

    def play(self, action, params):
        """Plays an action, and returns the entry and its effects on the table."""
        play = Play(action, params)
        entry = play.advance(self.table, self._throw)
        while isinstance(entry, Choice):
            self.choices.append(entry.note + "/".join([label for _, label in entry.options]))
            play.params[entry.name] = self.pick(entry.options)[0]
            entry = play.advance(self.table, self._throw)
        self.author.sign(entry, "Campgn", 0)
        entry.name_newcomers()
        before = dict(self.table)
        assert apply(self.table, entry.changes) == []
        self._last = entry
        return entry, effects_between(before, self.table)

    def start_again(self):
        """Resets the table, since otherwise everyone would soon be dead."""
        self.table, self._last = dict(self.start), None


def main():
    with open(sys.argv[1], "rb") as file:  # noqa: PTH123
        evening = Evening(unpack(file.read()), "an evening")
    game = evening.game
    for turn in range(int(sys.argv[2])):
        if turn % 30 == 0:
            evening.start_again()
        table = evening.table
        try:
            action, params = evening.set_up()
            entry, effects = evening.play(action, params)
        except Refusal as refusal:
            print("refused", str(refusal))
            continue
        story = describe(unpack_entry(entry.pack()), action, table)
        print("entry", hexlify(entry.pack()).decode())
        print("story", story.title, "|", story.verdict, "|", " / ".join(story.why))
        print(
            "effects", hexlify(pack(effects)).decode(), " / ".join(describe_effects(effects, table))
        )
        print("table", game.summary(table[""]), game.menu(table, ""))
        for each in seated(table):
            print(game.brief(table[each]), game.menu(table, each))
    print("choices", *evening.choices)


if __name__ == "__main__":
    main()
