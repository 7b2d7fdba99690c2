"""What a handheld says of itself, and whether this dicetower can work with it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from dicetower import __version__
from dicetower.bridge.wire import LinkError
from dicetower.campaign.values import printable
from shared_rules.link.responder import PROTOCOL
from shared_rules.refusal import Refusal
from shared_rules.table.changes import OPERATIONS_VERSION

if TYPE_CHECKING:
    from dicetower.bridge.wire import Wire

_Name = Annotated[str, AfterValidator(lambda text: " ".join(printable(text).split())[:60])]
_Count = Annotated[int, Field(ge=0, lt=2**53)]


class Reply(BaseModel):
    """Fields from a later version are ignored."""

    model_config = ConfigDict(strict=True, frozen=True)


class Limits(Reply):
    message: Annotated[int, Field(ge=2048)]
    table: _Count


class Hello(Reply):
    limits: Limits
    device: str
    name: _Name
    role: str
    campaign: str
    position: _Count
    hash: bytes
    waiting: _Count


def greet(wire: Wire) -> Hello:
    reply = wire.call(
        "hello", protocol=PROTOCOL, can=[], operations=OPERATIONS_VERSION, version=__version__
    )
    match reply.get("protocol"):
        case [int(oldest), int()] if oldest > PROTOCOL[1]:
            raise Refusal("its firmware is newer than this dicetower: update dicetower")
    try:
        hello = Hello.model_validate(reply)
    except ValidationError:
        raise LinkError("its hello makes no sense") from None
    # Another role may not be meant to see the whole table.
    if hello.role != "gm":
        raise Refusal(f"this dicetower does not know the role {hello.role!r}: update dicetower")
    return hello
