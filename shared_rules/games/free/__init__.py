"""Free play, for any other game: names, HP, conditions and a turn order."""
