"""EXP, by Hugh MacLeod."""
