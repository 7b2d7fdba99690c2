"""Restores the real names in the traceback of a handheld's error."""

import re

_VERSION = re.compile(r"\(firmware (\S+), boot \w+\)\Z")


def readable_fault(fault: str) -> str:
    """Restores the names in an error from this dicetower's firmware, and leaves others alone."""
    if not (made_by := _VERSION.search(fault)):
        return fault
    # These take a while to import, and errors are rare.
    from dicetower.bundle.build import firmware_version
    from dicetower.bundle.tracebacks import readable

    return readable(fault) if made_by[1] == firmware_version() else fault
