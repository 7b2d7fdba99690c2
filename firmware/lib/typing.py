TYPE_CHECKING: bool = False  # MicroPython has no typing module; nothing else is taken from it.
