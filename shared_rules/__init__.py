"""What the handheld and the laptop must agree on. Pure, and runs on MicroPython. Internal."""
