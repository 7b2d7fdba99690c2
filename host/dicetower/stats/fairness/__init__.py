"""Whether the dice of a campaign are fair. docs/fairness.md has the method."""
