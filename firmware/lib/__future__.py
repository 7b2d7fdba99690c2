annotations: bool = True  # MicroPython has no __future__, and never evaluates annotations.
