"""Applies an entry to a table that has changed since the entry was made."""
