"""Smart dice: Pixels, whose throws fill the rolls that are waiting for them."""
