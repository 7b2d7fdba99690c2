"""Builds the firmware bundle, and maps its tracebacks back to the source."""
