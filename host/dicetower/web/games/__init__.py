"""A game's own routes, in a module of its name.

The module has a `router`. If it also has `overview(campaign)`, what that returns is added to the
page's overview of each campaign of that game.
"""
