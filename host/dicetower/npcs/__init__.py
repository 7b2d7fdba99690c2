"""NPCs kept for any campaign of their game, and the GM's notes on characters."""
