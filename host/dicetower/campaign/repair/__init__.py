"""Checks the database, and rebuilds a damaged one from all that can be read."""
