"""Exact odds, of notation and of a game's actions."""
