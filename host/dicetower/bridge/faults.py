"""Makes a handheld's error fit to show, by putting back the names in its traceback."""

import re

_VERSION = re.compile(r"\(firmware (\S+), boot \w+\)\Z")


def readable_fault(fault: str) -> str:
    """Only this dicetower's own firmware has the names that it knows, so other errors stay."""
    if not (made_by := _VERSION.search(fault)):
        return fault
    # These take a while to import, and errors are rare.
    from dicetower.bundle.build import firmware_version
    from dicetower.bundle.tracebacks import readable

    return readable(fault) if made_by[1] == firmware_version() else fault
