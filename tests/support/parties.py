"""The parties in fixtures/, which have every kind of character."""

from dicetower.campaign.party import import_party
from dicetower.campaign.party_file import read_party_file
from dicetower.db.database import scratch_database
from tests.support.paths import FIXTURES

PARTIES = FIXTURES / "parties"


def table_of(game):
    """Returns a fixture party's table, with the same ids on each run."""
    with scratch_database() as database:
        database.author.sign = lambda entry, *_: setattr(entry, "id", "import1")
        return import_party(database, read_party_file(PARTIES / f"{game}.json"), "Evening").table()
