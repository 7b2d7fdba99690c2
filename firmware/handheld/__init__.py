"""The handheld's app."""
