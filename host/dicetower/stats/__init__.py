"""Statistics: the odds of a roll, and the fairness of real dice."""
