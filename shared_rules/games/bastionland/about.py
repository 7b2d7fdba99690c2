"""The game's titles and dice, which a handheld reads without loading its rules."""

TITLE = "Electric Bastionland"
SHORT_TITLE = "Bastionland"
OWN_DICE = ()
