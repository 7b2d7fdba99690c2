"""Files in and out: parties as CSV, exports, the recap of an evening, backup and restore."""
