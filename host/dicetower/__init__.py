"""A dice companion for the game table."""
