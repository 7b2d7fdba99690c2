"""Tests whether the dice of a campaign are fair. docs/reference/fairness.md has the method."""
