"""The one encoding of flash, wire and database: JSON's values, less floats, plus bytes.

Equal values give equal bytes on both interpreters, which json.dumps does not promise. Neither
direction recurses, for the sake of a Pico's stack. docs/reference/formats.md has the layout.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from shared_rules.protocol.packed_words import WORDS

if TYPE_CHECKING:
    from typing import Any

_NUMBER = 0x00
_NEGATIVE = 0x10
_TEXT = 0x20
_BYTES = 0x30
_LIST = 0x40
_MAP = 0x50
_CONSTANT = 0x60
_WORD = 0x80
_CONSTANTS = (None, False, True)
_MAX_DEPTH = 16
_CODES = {word: _WORD + at for at, word in enumerate(WORDS)}


def pack(value: Any) -> bytes:
    out = bytearray()
    todo = [value]
    while todo:
        item = todo.pop()
        kind = type(item)
        tail = b""
        if kind is int and 0 <= item < 15:  # The commonest by far.
            out.append(item)
            continue
        if kind is str:
            if item in _CODES:
                out.append(_CODES[item])
                continue
            tail = item.encode()
            tag, count = _TEXT, len(tail)
        elif kind is int:
            tag, count = (_NUMBER, item) if item >= 0 else (_NEGATIVE, -1 - item)
        elif kind is list or kind is tuple:
            tag, count = _LIST, len(item)
            todo += item[::-1] if kind is list else reversed(item)
        elif kind is dict:
            tag, count = _MAP, len(item)
            for key in sorted(item, reverse=True):
                if type(key) is not str:
                    raise ValueError("a key is not text")
                todo.append(item[key])
                todo.append(key)
        elif kind is bytes:
            tail = item
            tag, count = _BYTES, len(item)
        elif item is None or kind is bool:
            tag, count = _CONSTANT, _CONSTANTS.index(item)
        else:
            raise ValueError("cannot pack " + repr(item))
        if count < 15:
            out.append(tag | count)
        else:
            out.append(tag | 15)
            count -= 15
            if count > 127 and count >> 63:
                raise ValueError("number too long")
            while count > 127:
                out.append(count & 127 | 128)
                count >>= 7
            out.append(count)
        if tail:
            out.extend(tail)
    return bytes(out)


def unpack(data: bytes) -> Any:
    """Decodes one packed value, and raises ValueError unless data is exactly that."""
    try:
        return _unpack(data)
    except (IndexError, TypeError):
        raise ValueError("damaged data")


def _unpack(data: bytes) -> Any:
    outer: list[tuple[list[Any], int, int]] = []
    items: list[Any] = []
    wanted, shape, at = 1, _LIST, 0
    value: Any
    while True:
        tag = data[at]
        at += 1
        if tag >= _WORD:
            value = WORDS[tag - _WORD]
        else:
            value = tag & 15
            tag &= 0x70
            if value == 15:
                shift, byte = 0, 128
                while byte > 127:
                    if shift > 56:
                        raise ValueError("number too long")
                    byte = data[at]
                    at += 1
                    value += (byte & 127) << shift
                    shift += 7
            if tag == _NUMBER:
                pass
            elif tag == _NEGATIVE:
                value = -1 - value
            elif tag <= _BYTES:
                if at + value > len(data):
                    raise ValueError("data cut short")
                chunk = data[at : at + value]
                at += value
                value = chunk.decode() if tag == _TEXT else chunk
            elif tag <= _MAP:
                if value:
                    if len(outer) == _MAX_DEPTH:
                        raise ValueError("nested too deeply")
                    outer.append((items, wanted, shape))
                    items, wanted, shape = [], value if tag == _LIST else 2 * value, tag
                    continue
                value = [] if tag == _LIST else {}
            elif tag == _CONSTANT:
                value = _CONSTANTS[value]
            else:
                raise ValueError("unknown tag")
        items.append(value)
        while len(items) == wanted:
            if not outer:
                if at != len(data):
                    raise ValueError("bytes left over")
                return items[0]
            value = items
            if shape == _MAP:
                value = {}
                for index in range(0, wanted, 2):
                    if type(items[index]) is not str:
                        raise ValueError("a key is not text")
                    value[items[index]] = items[index + 1]
            items, wanted, shape = outer.pop()
            items.append(value)
