"""What the laptop adds to each game."""
