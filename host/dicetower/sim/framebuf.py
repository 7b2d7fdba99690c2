"""The part of MicroPython's `framebuf` that the firmware uses, for CPython.

A page is eight rows, stored as a byte for each column with the top row in bit 0. Drawing treats
a run of such bytes as one integer, so it costs a few operations for each page, not each pixel.
"""

from __future__ import annotations

from collections.abc import Iterator

MONO_VLSB = 0
_MAX_SIDE = 0xFFFF


class FrameBuffer:
    # The private names are mangled because a subclass of the native type may use any name it likes.

    def __init__(
        self,
        buffer: bytearray | memoryview,
        width: int,
        height: int,
        pixel_format: int,
        stride: int | None = None,
        /,
    ) -> None:
        stride = width if stride is None else stride
        if not (0 < width <= stride <= _MAX_SIDE and 0 < height <= _MAX_SIDE):
            raise ValueError("invalid size")
        if pixel_format != MONO_VLSB:
            raise ValueError("invalid format")
        view = memoryview(buffer).cast("B")
        if view.readonly:
            raise TypeError("a writable buffer is required")
        if len(view) < (height - 1) // 8 * stride + width:
            raise ValueError("buffer too small")
        self.__bytes = view
        self.__width = width
        self.__height = height
        self.__stride = stride

    def fill(self, color: int, /) -> None:
        self.__fill(0, 0, self.__width, self.__height, color)

    def fill_rect(self, x: int, y: int, width: int, height: int, color: int, /) -> None:
        self.__fill(x, y, width, height, color)

    def hline(self, x: int, y: int, width: int, color: int, /) -> None:
        self.__fill(x, y, width, 1, color)

    def vline(self, x: int, y: int, height: int, color: int, /) -> None:
        self.__fill(x, y, 1, height, color)

    def rect(
        self, x: int, y: int, width: int, height: int, color: int, filled: bool = False, /
    ) -> None:
        if filled:
            self.__fill(x, y, width, height, color)
        else:
            self.__fill(x, y, width, 1, color)
            self.__fill(x, y + height - 1, width, 1, color)
            self.__fill(x, y, 1, height, color)
            self.__fill(x + width - 1, y, 1, height, color)

    def pixel(self, x: int, y: int, color: int | None = None, /) -> int | None:
        """Set a pixel, or with no color read it. Reading outside the frame gives None."""
        if not (0 <= x < self.__width and 0 <= y < self.__height):
            return None
        at, bit = (y >> 3) * self.__stride + x, 1 << (y & 7)
        if color is None:
            return 1 if self.__bytes[at] & bit else 0
        self.__bytes[at] = self.__bytes[at] | bit if color else self.__bytes[at] & ~bit
        return None

    def blit(
        self,
        source: FrameBuffer,
        x: int,
        y: int,
        key: int = -1,
        palette: FrameBuffer | None = None,
        /,
    ) -> None:
        """Copy `source` through the palette, skipping pixels whose resulting color is `key`."""
        if source.__bytes.obj is self.__bytes.obj:
            # The native blit would read pixels that it has just written, and smear them.
            raise NotImplementedError("blit within one buffer")
        left, right = max(x, 0), min(x + source.__width, self.__width)
        if left >= right:
            return
        count = right - left
        each = _each_byte(count)
        colors = (0, 1) if palette is None else (palette.pixel(0, 0), palette.pixel(1, 0))
        for page, rows in self.__pages(y, source.__height):
            source_page, shift = divmod(page * 8 - y, 8)
            upper = source.__read(source_page, left - x, count) >> shift
            lower = source.__read(source_page + 1, left - x, count) << (8 - shift)
            from_upper = each * (0xFF >> shift)
            lit = upper & from_upper | lower & ~from_upper
            mask = each * rows
            bits = self.__read(page, left, count)
            for color, where in zip(colors, (mask & ~lit, mask & lit), strict=True):
                if color != key:
                    bits = bits | where if color else bits & ~where
            self.__write(page, left, count, bits)

    def __fill(self, x: int, y: int, width: int, height: int, color: int) -> None:
        left, right = max(x, 0), min(x + width, self.__width)
        if left >= right:
            return
        count = right - left
        each = _each_byte(count)
        for page, rows in self.__pages(y, height):
            bits, mask = self.__read(page, left, count), each * rows
            self.__write(page, left, count, bits | mask if color else bits & ~mask)

    def __pages(self, y: int, height: int) -> Iterator[tuple[int, int]]:
        """Yields each page that the rows touch in the frame, with a bit for each such row."""
        top, bottom = max(y, 0), min(y + height, self.__height)
        if top < bottom:
            rows = (1 << bottom) - (1 << top)
            for page in range(top >> 3, (bottom + 7) >> 3):
                yield page, rows >> page * 8 & 0xFF

    def __read(self, page: int, x: int, count: int) -> int:
        if not 0 <= page * 8 < self.__height:
            return 0
        at = page * self.__stride + x
        return int.from_bytes(self.__bytes[at : at + count], "little")

    def __write(self, page: int, x: int, count: int, bits: int) -> None:
        at = page * self.__stride + x
        self.__bytes[at : at + count] = bits.to_bytes(count, "little")


def _each_byte(count: int) -> int:
    """Returns 0x0101...01, which repeats a byte `count` times when multiplied by it."""
    return int.from_bytes(b"\x01" * count, "little")
