"""What the laptop adds to EXP."""
