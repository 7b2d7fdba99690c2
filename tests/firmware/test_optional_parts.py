"""The break-beam, the encoder and the buzzer."""

import pytest

from dicetower.sim.board import Buzzer
from tests.support.button_driver import CODE
from tests.support.pixel_checks import check_screen
from tests.support.simulated_pair import faces


@pytest.fixture
def fitted(player):
    player.menu("Handheld", "Beam", "Encoder", "Buzzer")
    player.restart()
    return player


def drop(player, dice=1):
    player.wait(2000)
    player.drop(dice)
    check_screen(player)


def notes(player):
    heard, player.board.buzzer.heard = player.board.buzzer.heard, []
    return [hertz for hertz, _ in heard]


def test_parts_that_are_off_do_nothing_and_load_no_code(player):
    loaded = []
    player.interpreter._on_import = lambda module: loaded.append(module.__name__)
    before = player.pixels()
    drop(player)
    player.turn(2)
    assert player.pixels() == before
    player.press("ok")
    assert notes(player) == []
    everything = " ".join([*loaded, *player.interpreter.modules])
    for word in ("parts", "beam", "encoder", "buzzer", "settings", "boards"):
        assert word not in everything


def test_a_part_that_is_turned_off_stops_at_once(fitted):
    fitted.menu("Handheld", "Encoder")
    fitted.turn(1)
    assert fitted.selected() == "Encoder  Off"
    fitted.press("ok")
    fitted.turn(1)
    assert fitted.selected() == "Buzzer  On"


def test_a_drop_opens_face_entry_for_the_roll_that_is_set_up(fitted, laptop):
    laptop.start("bastionland")
    fitted.set_up("Ada", "Save")
    assert "Auto" in fitted.screen()
    drop(fitted, 5)
    fitted.enter(4)
    assert [faces(entry) for entry in laptop.synced_log()] == [[(20, 4, "entered")]]


def test_a_drop_rolls_again_from_a_result_and_a_straggler_does_not(fitted, laptop):
    drop(fitted)
    fitted.enter(13)
    result = fitted.text()
    fitted.drop()
    assert fitted.text() == result
    drop(fitted)
    fitted.enter(7)
    laptop.start("exp")
    assert [faces(entry)[0][1] for entry in laptop.log()] == [13, 7]


def test_a_drop_never_takes_a_face_or_plays_what_has_no_dice(fitted, laptop):
    laptop.start("bastionland")
    for open_screen in (
        lambda: fitted.menu("Party"),
        lambda: fitted.set_up("Table", "Add foe"),
        lambda: (fitted.begin("Ada", "Save"), fitted.press("left")),
    ):
        open_screen()
        before = fitted.text()
        drop(fitted)
        assert fitted.text() == before
    assert laptop.synced_log() == []


def test_a_drop_does_not_leave_an_attacks_result(fitted, laptop):
    laptop.start("bastionland")
    fitted.hit("Ada", "Mock Heron", 1)
    result = fitted.text()
    drop(fitted)
    assert fitted.text() == result


def test_a_drop_moves_from_roll_it_to_the_faces(fitted, laptop):
    laptop.start("bastionland")
    for _ in range(20):  # Until the generated dice wound, and a save is asked for.
        fitted.set_up("Ada", "Attack", Target="Mock Heron", Dice="Auto")
        fitted.press("ok")
        if fitted.selected() == "Roll it":
            break
    assert fitted.selected() == "Roll it"
    drop(fitted)
    assert fitted.selected() == "13"


def test_a_drop_wakes_the_display_and_still_counts(fitted):
    fitted.wait(600_000)
    drop(fitted)
    assert fitted.selected() == "13"


def test_the_encoder_changes_values_and_moves_through_lists(fitted, laptop):
    fitted.press("left")
    fitted.turn(7)
    fitted.turn(-2)
    assert fitted.selected() == "6"
    fitted.press("back")
    fitted.turn(2)
    assert fitted.selected() == "History"
    laptop.start("critical")
    fitted.set_up("Everyone", "Check", Difficulty=1)
    fitted.turn(2)
    assert fitted.selected().endswith("Hard 3 ▶")


def test_the_encoder_goes_through_a_dies_faces_in_order(fitted):
    drop(fitted)
    seen = []
    for _ in range(21):
        fitted.turn(1)
        seen.append(fitted.selected())
    assert seen == [*map(str, range(14, 21)), "Roll it", *map(str, range(1, 14))]


def test_half_a_click_and_back_is_no_click(fitted):
    for contact, closed in (("a", True), ("b", True), ("b", False), ("a", False)):
        fitted.button("encoder_" + contact, closed)
    assert fitted.selected() == "d20"


def test_the_turn_that_wakes_it_does_nothing_else(fitted):
    fitted.wait(600_000)
    fitted.turn(3)
    assert fitted.selected() == "d20"


def test_the_encoder_enters_no_code(fitted):
    fitted.menu("Handheld", "Role")
    fitted.press(*CODE[:2])
    before = fitted.pixels()
    fitted.turn(2)
    assert fitted.pixels() == before


def test_the_buzzer_marks_a_drop_an_entry_and_a_fault_and_no_other_press(fitted, laptop):
    fitted.press("left", "right")
    laptop.start("exp")
    assert notes(fitted) == []
    drop(fitted)
    fitted.enter(3)
    assert notes(fitted) == [2000, 3000]
    fitted.board.panel.present = False
    for down in (True, False):
        fitted.button("ok", down)
    assert notes(fitted) == [500]
    assert not fitted.board.buzzer.sounding
    fitted.board.panel.present = True
    laptop.sync()
    laptop.read_notices()


def test_muting_lasts_through_a_restart(fitted):
    fitted.menu("Handheld", "Buzzer")
    assert fitted.selected() == "Buzzer  Muted"
    fitted.restart()
    fitted.press("ok")
    assert notes(fitted) == []
    fitted.menu("Handheld", "Buzzer")
    assert fitted.selected() == "Buzzer  Off"
    fitted.press("ok")
    assert fitted.selected() == "Buzzer  On"


def test_ctrl_c_in_mid_note_leaves_it_silent(fitted, monkeypatch):
    def interrupt(buzzer, span_ms):
        if buzzer.sounding:
            raise KeyboardInterrupt

    monkeypatch.setattr(Buzzer, "wait", interrupt)
    with pytest.raises(KeyboardInterrupt):
        fitted.press("ok")
    assert not fitted.board.buzzer.sounding
