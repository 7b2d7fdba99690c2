"""The game's titles and dice, which a handheld reads without loading its rules."""

TITLE = "Free play"
SHORT_TITLE = "Free play"
OWN_DICE = ()
