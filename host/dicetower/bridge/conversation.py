"""Brings one handheld and the laptop into step. docs/protocol.md describes the messages."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from pydantic import ValidationError

from dicetower.bridge.hello import Reply, greet
from dicetower.bridge.inbox import Inbox, campaign_started
from dicetower.bridge.outbox import batches, news_since
from dicetower.bridge.wire import Declined, LinkError
from dicetower.campaign import notices, shelf
from shared_rules.packing import pack
from shared_rules.refusal import Refusal
from shared_rules.table.roster import forget_removed

if TYPE_CHECKING:
    from collections.abc import Iterator

    from dicetower.bridge.hello import Hello
    from dicetower.bridge.outbox import News
    from dicetower.bridge.wire import Wire
    from dicetower.campaign.campaign import Campaign
    from dicetower.campaign.database import Database

_ATTEMPTS = 20
_MOST_FAULTS = 8


class NeedsConsent(Refusal):
    """Syncing would replace the handheld's table, which the GM has to ask for."""


class _Pulled(Reply):
    entries: list[bytes]
    next: int
    more: bool = False
    faults: int = 0


class Conversation:
    def __init__(self, wire: Wire, database: Database) -> None:
        self.hello: Hello | None = None
        self.tally: Counter[str] = Counter()
        self._wire = wire
        self._database = database
        self._position: int | None = None  # The handheld's; None until it has said hello.
        self._hash = b""
        self._upto = 0

    def sync(self, *, move: bool = False) -> Campaign:
        """Returns the handheld's campaign. `move` takes it into the current one."""
        for _ in range(_ATTEMPTS):
            try:
                if campaign := self._attempt(move):
                    return campaign
            except Declined as declined:
                self._position = None
                if declined.code not in ("hello", "behind"):
                    raise Refusal(f"it says: {declined}") from None
        raise LinkError("it keeps restarting or rolling before a sync is through")

    def bye(self) -> None:
        self._wire.call("bye")

    def _attempt(self, move: bool) -> Campaign | None:
        """None means that it has moved to another campaign, and has to be greeted again."""
        if self.hello is None or self._position is None:
            self.hello = greet(self._wire)
            self._position, self._hash = self.hello.position, self.hello.hash
        hello = self.hello
        campaign = shelf.by_id(self._database, hello.campaign) or self._adopt(hello)
        current = shelf.require_current(self._database)
        if campaign is None:
            if hello.campaign and not move:
                self._position = None
                raise NeedsConsent("it is in a campaign that this laptop does not have")
            self._open(hello, current)
            self.tally["left_behind"] = hello.waiting if hello.campaign else 0
            return None
        restored = campaign.hash_at(self._position) != self._hash
        if restored and not move:
            self._position = None
            raise NeedsConsent(
                f"its log of {campaign.name} differs from this laptop's, "
                "as after restoring a backup"
            )
        leaving = move and campaign.id != current.id
        try:
            self._exchange(hello, campaign, self._position, restored)
        except _TooLarge:
            if not leaving:
                raise
        if leaving:
            self._open(hello, current, upto=self._upto)
            return None
        return campaign

    def _adopt(self, hello: Hello) -> Campaign | None:
        """A campaign that was started on the handheld, and that no laptop has had, is added."""
        if not hello.campaign or hello.position:
            return None
        records: list[bytes] = []
        for pulled in self._pages({"from": 0}):
            records += pulled.entries
            if start := campaign_started(pulled.entries, hello.campaign):
                with self._database.writing():  # With its first entry, or not at all.
                    campaign = shelf.create(self._database, *start, hello.campaign)
                    inbox = Inbox(campaign, hello.name)
                    inbox.take(records)
                    if shelf.current(self._database) is None:
                        shelf.use(campaign)
                self.tally.update(received=inbox.new, adopted=1)
                return campaign
        return None

    def _open(self, hello: Hello, campaign: Campaign, **guard: int) -> None:
        if hello.campaign:  # One with no campaign joins anyway, so that its rolls arrive.
            table = campaign.table()
            forget_removed(table)
            _refuse_if_too_large(hello, campaign, len(pack(table)))
        self._position = None
        self._wire.call("open", campaign=campaign.id, **guard)

    def _exchange(self, hello: Hello, campaign: Campaign, base: int, restored: bool) -> None:
        inbox = Inbox(campaign, hello.name)
        offered = self._pull(hello, inbox, {"from": 0} if restored else {})
        if not (offered or restored) and campaign.position() == base:
            return
        news = news_since(campaign, 0 if restored else base, inbox)
        _refuse_if_too_large(hello, campaign, len(pack(news.table)))
        self._send_history(news)
        values = {"staged": self._stage(news)} if news.patch is None else {"patch": news.patch}
        self._wire.call(
            "settle", upto=self._upto, base=base, position=news.position, hash=news.hash, **values
        )
        self._position, self._hash = news.position, news.hash

    def _pages(self, where: dict[str, int]) -> Iterator[_Pulled]:
        while True:
            try:
                pulled = _Pulled.model_validate(self._wire.call("pull", **where))
            except ValidationError:
                raise LinkError("its entries make no sense") from None
            if pulled.more and pulled.next <= where.get("from", -1):
                raise LinkError("it offers the same entries for ever")
            yield pulled
            if not pulled.more:
                return
            where = {"from": pulled.next}

    def _pull(self, hello: Hello, inbox: Inbox, where: dict[str, int]) -> int:
        offered = 0
        try:
            for pulled in self._pages(where):
                inbox.take(pulled.entries)
                offered += len(pulled.entries)
                self._upto = pulled.next
        finally:
            self.tally.update(received=inbox.new, set_aside=inbox.set_aside)
        if pulled.faults:
            self._fetch_faults(hello)
        return offered + pulled.faults  # A fault may stand for an entry that is unreadable.

    def _fetch_faults(self, hello: Hello) -> None:
        got: dict[str, str] = {}
        for _ in range(_MOST_FAULTS):
            fault = self._wire.call("faults", **got).get("fault")
            if not isinstance(fault, str):
                return
            body = fault.encode()
            self.tally["faults"] += notices.keep(self._database, hello.name, notices.FAULT, body)
            got = {"got": fault}

    def _send_history(self, news: News) -> None:
        try:
            for items in batches(news.history):
                self._wire.call("history", items=items)
        except Declined as declined:
            if declined.code != "full":  # It has no room until it is settled, so carry on.
                raise

    def _stage(self, news: News) -> int:
        done = 0
        for sheets in batches(sorted(news.table.items())):
            self._wire.call("stage", sheets=dict(sheets), after=done)
            done += len(sheets)
        return done


class _TooLarge(Refusal):
    pass


def _refuse_if_too_large(hello: Hello, campaign: Campaign, size: int) -> None:
    if size > hello.limits.table:
        raise _TooLarge(
            f"the sheets of {campaign.name} take {size:,} bytes, and it has room for "
            f"{hello.limits.table:,}: its rolls arrive, but it cannot be sent the party"
        )
