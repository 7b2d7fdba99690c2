"""Drawing, navigation, what screens have in common, and what a player may see."""
