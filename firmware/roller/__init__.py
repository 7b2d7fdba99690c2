"""The handheld's application."""
