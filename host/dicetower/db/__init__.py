"""The SQLite file: its schema, its checks, and reading the log."""
