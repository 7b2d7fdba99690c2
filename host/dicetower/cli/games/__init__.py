"""A game's own commands, in a module of its name that has `register(app)`."""
