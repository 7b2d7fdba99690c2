"""Dice, their notation, and the fair random source."""
