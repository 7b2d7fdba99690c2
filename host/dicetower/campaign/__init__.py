"""Writes a campaign's log, and handles its party, marks, secrets and backups."""
