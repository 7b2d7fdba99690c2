"""Makes up members of Electric Bastionland's cast."""
