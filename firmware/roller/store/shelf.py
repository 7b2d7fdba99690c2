"""Everything on flash: who this handheld is, and a folder for each campaign that it has joined."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from roller.store.ledger import Ledger
from roller.store.records import load, make_folder, save, size_of
from shared_rules.dice.fair import FairSource
from shared_rules.refusal import Refusal
from shared_rules.table.entry import DEVICE_LENGTH, RUN_LENGTH, Author

if TYPE_CHECKING:
    from typing import Any

FORMAT = 1
ROOT = "data"
_SETTINGS = ROOT + "/settings"
_CAMPAIGNS = ROOT + "/campaigns"
_UNJOINED = "_"


def _folder(campaign: str) -> str:
    return _CAMPAIGNS + "/" + (campaign or _UNJOINED)


class Shelf:
    def __init__(self, noise: bytes) -> None:
        settings: dict[str, Any] = load(_SETTINGS) or {}
        if settings.get("format", FORMAT) > FORMAT:
            raise Refusal("This handheld's data is from newer firmware. Update the firmware")
        make_folder(ROOT)
        make_folder(_CAMPAIGNS)
        self.source = FairSource(settings.get("seed", b"") + noise)
        device = settings.get("device") or self.source.tag(DEVICE_LENGTH)
        self.run = self.source.tag(RUN_LENGTH)
        self.author = Author(device, self.run)
        # With its settings lost, it still finds its rolls.
        self.campaign: str = settings.get("campaign", (self.campaigns() + [""])[0])
        try:
            self._save(self.campaign)  # The next boot's dice then differ, whatever the noise.
        except OSError:
            if not settings:
                raise
        self.ledger = self._open()

    def campaigns(self) -> list[str]:
        return sorted([name for name in os.listdir(_CAMPAIGNS) if name != _UNJOINED])

    def _save(self, campaign: str) -> None:
        settings = {"format": FORMAT, "device": self.author.device, "campaign": campaign}
        settings["seed"] = self.source.next_seed()
        save(_SETTINGS, settings)

    def _open(self) -> Ledger:
        folder = _folder(self.campaign)
        if size_of(folder) < 0 and size_of(_folder("")) >= 0:
            os.rename(_folder(""), folder)  # Its rolls join the first campaign with it.
        make_folder(folder)
        return Ledger(folder)

    def switch(self, campaign: str) -> None:
        """The campaign that is left stays on flash."""
        self.ledger.flush()
        if size_of(_folder("")) < 0:
            make_folder(_folder(campaign))
        self._save(campaign)
        self.campaign = campaign
        self.ledger.table.clear()  # There may not be room for two.
        self.ledger = self._open()
