"""The base class of every request body."""

from pydantic import BaseModel, ConfigDict


class Given(BaseModel):
    """A request's body. A misspelt key is refused: dropping `was` would drop its protection."""

    model_config = ConfigDict(extra="forbid", strict=True)
