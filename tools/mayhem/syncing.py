"""Keeps a conversation with each handheld open, as `serve` does, and answers as the GM would."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dicetower.bridge import radio_keys
from dicetower.bridge.requests import Declined, LinkError, Wire
from dicetower.bridge.sync_session import NeedsConsent, SyncSession
from dicetower.campaign import catalog
from mayhem.chance import Broken
from mayhem.line import Line
from mayhem.verdict import check_kept, check_table, copies
from shared_rules.errors import Refusal
from shared_rules.protocol.packing import unpack

if TYPE_CHECKING:
    from collections.abc import Callable

    from dicetower.campaign.campaign import Campaign
    from mayhem.chance import Chance, Trace
    from mayhem.laptop import Laptop
    from mayhem.unit import Unit
    from mayhem.witness import Witness
    from shared_rules.state.sheets import Table

_AT_ONCE = (0.0,) * 5  # Answers come at once or never.
_TO_BE_EXPECTED = ("cannot change campaign yet", "no party to make a campaign of", "flash is full")


class Syncing:
    def __init__(
        self, laptop: Laptop, units: list[Unit], chance: Chance, trace: Trace, witness: Witness
    ) -> None:
        self.lines = {unit: Line(unit, chance, trace, self._overhear) for unit in units}
        self.damage = 0
        self._news_from: dict[Unit, list[Table]] = {}
        self.disturbed = False  # Something was played since this sync began.
        self._calm = False
        self._laptop = laptop
        self._chance = chance
        self._trace = trace
        self._witness = witness
        self._open: dict[Unit, SyncSession] = {}

    def hang_up(self) -> None:
        self._open.clear()

    def calm(self) -> None:
        self._calm, self.damage, self._laptop.sql.fuse = True, 0, 0
        self.hang_up()

    def _overhear(self, unit: Unit, request: bytes) -> None:
        verb, args = unpack(request)
        brief = {name: value for name, value in args.items() if name not in ("items", "sheets")}
        self._trace.say(f"    to {unit.label}: {verb} {brief if verb != 'hello' else ''}")
        if verb == "pull" and unit.store.role() == "player" and self._is_greeted(unit):
            self._laptop.players.add(unit.chip)
        if unit.chip in self._laptop.players or unit.store.role() == "player":
            tables = list(self._laptop.tables())
            if verb in ("history", "stage", "settle"):
                # Another link may hide something again while this one is sending its news.
                tables = tables + self._news_from.setdefault(unit, tables)
            else:
                self._news_from.pop(unit, None)
            self._witness.check_for_player(request, tables, unit.label)

    def _is_greeted(self, unit: Unit) -> bool:
        return any(session.greeted for _, session in unit.app._connections._open)

    def _conversation(self, unit: Unit, may_use_radio: bool) -> SyncSession:
        if unit not in self._open:
            database, line, chip = self._laptop.database, self.lines[unit], unit.chip.hex()
            radio = (
                may_use_radio and chip in radio_keys.approved(database) and self._chance.one_in(2)
            )
            line.plug_in(radio)
            wire = Wire(line, _AT_ONCE)
            if radio:
                try:
                    radio_keys.admit(wire, database, chip)
                except Refusal as refusal:  # A wipe or a restore has taken the key.
                    raise LinkError(str(refusal)) from None
                self._trace.meet("switch to radio", unit.label)
            self._open[unit] = SyncSession(wire, database, cable=not radio)
        return self._open[unit]

    def meet(self, unit: Unit) -> None:
        self._conversation(unit, False).meet()

    def sync(
        self,
        unit: Unit,
        plan: dict[int, Callable[[], None]] | None = None,
        *,
        bring: bool = False,
        adopt: bool = False,
    ) -> None:
        """`bring` takes it into the current campaign. `adopt` is the GM's answer, if asked."""
        self._trace.say(f"sync {unit.label}" + " and bring it" * bring)
        line, self.disturbed = self.lines[unit], False
        line.damage = self.damage
        line.expect(plan or {})
        try:
            conversation = self._conversation(unit, not self._calm and self._trace.met.total() > 0)
            campaign = self._agreed(unit, conversation, bring, adopt)
            if not self.disturbed and not unit.store.log.waiting:
                check_table(unit, unit.table(), campaign)
            if self._chance.one_in(2):
                del self._open[unit]
                if self._chance.one_in(2):
                    conversation.bye()
        except (LinkError, Declined) as error:
            self._trace.say(f"  lost: {error}")
            self._open.pop(unit, None)
            if self._calm:
                raise Broken(f"{unit.label} cannot be synced: {error}") from error
        except Refusal as refusal:
            self._trace.say(f"  refused: {refusal}")
            unit.check_faults()
            if self._calm or not any(each in str(refusal) for each in _TO_BE_EXPECTED):
                raise Broken(f"{unit.label} was refused: {refusal}") from refusal
        finally:
            line.expect({})
        self._laptop.own_entries()  # It may have kept the handheld's party as a campaign.

    def _agreed(self, unit: Unit, conversation: SyncSession, bring: bool, adopt: bool) -> Campaign:
        try:
            campaign = conversation.sync()
        except NeedsConsent as question:
            known = self._laptop.campaign(unit.store.campaign)
            if known and not self._laptop.rewound and not self.disturbed:
                raise Broken(f"the GM is asked about {unit.label} without cause") from question
            self._trace.meet("party copied" if adopt else "GM agreed", unit.label)
            if adopt:
                return conversation.sync(adopt=True)
            if not known:
                return conversation.sync(move=True)
            catalog.use(known)
            held, shown = copies(self._witness, unit)[known.id], dict(unit.table())
            campaign = conversation.sync(move=True)
            if not self.disturbed:  # Or some may have made way for new rolls.
                self._witness.safe |= held
                check_kept(unit, shown, known, self._laptop)
            return campaign
        return conversation.sync(move=True) if bring else campaign
