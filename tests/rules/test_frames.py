"""Frames, and the exchanges that are made of them."""

import base64
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared_rules.protocol.client import BrokenExchangeError, exchange
from shared_rules.protocol.frames import FIRST, LOST, MAX_PAYLOAD, MORE, REPLY, Decoder, encode
from shared_rules.protocol.server import MAX_REQUEST, Responder

frames = st.tuples(st.integers(0, 255), st.integers(0, 0xFFFF), st.binary(max_size=MAX_PAYLOAD))


def test_a_frame_byte_for_byte():
    body = b"\x01\x12\x34dice"
    line = b"~" + base64.b64encode(body + zlib.crc32(body).to_bytes(4)) + b"\n"
    assert encode(FIRST, 0x1234, b"dice") == line


@given(frames)
def test_a_frame_is_printable_and_fits_an_esp32s_buffer(frame):
    line = encode(*frame)
    assert line[:-1].decode("ascii").isprintable()
    assert len(line) <= len(encode(0, 0, bytes(MAX_PAYLOAD))) == 254


@given(st.lists(st.tuples(st.binary(max_size=300), frames), max_size=4), st.integers(1, 40))
def test_frames_are_found_among_noise_in_pieces_of_any_size(pairs, size):
    data = b"".join(noise + encode(*frame) for noise, frame in pairs)
    decoder = Decoder()
    found = [
        each for at in range(0, len(data), size) for each in decoder.feed(data[at : at + size])
    ]
    assert found == [frame for _, frame in pairs]


def test_a_flipped_bit_never_gives_another_frame():
    frame = (FIRST, 7, b"Zo\xc3\xa9 rolls")
    line = encode(*frame)
    for bit in range(8 * len(line)):
        damaged = (int.from_bytes(line) ^ 1 << bit).to_bytes(len(line))
        assert Decoder().feed(damaged + line) in ([frame], [frame, frame])


def test_a_line_with_no_end_is_not_hoarded():
    decoder = Decoder()
    for _ in range(100):
        decoder.feed(b"~" + b"A" * 300)
    assert max(map(len, vars(decoder).values())) <= 256


def converse(responder, request, copies=1, sequence=0xFFFE):
    steps, answer = exchange(request), None
    try:
        while True:
            flags, payload = steps.send(answer)
            sequence = (sequence + 1) & 0xFFFF
            (line,) = {responder.answer((flags, sequence, payload)) for _ in range(copies)}
            ((flags, echoed, payload),) = Decoder().feed(line)
            assert (echoed, flags & REPLY) == (sequence, REPLY)
            answer = flags, payload
    except StopIteration as stop:
        return stop.value


@pytest.mark.parametrize("copies", [1, 3])
@pytest.mark.parametrize("size", [1, 179, 180, 181, 360, MAX_REQUEST])
def test_a_message_is_acted_on_once_however_often_its_frames_come(size, copies):
    handled = []
    responder = Responder(lambda request: handled.append(request) or request * 2)
    request = bytes(at % 251 for at in range(size))
    assert converse(responder, request, copies) == request * 2
    assert handled == [request]


def test_a_message_over_the_limit_is_not_acted_on():
    with pytest.raises(BrokenExchangeError):
        converse(Responder(pytest.fail), bytes(MAX_REQUEST + 1))


@pytest.mark.parametrize("earlier", [[], [(FIRST | MORE, 3, b"a")]], ids=["restart", "gap"])
def test_the_rest_of_a_message_whose_start_is_missing_is_lost(earlier):
    responder = Responder(pytest.fail)
    for frame in earlier:
        responder.answer(frame)
    assert responder.answer((0, 5, b"b")) == encode(REPLY | LOST, 5)


def test_its_own_echo_gets_no_answer():
    assert Responder(pytest.fail).answer((REPLY | FIRST, 1, b"a")) == b""
