"""What `dicetower flash` makes of a board's ports, files, settings and room."""

import json
import select

import pytest
from pty_board import (
    CH340,
    OLDER,
    PICO_USB,
    ROLLS,
    loose_files,
    outside_data,
    record,
    rolls_in,
    state_of,
    todays_files,
)

from dicetower.bridge import ports
from dicetower.bridge.requests import LinkError
from dicetower.bundle.build import build
from dicetower.bundle.our_files import FOLDER, is_our_main, stale_paths, stamped
from dicetower.db.database import data_folder, open_database
from dicetower.flash import find_port, repl
from shared_rules.protocol.packing import unpack

pytestmark = pytest.mark.usefixtures("quickly")
GAMES = ("shared_rules.games.critical.", "shared_rules.games.bastionland.")


def test_a_port_that_may_be_a_printer_is_listed_and_sent_nothing(dicetower, boards):
    printer, port = boards.pty()
    boards.list_as(port, CH340)
    assert f"{port} (1a86:7523)" in dicetower("flash", "--yes", status=2)
    assert f"add --port {port}" in dicetower("doctor", "--no-bluetooth")
    assert select.select([printer], [], [], 0)[0] == []


def test_of_two_boards_neither_is_chosen(dicetower, boards):
    found = [boards.list_as(boards.pty()[1], PICO_USB) for _ in range(2)]
    said = dicetower("flash", "--yes", status=2)
    assert all(port in said for port in found)


def test_a_named_port_is_remembered_though_there_was_no_database(dicetower, boards):
    port = boards.plug_in(boards.image(todays_files()), machine="Generic ESP32 module with ESP32")
    boards.list_as(port, CH340)
    assert "It is up to date" in dicetower("flash", "--port", port)
    with open_database(data_folder()) as database:
        assert ports.discover(database) == [port]


@pytest.mark.parametrize(("ids", "after"), [(PICO_USB, "/dev/new"), (CH340, "/dev/old")])
def test_only_micropythons_own_port_is_followed_to_a_new_name(boards, ids, after):
    before = find_port.listed(boards.list_as("/dev/old", ids, "0001"))
    boards.listed.clear()
    boards.list_as("/dev/another", ids, "0002")
    boards.list_as("/dev/new", ids, "0001")
    assert find_port.name_now("/dev/old", before) == after


def test_a_board_with_no_prompt_is_told_what_to_install(dicetower, boards):
    port = boards.list_as(boards.pty()[1], CH340)
    said = dicetower("flash", "--port", port, "--wait", 1, status=2)
    assert "download/ESP32_GENERIC/" in said
    assert f"dicetower flash --port {port} --image" in said
    assert "RPI_PICO" not in said


def test_a_port_that_another_program_holds_is_named_as_such(dicetower, boards, monkeypatch):
    monkeypatch.setattr(repl, "_RELEASE_S", 0)
    port = boards.pty()[1]
    with ports.open_port(port):
        assert "another program has it open" in dicetower("flash", "--port", port, status=2)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--board", "uno"], "pick from pico, "),
        (["--display", "lcd"], "ssd1306, sh1106"),
        (["--port", "/no/such; port"], "there is no such port"),
        (["--port", ""], "--port is empty"),
        (["--port", "what://"], "is not a port"),
        (["--port", "COM3", "--bundle", "out"], "touches no board"),
    ],
)
def test_bad_options_are_refused(dicetower, boards, words, cause):
    assert cause in dicetower("flash", *words, status=2)
    assert list(data_folder().iterdir()) == []


def test_options_are_merged_into_the_boards_settings(dicetower, boards):
    theirs = {"pins": {"ok": 22}, "flip": True, "note": "Zoé's 🎲"}
    image = boards.image(todays_files() | {"board.json": json.dumps(theirs).encode()})
    port = boards.plug_in(image)
    dicetower("flash", "--port", port, "--display", "SH1106", "--no-flip", "--board", "pico-w")
    changed = {"display": "sh1106", "flip": False, "board": "pico-w"}
    assert json.loads(boards.files(image)["board.json"]) == theirs | changed


def test_mistakes_in_the_settings_are_reported_and_left(dicetower, boards):
    files = todays_files() | {"board.json": b'{"pins": {"ok": 23}}'}
    image = boards.image(files)
    assert "GPIO 23, for ok" in dicetower("flash", "--port", boards.plug_in(image))
    assert outside_data(boards.files(image)) == files


@pytest.mark.parametrize(
    ("files", "says", "words", "cause"),
    [
        ({}, {}, ["--board", "esp32"], "MicroPython is for the pico-w"),
        ({}, {"machine": "ESP32C6 module with ESP32C6"}, [], "no pin map"),
        ({}, {"mpy": 7}, [], "loads .mpy version 7"),
        ({"board.json": b'{"flip": tru'}, {}, ["--flip"], "board.json cannot be changed"),
        ({"board.json": b'{"a":"%s"}' % (b"a" * 2035)}, {}, ["--flip"], "would be longer"),
        ({"data/settings": record({"format": 99})}, {}, [], "in format 99"),
        ({"data/settings": b"?", "data/spare": record({"format": 99})}, {}, [], "in format 99"),
    ],
)
def test_a_refusal_leaves_the_handheld_as_it_was_and_running(
    dicetower, boards, files, says, words, cause
):
    files = boards.older_files() | files
    image = boards.image(files)
    port = boards.plug_in(image, **says)
    assert cause in dicetower("flash", "--port", port, "--yes", *words, status=2)
    assert outside_data(boards.files(image)) == outside_data(files)
    if "data/settings" not in files and "machine" not in says:
        assert state_of(port) == OLDER


def test_other_peoples_modules_called_bundle_are_moved_aside(dicetower, boards):
    theirs = {"bundle.py": b"sticks = 3", "bundle.mpy": b"M\x06 of theirs"}
    image = boards.image(theirs)
    port = boards.plug_in(image)
    assert "bundle.mpy is not dicetower's" in dicetower("flash", "--port", port, status=2)
    dicetower("flash", "--port", port, "--yes")
    kept = {f"{name}.bak": content for name, content in theirs.items()}
    assert outside_data(boards.files(image)) == todays_files() | kept


@pytest.mark.slow
def test_a_main_that_was_edited_is_no_longer_ours():
    main = build().main
    assert is_our_main(main)
    assert is_our_main(main.replace(b"\n", b"\r\n"))
    assert not is_our_main(main + b"print('mine')\n")


def test_another_projects_files_of_the_same_names_are_not_stale():
    theirs = {"handheld": FOLDER, "handheld/app.py": 900, "lib": FOLDER, "lib/typing.mpy": 1500}
    assert stale_paths(theirs) == []
    ours = {"handheld/storage": FOLDER, "handheld/storage/load.mpy": 700}
    assert "lib/typing.mpy" not in stale_paths(theirs | ours)
    assert "handheld" in stale_paths(theirs | ours)


def history(confirmed_files):
    """Eighty journal files, of which a laptop has the first so many."""
    end, span = 79 << 14, 1 << 14
    table = ROLLS[next(name for name in ROLLS if name.endswith("/table"))]
    note = last_value(table) | {"end": end, "confirmed": confirmed_files * span, "waiting": 0}
    files = {f"data/campaigns/Friday/{number}": bytes(4000) for number in range(79)}
    files |= {"data/campaigns/Friday/79": b"", "data/campaigns/Friday/table": record(note)}
    return files | {"data/settings": record({"format": 2, "campaign": "Friday"})}


def last_value(table):
    while len(table) > (end := 8 + int.from_bytes(table[2:4])):
        table = table[end:]
    return unpack(table[4:-4])


def test_a_full_handheld_gives_up_synced_history_for_a_larger_firmware(dicetower, boards):
    before = boards.older_files(without=GAMES) | history(60)
    image = boards.image(before, 44 * 1024)
    port = boards.plug_in(image)
    assert "oldest history will be given up" in dicetower("flash", "--port", port, status=2)
    assert rolls_in(boards.files(image)) == rolls_in(before)
    dicetower("flash", "--port", port, "--yes")
    files = boards.files(image)
    assert todays_files().items() <= files.items()
    assert 0 < min(int(name.split("/")[-1]) for name in rolls_in(files)) < 60


def test_rolls_that_no_laptop_has_are_not_given_up_for_it(dicetower, boards):
    before = boards.older_files(without=GAMES) | history(2)
    image = boards.image(before, 44 * 1024)
    port = boards.plug_in(image)
    assert "Sync it" in dicetower("flash", "--port", port, "--yes", status=2)
    assert rolls_in(boards.files(image)) == rolls_in(before)
    assert state_of(port) == OLDER


def test_a_flash_that_is_full_of_other_things_is_left_alone(dicetower, boards):
    image = boards.image({}, 100 * 1024)
    assert "flash lacks" in dicetower("flash", "--port", boards.plug_in(image), status=2)
    assert list(boards.files(image)) == ["filler"]


def test_loose_files_make_way_when_not_even_the_notice_fits(dicetower, boards, quickly):
    loose = {name: bytes(2000) for name in loose_files() if name.count("/") == 2}
    image = boards.image(dict([*loose.items()][:110]) | {"main.py": stamped("pass")})
    port = boards.plug_in(image)
    fill = "for number in range(300):\n with open(str(number), 'wb') as f: f.write(bytes(999))"
    with pytest.raises(LinkError, match=r"28|ENOSPC"):
        quickly.run_scripts(port, [fill], 60)
    dicetower("flash", "--port", port)
    assert todays_files().items() <= boards.files(image).items()


def test_the_bundle_is_what_flashing_installs(dicetower, boards, tmp_path):
    folder = tmp_path / "my files" / "out"
    assert "mpremote cp" in dicetower("flash", "--bundle", folder, "--display", "sh1106")
    dicetower("flash", "--bundle", folder, "--flip")
    assert json.loads((folder / "board.json").read_text()) == {"display": "sh1106", "flip": True}
    assert {name: (folder / name).read_bytes() for name in todays_files()} == todays_files()
    (folder / "main.py").write_text("mine")
    assert "is not dicetower's" in dicetower("flash", "--bundle", folder, status=2)
    assert "cannot write" in dicetower("flash", "--bundle", folder / "main.py", status=2)
    assert (folder / "main.py").read_text() == "mine"
