"""Takes one real die's faces in quick succession. The laptop judges them.

They are logged a hundred to an entry. Until then they are the unfinished roll, kept as a byte
each: littlefs stores so small a file without erasing a block for it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from roller.keys import BACK, OK
from roller.screens.base import CLOSE, Screen, go
from roller.screens.menu import Rows
from roller.screens.picker import Picker
from roller.store.files import load, save
from roller.store.unfinished import keep
from shared_rules.dice.die import ENTERED, Die, die_name
from shared_rules.refusal import Refusal
from shared_rules.table.entry import Entry

if TYPE_CHECKING:
    from roller.desk import Desk
    from roller.draw.canvas import Canvas
    from roller.screens.base import Route

_BATCH = const(100)


class Testing(Screen):
    """It shows a picker, or else what `back` leads to. `faces` numbers those not yet logged."""

    busy = "a die is being tested"
    passing = True

    def __init__(self, desk: Desk, faces: bytes) -> None:
        super().__init__(desk)
        self._known = load(desk.shelf.ledger.journal.folder + "/dice", {})[0]
        if not self._known:
            raise Refusal("the die under test could not be read")
        self._name, kind, own, _ = self._known[0]
        self._die = Die(kind, "", tuple(own))
        self._list = Rows()
        self._hold(faces)

    def _hold(self, faces: bytes) -> None:
        die, self._faces = self._die, faces
        dice = [[die.kind, die.face(index), ENTERED] for index in faces]
        entry = Entry("mark-die", {"name": self._name}, {}, dice, [])
        self.desk.unfinished = entry if faces else None
        self.picker: Picker | None = Picker(die, [], False)

    def _keep(self, faces: bytes) -> None:
        self._hold(faces)
        if faces:
            keep(self.desk.shelf.ledger, Entry("mark-die", {}, {}, [], []), [faces])
        else:
            self.desk.abandon()

    def _log(self) -> None:
        self.desk.abandon()
        self._known[0][3] += len(self._faces)
        self._hold(b"")
        save(self.desk.shelf.ledger.journal.folder + "/dice", self._known)

    def _take(self, index: int) -> None:
        """A full batch waits for the next face, so that its last can still be taken back."""
        if len(self._faces) == _BATCH:
            self.desk.shelf.ledger.require_room()
            self._log()
        self._keep(self._faces + bytes([index]))
        self.desk.shelf.ledger.require_room()

    def press(self, key: str) -> Route | None:
        picker, die, faces = self.picker, self._die, self._faces
        if picker and key != BACK:
            face = picker.press(key)
            if face is not None:
                self._take(die.faces.index(face) if die.faces else face - 1)
        elif picker and picker.digits:
            picker.take_back_digit()
        elif not faces:
            return CLOSE
        elif picker:
            self.picker, self._list.at = None, 0
            last = f"Take back {die.face(faces[-1])}"
            self._list.rows = [(0, last, ""), (1, "Carry on", ""), (2, "Finish", "back")]
        elif key == BACK or (key == OK and self._list.at == 2):
            self._log()
            lines = [f"{self._name}: {self._known[0][3]} so far.", "Sync, and see Fairness"]
            return go("notice", "Saved", lines + ["on the laptop."], leave=1)
        elif key == OK:
            self._keep(faces if self._list.at else faces[:-1])
        else:
            self._list.move(key)
        return None

    def draw(self, canvas: Canvas) -> None:
        die, count = self._die, self._known[0][3] + len(self._faces)
        canvas.title(self._name, f"{die_name(die.kind)} #{count}", not self.picker)
        if self.picker:
            recent = [str(die.face(index)) for index in self._faces[-3:]]
            note = " ".join(recent) + "   back: finish" if recent else "Throw it, and pick"
            self.picker.draw(canvas, note)
        else:
            self._list.draw(canvas)


SCREEN = Testing
