"""What `flash` and `doctor` make of a board's heap."""

import pytest
from pty_board import OLDER, ROLLS, outside_data, record, rolls_in, state_of, todays_files

from dicetower.flash import heap
from dicetower.flash.board_info import read_board_info
from dicetower.flash.heap import AMPLE_BYTES, LEAST_BYTES, Heap, Reading

pytestmark = pytest.mark.usefixtures("quickly")
ESP32 = "Generic ESP32 module with ESP32"
PICO = "Raspberry Pi Pico with RP2040"
RADIO_BYTES = 50_000


def esp32(free_with_radio, **more):
    """What an ESP32 says of itself, if it has that much with its radio on."""
    block = 40_000
    own = free_with_radio - int((block - heap._IDF_BYTES) * heap._USABLE)
    return {"machine": ESP32, "heap": own, "blocks": [block + RADIO_BYTES]} | (
        {"radio": RADIO_BYTES} | more
    )


@pytest.mark.parametrize(
    ("size", "verdict"),
    [(AMPLE_BYTES, "is ample"), (AMPLE_BYTES - 1, "is slower"), (LEAST_BYTES, "is slower")],
)
def test_both_commands_say_what_the_heap_means(dicetower, boards, size, verdict):
    port = boards.plug_in(boards.image(todays_files()), **esp32(size))
    for words in (["flash"], ["doctor", "--no-bluetooth"]):
        said = dicetower(*words, "--port", port)
        assert f"{size // 1000} KB of free heap with Bluetooth on" in said
        assert verdict in said
        assert "turned off" not in said


@pytest.mark.parametrize(
    "says", [{"machine": PICO, "heap": LEAST_BYTES - 1}, esp32(LEAST_BYTES - RADIO_BYTES)]
)
def test_a_board_with_too_little_is_refused_and_left_running(dicetower, boards, says):
    files = boards.older_files() | ROLLS
    image = boards.image(files)
    port = boards.plug_in(image, **says)
    said = dicetower("flash", "--port", port, "--yes", "--flip", status=2)
    assert f"needs {LEAST_BYTES // 1000} KB" in said
    assert ("Bluetooth" in said, "SPIRAM" in said) == ("radio" in says,) * 2
    assert state_of(port) == OLDER
    assert outside_data(boards.files(image)) == outside_data(files)
    assert rolls_in(boards.files(image)) == rolls_in(files)


@pytest.mark.parametrize("data", [{}, ROLLS, ROLLS | {"data/settings": b"?"}])
def test_bluetooth_is_turned_off_where_only_that_makes_it_fit(dicetower, boards, data):
    image = boards.image(data)
    port = boards.plug_in(image, **esp32(LEAST_BYTES - 1))
    assert "Bluetooth is being turned off" in dicetower("flash", "--port", port)
    said = dicetower("doctor", "--no-bluetooth", "--port", port)
    assert "with Bluetooth off. That is" in said
    assert ("Middle, firmware" in said) == bool(data)
    assert ("was damaged" in said) == (data.get("data/settings") == b"?")
    said = dicetower("flash", "--port", port)
    assert ("keep that off" in said, "being turned off" in said) == (True, False)
    stored = read_board_info(port, 60).stored_settings().values()
    assert {each["identity"]["radio"] for each in stored} == {False}
    assert rolls_in(boards.files(image)) == rolls_in(data)


def test_declining_a_question_leaves_bluetooth_on(dicetower, boards):
    files = {"main.py": b"print('mine')", "data/settings": record({"format": 3})}
    image = boards.image(files)
    port = boards.plug_in(image, **esp32(LEAST_BYTES - 1))
    assert "nothing was changed" in dicetower("flash", "--port", port, status=2)
    assert boards.files(image) == files | {"data/": b""}


def test_a_radio_that_does_not_start_is_named_and_stops_nothing(dicetower, boards):
    port = boards.plug_in(boards.image({}), **esp32(AMPLE_BYTES, radio=-1))
    said = dicetower("flash", "--port", port)
    assert "Its radio did not start" in said
    assert "is running firmware" in said


def test_doctor_reads_a_board_that_has_no_firmware_and_its_fuses(dicetower, boards):
    says = esp32(LEAST_BYTES, machine="Generic ESP32S3 module with ESP32S3")
    image = boards.image({})
    port = boards.plug_in(image, fuses=[[0x60007054, 1 << 3]], **says)
    said = dicetower("doctor", "--no-bluetooth", "--port", port)
    assert f"{LEAST_BYTES // 1000} KB of free heap with Bluetooth on" in said
    assert "SPIRAM_OCT image from https://micropython.org/download/ESP32_GENERIC_S3/" in said
    assert boards.files(image) == {}


def test_an_esp32s_heap_can_grow_into_each_large_block_but_not_into_the_idfs_share():
    def free(*blocks):
        own = 50_000 + max(blocks)  # As gc.mem_free gives it.
        return Reading(used=0, free=own, blocks=[*blocks], fuses=[], radio=True).free_bytes()

    assert free(heap._IDF_BYTES) == free(8000, 900) == 50_000
    assert free(heap._IDF_BYTES, 12_800, 900) == 62_500


@pytest.mark.parametrize(
    ("board", "fuses", "size", "advice"),
    [
        ("esp32-s3", [1 << 3, 0], AMPLE_BYTES, "install the SPIRAM_OCT image"),
        ("esp32-s3", [3 << 3, 0], AMPLE_BYTES, "install the SPIRAM_OCT image"),
        ("esp32-s3", [2 << 3, 0], AMPLE_BYTES, "install the standard image"),
        ("esp32-s3", [0, 1 << 19], AMPLE_BYTES, "install the standard image"),
        ("esp32-s3", [1 << 3, 0], 8_000_000, ""),
        ("esp32-s3", [0, 0], LEAST_BYTES, ""),
        ("esp32", [6 << 9], AMPLE_BYTES, "does not use: for far more heap, sync it, and install"),
        ("esp32", [7 << 9], AMPLE_BYTES, "install the SPIRAM image"),
        ("esp32", [1 << 9], LEAST_BYTES, "as a WROVER does"),
        ("esp32", [1 << 9], AMPLE_BYTES, ""),
        ("esp32-c3", [], LEAST_BYTES, ""),
    ],
)
def test_the_image_for_psram_that_is_not_in_use_is_named(board, fuses, size, advice):
    said = heap.explain(Heap(size, None, fuses), board)
    assert advice in said if advice else "PSRAM" not in said


def test_a_running_handheld_that_is_short_is_told_to_turn_bluetooth_off():
    assert "Turning Bluetooth off" in heap.explain(Heap(LEAST_BYTES - 1, None, []), "esp32-c3")


@pytest.mark.parametrize("reply", [None, 5, {"free": "much"}])
def test_a_hello_without_a_sound_heap_gives_none(reply):
    assert heap.from_hello(reply) is None
