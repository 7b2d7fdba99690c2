"""Electric Bastionland, by Chris McDowall."""
