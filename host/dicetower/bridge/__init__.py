"""Keeps handhelds in step with the laptop's log."""
