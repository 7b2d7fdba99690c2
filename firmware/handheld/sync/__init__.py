"""Answers the laptop's messages. docs/protocol.md describes each."""
