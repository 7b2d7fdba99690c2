"""The table, the changes made to it, and the log entries that record them."""
