"""An emulated Pico, wired as a handheld and plugged into the real dicetower."""
