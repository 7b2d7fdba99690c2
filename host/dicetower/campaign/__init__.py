"""Campaigns on the laptop: the log in SQLite, party files, playing actions."""
