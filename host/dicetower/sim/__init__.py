"""A virtual board that runs the unchanged firmware."""
