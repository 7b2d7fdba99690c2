"""Rolling dice, playing an action and settling a conflict."""
