"""Critical's GM toolkit. docs/games/critical-toolkit.md has the formats of its marks."""
