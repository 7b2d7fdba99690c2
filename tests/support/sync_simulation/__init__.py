"""A seeded evening of three handhelds and a laptop, at which everything goes wrong."""
