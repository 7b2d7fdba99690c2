"""The one error that people are meant to read."""


class Refusal(ValueError):
    """Bad input, or something that the rules do not allow. Nothing has changed."""
