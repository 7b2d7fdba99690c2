"""The tracker: a local web page and its HTTP API."""
