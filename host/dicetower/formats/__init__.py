"""Files in and out: parties as CSV, exports, and the recap of an evening."""
