"""Critical: Foundation, published by Gigamic."""
