"""The games. Each is a package that declares its own sheets and actions."""
