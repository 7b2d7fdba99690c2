"""What the laptop adds to Critical."""
