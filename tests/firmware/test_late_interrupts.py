"""Buttons whose handlers run late: in a redraw, a collection or an erase."""

import pytest

from dicetower.sim.board import PICO, Module, VirtualBoard
from dicetower.sim.interpreter import Interpreter

ESP32 = "Generic ESP32 module with ESP32"
PICO_W = "Raspberry Pi Pico W with RP2040"
ERASE_MS = 45
# The kind of board, how long it stalls, and whether that is an erase.
STALLS = [(PICO, ERASE_MS, True), (PICO, 400, False), (PICO_W, ERASE_MS, True), (PICO_W, 23, False)]
STALLS += [(ESP32, ms, erasing) for ms in (23, ERASE_MS, 70, 400) for erasing in (False, True)]


def wired(machine):
    """A virtual board, and a function that takes all the presses that the firmware has seen."""
    board, python = VirtualBoard(machine=machine), Interpreter(open, lambda module: None)
    python.built_in |= board.modules()
    python.built_in["sys"] = board.system(python.modules, print)
    python.built_in["micropython"] = Module(const=lambda value: value)
    if machine != PICO:
        python.built_in["bluetooth"] = Module()
    buttons = python._load("handheld.drivers.buttons").Buttons(list(range(10, 16)))
    board.wait(100)
    return board, lambda: list(iter(buttons.take, None))


def tap(board, key, after_ms=0, held_ms=35):
    board.move(key, True, after_ms)
    board.move(key, False, after_ms + held_ms)


@pytest.mark.parametrize(("machine", "span_ms", "erasing"), STALLS)
@pytest.mark.parametrize("held_ms", [35, 100])
def test_a_tap_counts_once_wherever_a_stall_begins(machine, span_ms, erasing, held_ms):
    for begins_ms in range(held_ms + 40):
        board, presses = wired(machine)
        tap(board, "ok", 20, held_ms)
        board.wait(begins_ms)
        board.stall(span_ms, erasing)
        board.wait(500)
        assert presses() == ["ok"], begins_ms


@pytest.mark.parametrize("handlers", range(8))
def test_bounces_that_are_still_queued_after_a_second_stall_do_nothing(handlers):
    board, presses = wired(ESP32)
    board.button("ok", True)
    board.move("ok", False, 100)
    board.wait(95)
    board.stall(23, handlers_after=handlers)
    board.stall(200)
    assert presses() == ["ok"]


@pytest.mark.parametrize(("machine", "span_ms", "erasing"), [x for x in STALLS if x[1] <= ERASE_MS])
def test_quick_taps_all_count_wherever_a_stall_begins(machine, span_ms, erasing):
    for begins_ms in range(300):
        board, presses = wired(machine)
        for number in range(3):
            tap(board, "ok", 20 + 140 * number, 70)
        board.wait(begins_ms)
        board.stall(span_ms, erasing)
        board.wait(500)
        assert presses() == ["ok"] * 3, begins_ms


def test_a_press_whose_edges_find_the_queue_full_counts_if_it_is_still_held():
    board, presses = wired(ESP32)
    tap(board, "ok", 1)
    tap(board, "back", 50, 100)
    board.stall(70)
    board.wait(200)
    assert presses() == ["ok", "back"]


def test_a_release_that_finds_the_queue_full_does_not_cost_the_next_press():
    board, presses = wired(ESP32)
    board.button("back", True)
    tap(board, "ok", 1)
    board.move("back", False, 50)
    board.stall(70)
    tap(board, "back", 100)
    board.wait(300)
    assert presses() == ["back", "ok", "back"]


def test_no_handler_can_come_on_top_of_a_pico_ws_radio_event():
    board, presses = wired(PICO_W)
    tap(board, "ok")
    board._interrupts.busy = True  # The scheduler is in BTstack.
    board.wait(10)
    assert presses() == []
    board.stall(0)
    assert presses() == ["ok"]
