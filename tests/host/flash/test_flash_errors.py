"""A bundle's tracebacks have short names, and its user sees the real ones."""

import pytest
from pty_board import OLDER, record, todays_files

from dicetower.bundle.build import build
from dicetower.db import handheld_notices
from dicetower.db.database import data_folder, open_database

pytestmark = pytest.mark.usefixtures("quickly")
# A checkpoint without its `end`, so that opening that campaign raises a KeyError.
BROKEN = {"data/campaigns/Broken/table": record({"confirmed": 0})}
REAL_NAMES = 'File "handheld/storage/load.py", in open_log'


def with_stored_error(dicetower, boards, files):
    """Returns the image of a board on which that firmware has met an error, since put right."""
    image = boards.image(files | BROKEN | {"data/settings": record({"campaign": "Friday"})})
    assert "KeyError" in dicetower("doctor", "--no-bluetooth", "--port", boards.plug_in(image))
    faults = boards.files(image)["data/faults"]
    assert b"handheld/" not in faults
    return boards.image(todays_files() | {"data/faults": faults})


@pytest.mark.parametrize("older", [False, True])
def test_a_stored_error_gets_its_names_back_if_this_firmware_made_it(dicetower, boards, older):
    files = boards.older_files() if older else todays_files()
    port = boards.plug_in(with_stored_error(dicetower, boards, files))
    shown = [dicetower("flash", "--port", port)]
    shown += [dicetower("doctor", "--no-bluetooth", "--port", port)]
    dicetower("campaign", "new", "free")
    shown += [dicetower("sync", "--port", port), dicetower("doctor", "--no-bluetooth")]
    with open_database(data_folder()) as database:
        shown += [
            notice.detail for notice in handheld_notices.open_notices(database)
        ]  # The tracker's.
    assert len(shown) == 5
    for text in shown:
        assert f"(firmware {OLDER if older else build().version}, boot " in text
        assert (REAL_NAMES in text, ", in open_log" in text) == (not older, not older)


def test_a_start_that_fails_is_told_with_real_names(dicetower, boards):
    port = boards.plug_in(boards.image(todays_files()), broken="unique_id")
    said = dicetower("flash", "--port", port, status=1)
    assert "it stops as it starts" in said
    assert 'File "handheld/drivers/board.py", in __init__' in said
