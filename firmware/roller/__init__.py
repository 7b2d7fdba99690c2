"""The handheld's app."""

VERSION = "0.1.0"
