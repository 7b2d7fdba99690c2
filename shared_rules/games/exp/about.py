"""The game's titles and dice, which a handheld reads without loading its rules."""

TITLE = "EXP"
SHORT_TITLE = "EXP"
OWN_DICE = ()
