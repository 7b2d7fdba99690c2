"""Serves the cable and the radio. Each has its own session, so either can take over."""

from __future__ import annotations

from typing import TYPE_CHECKING

from handheld.module_loader import load
from handheld.sync.connection import Connection
from handheld.sync.session import Session
from shared_rules.on_demand import on_demand

if TYPE_CHECKING:
    from handheld.sync.radio_auth import RadioAuth
    from handheld.ui.context import AppContext


class Connections:
    @on_demand
    def __init__(self, context: AppContext) -> None:
        self._store, board, session = context.store, context.board, Session(context)
        # The cable's, and then the radio's for as long as a laptop has proved its key.
        self._open: list[tuple[Connection, Session]] = []
        self._auth: RadioAuth | None = None
        if board.has_radio:
            self._auth = load("sync.radio_auth").RadioAuth(context, self._open)
        handle = self._auth.on_cable if self._auth else session.handle
        cable = Connection(board, board.serial, handle, context.screens.make_room)
        self._open.append((cable, session))

    def serve(self) -> bool:
        """Answers whatever has arrived, and says whether anything had."""
        talking = self._open[0][0].serve()
        return bool(self._auth and self._auth.serve()) or talking

    def nudge_laptop(self) -> None:
        if self._auth:
            self._auth.check_key()  # The last press may have been the one that forgets laptops.
        for link, session in self._open:
            if session.listening and (self._store.log.waiting or self._store.faults):
                session.listening = False
                link.nudge()

    def forget_greetings(self) -> None:
        """Makes each laptop say hello again, so that it learns the handheld's new campaign."""
        for _, session in self._open:
            session.greeted = False

    def in_touch(self) -> bool:
        for link, session in self._open:
            if session.greeted and link.alive():
                return True
        return False
