"""Critical's GM toolkit. docs/reference/formats.md has the formats of its marks."""
