"""Takes one real die's faces in quick succession. The laptop judges them.

They are logged a hundred to an entry. Until then they are the unfinished roll, kept as a byte
each: littlefs stores so small a file without erasing a block for it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from micropython import const

from handheld.keys import BACK, OK
from handheld.screens.face_picker import FacePicker
from handheld.storage.atomic_files import load, save
from handheld.storage.pending_roll import keep
from handheld.ui.menu import Rows
from handheld.ui.screen import CLOSE, Screen, go
from shared_rules.dice.die import ENTERED, Die, die_name
from shared_rules.errors import Refusal
from shared_rules.state.entry import Entry

if TYPE_CHECKING:
    from handheld.ui.canvas import Canvas
    from handheld.ui.context import AppContext
    from handheld.ui.screen import Route

_BATCH = const(100)


class DieTest(Screen):
    """Shows a face picker, or after `back` a menu. `faces` has the unlogged faces' indexes."""

    busy = "a die is being tested"
    transient = True

    def __init__(self, context: AppContext, faces: bytes) -> None:
        super().__init__(context)
        self._known = load(context.store.log.journal.folder + "/dice", {})[0]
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
        self.context.unfinished = entry if faces else None
        self.picker: FacePicker | None = FacePicker(die, [], False)

    def _keep(self, faces: bytes) -> None:
        self._hold(faces)
        if faces:
            keep(self.context.store.log, Entry("mark-die", {}, {}, [], []), [faces])
        else:
            self.context.abandon()

    def _log(self) -> None:
        self.context.abandon()
        self._known[0][3] += len(self._faces)
        self._hold(b"")
        save(self.context.store.log.journal.folder + "/dice", self._known)

    def _take(self, index: int) -> None:
        """Adds a face.

        A full batch is logged only at the next one, so its last can be taken back.
        """
        if len(self._faces) == _BATCH:
            self.context.store.require_room()
            self._log()
        self._keep(self._faces + bytes([index]))
        self.context.store.require_room()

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
            return go("notice", 1, heading="Saved", paragraphs=lines + ["on the laptop."])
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


SCREEN = DieTest
