"""The link that players open, and its QR code. Whoever has it can watch."""

from __future__ import annotations

import io
import re
import secrets
from base64 import b32encode
from contextlib import suppress
from typing import TYPE_CHECKING

import segno

from dicetower.db.paths import write_file
from dicetower.errors import StorageError

if TYPE_CHECKING:
    from pathlib import Path

_FILE = "players.token"  # Not in the database, so a backup that is passed on does not carry it.
_TOKEN_BYTES = 10  # Far past guessing over a network, and still short enough for a TV's remote.
_TOKEN = re.compile(r"[a-z2-7]{16}")
_LIGHT_ON_DARK = "\x1b[97;40m{}\x1b[0m"


class Link:
    def __init__(self, folder: Path, address: str, port: int) -> None:
        self.host = address if port == 80 else f"{address}:{port}"
        self.token = ""
        self._path = folder / _FILE
        with suppress(OSError, UnicodeError):
            self.token = self._path.read_text("ascii").strip()
        if not _TOKEN.fullmatch(self.token):
            self.renew()

    @property
    def url(self) -> str:
        return f"http://{self.host}/{self.token}"

    def renew(self) -> None:
        token = b32encode(secrets.token_bytes(_TOKEN_BYTES)).decode().lower()
        try:
            write_file(self._path, [token.encode()], private=True)
        except OSError as error:
            raise StorageError(f"cannot write {self._path}: {error.strerror}") from error
        self.token = token

    def admits(self, token: str) -> bool:
        """Whether a token is right.

        Case is ignored, as a TV's keyboard may start with a capital.
        """
        return secrets.compare_digest(token.lower().encode(errors="replace"), self.token.encode())

    def as_svg(self) -> bytes:
        image = io.BytesIO()
        segno.make_qr(self.url).save(image, kind="svg", light="#fff", omitsize=True)
        return image.getvalue()

    def as_text(self, *, coloured: bool) -> str:
        """Returns the QR code as text.

        Unless coloured, it comes out in negative on a light terminal.
        """
        text = io.StringIO()
        segno.make_qr(self.url).terminal(text, compact=True)
        form = _LIGHT_ON_DARK if coloured else "{}"
        return "\n".join(form.format(line) for line in text.getvalue().splitlines())
