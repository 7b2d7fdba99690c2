"""Helpers that several folders of tests share. The tools import them too."""
