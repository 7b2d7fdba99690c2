"""Takes out of the firmware's source what would cost a board heap and does nothing there."""
