"""How any game is declared, played and put into words."""
