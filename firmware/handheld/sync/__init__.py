"""Answers the laptop's messages. docs/reference/protocol.md describes each."""
