"""Escapes people's text, so that Markdown shows it as it was typed."""

from __future__ import annotations

import re

from dicetower.user_input import UNPRINTABLE

# Markup, what starts a list, and what a chat or a wiki turns into a link, a mention or maths.
_ACTIVE = re.compile(r"[\\`*_\[\]<>&~|#@$]|^[-+=]|:(?=//)|(?<=[wW]{3})\.")


def escape(text: str) -> str:
    line = _ACTIVE.sub(r"\\\g<0>", " ".join(UNPRINTABLE.sub(" ", text).split()))
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", line)


def bold(text: str) -> str:
    return f"**{escape(text)}**"
