"""Turns the bytes of a party file into JSON values, however an editor saved them."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from dicetower.campaign.values import quote
from shared_rules.refusal import Refusal

if TYPE_CHECKING:
    from pathlib import Path

MAX_FILE_BYTES = 1_000_000


def read_party_file(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            return decode_party(file.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        raise Refusal(f"cannot read {path}: {error.strerror}") from None


def decode_party(data: bytes) -> Any:
    if len(data) > MAX_FILE_BYTES:
        raise Refusal(f"a party file is at most {MAX_FILE_BYTES:,} bytes")
    text = _text(data).rstrip("\x1a")
    if not text.strip():
        raise Refusal("the party file is empty")
    try:
        return json.loads(text, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise Refusal(f"the party file is not JSON: {error.msg} ({place})") from None
    except Refusal:
        raise
    except (RecursionError, ValueError):
        raise Refusal("the party file nests too deeply, or has an endless number") from None


def _text(data: bytes) -> str:
    for encoding in (json.detect_encoding(data), "cp1252"):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise Refusal("the party file is not text in UTF-8, UTF-16 or Windows-1252")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise Refusal(f"the party file gives {quote(key)} twice in one object")
        found[key] = value
    return found
