"""Fonts and drawing."""
