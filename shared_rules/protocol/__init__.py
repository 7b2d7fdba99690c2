"""Frames and exchanges between a laptop and a handheld, with no I/O."""
