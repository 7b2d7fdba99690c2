"""Everything that is kept: who this handheld is, its campaign, and its errors."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roller.store.records import OWN, encode
from shared_rules.dice.fair import FairSource
from shared_rules.table.entry import DEVICE_LENGTH, RUN_LENGTH, Author

if TYPE_CHECKING:
    from typing import Any

    from shared_rules.table.changes import Effect
    from shared_rules.table.entry import Entry


class Shelf:
    def __init__(self, noise: bytes, chip: str) -> None:
        from roller.store.opening import open_ledger, read_settings, save_settings

        settings = read_settings()
        self.source = FairSource(settings.get("seed", b"") + noise)
        self.run = self.source.tag(RUN_LENGTH)
        self.chip = chip
        # Storage that has been copied to another board makes another handheld.
        device = settings.get("device") if settings.get("chip", chip) == chip else None
        self.author = Author(device or self.source.tag(DEVICE_LENGTH), self.run)
        self.identity: dict[str, Any] = settings.get("identity", {})
        self.campaign: str = settings["campaign"]
        self.faults: list[str] = settings["faults"]
        self.faults_met: list[int] = []
        self.has_radio = False
        self.stager: object = None  # The link whose sheets are in the draft of a whole table.
        try:
            # The next boot's dice differ, whatever the noise.
            save_settings(self, self.campaign, settings["older"])
        except OSError:
            if "device" not in settings:
                raise
            settings["seed"] = None
        self.ledger = open_ledger(self.campaign)
        self.ledger.damaged |= settings["damaged"]
        if not settings.get("seed"):
            from roller.store.reseeding import reseed

            reseed(self)

    def name(self) -> str:
        return str(self.identity.get("name") or "handheld-" + self.author.device)

    def role(self) -> str:
        role: str = self.identity.get("role", "gm")
        return role

    def assign(self, changes: dict[str, Any]) -> None:
        """Changes its `name`, `role`, `characters`, `code`, `gauge` or `radio`."""
        from roller.store.opening import save_settings

        was, self.identity = self.identity, dict(self.identity)
        self.identity.update(changes)
        try:
            save_settings(self, self.campaign)
        except OSError:
            self.identity = was
            raise
        self.ledger.revision += 1

    def outdate_hello(self) -> None:
        """Makes a laptop greet it again. Each link compares `identity` with the one it told of."""
        self.identity = dict(self.identity)

    def sign(self, entry: Entry) -> Entry:
        self.author.sign(entry, self.campaign, self.ledger.position)
        entry.name_newcomers()
        return entry

    def record(self, made: list[tuple[Entry, list[Effect] | None]]) -> int:
        """Logs signed entries in one write, and returns the last one's cursor.

        Effects of None mean that the laptop has to work them out.
        """
        records = [encode(OWN, [entry.pack(), effects], entry) for entry, effects in made]
        cursor = self.ledger.append(b"".join(records))
        for index, (entry, effects) in enumerate(made):
            self.ledger.take_in(cursor, entry, effects)
            cursor += len(records[index])
        return self.ledger.last_own

    def keep_fault(self, fault: Exception | str) -> None:
        from roller.store.faults import keep

        keep(self, fault)
