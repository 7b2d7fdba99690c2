"""Takes out of the firmware's source what would cost a board heap and does nothing there.

MicroPython keeps each name that it has ever loaded, searches them all whenever a text is made, and
keeps a slot for each imported constant. Every statement stays on its line, for tracebacks.
"""
