"""The six buttons."""

UP = "up"
DOWN = "down"
LEFT = "left"
RIGHT = "right"
OK = "ok"
BACK = "back"
KEYS = (UP, DOWN, LEFT, RIGHT, OK, BACK)
ARROWS = KEYS[:4]
