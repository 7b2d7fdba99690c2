"""What the laptop adds to free play."""
