"""What the laptop adds to Electric Bastionland."""
