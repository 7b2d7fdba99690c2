"""The game's titles and dice, which a handheld reads without loading its rules."""

TITLE = "Critical: Foundation"
SHORT_TITLE = "Critical"
OWN_DICE = (12, 8, 6)  # The sides of each die that `die_of` in dice.py makes.
