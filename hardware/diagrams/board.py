"""A board's diagram: its header with each used pin named, and under that each part's legs.

Every wire is named at both ends, so that none has to cross another whatever the pin map.
"""

from hardware.diagrams import svg, wires
from hardware.diagrams.headers import Pin
from hardware.diagrams.svg import FAINT, INK, RED, WHITE, Point, Sheet
from hardware.diagrams.wires import GROUND, POWER, SWITCHED, Part, Wiring

_WIDTH = 860
_BOARD_X = (325, 535)
_ROW = 23
_LEG_ROW = 32


def diagram(wiring: Wiring) -> str:
    sheet = Sheet(f"Wiring: {wiring.header.title}", _WIDTH)
    sheet.text((24, 58), "Seen from the chip's side. Any ground pin will do.", FAINT)
    y = _header(sheet, wiring, 96) + 44
    parts = {part.kind: part for part in wiring.parts}

    sheet.text((24, y), "Needed to play", size=17, bold=True)
    _module(sheet, wiring, parts["display"], (24, y + 22), "Go by its labels: the order varies.")
    buttons = [part for part in wiring.parts if part.kind == "button"]
    for index, button in enumerate(buttons):
        _button(sheet, wiring, button, (450, y + 40 + index * _LEG_ROW))
    y += 40 + len(buttons) * _LEG_ROW
    sheet.text((450, y - 4), "Use two diagonally opposite legs of each switch.", FAINT, size=13)
    y += 20

    notes = {
        "beam": "Signal is the receiver's white or yellow wire.",
        "encoder": "The side with three legs.",
        "buzzer": "A passive piezo, not a magnetic buzzer.",
        "gauge": f"Two {wires.GAUGE_RESISTOR} resistors in series: see the battery diagram.",
    }
    options = [part for part in wiring.parts if part.optional]
    if options:
        sheet.text((24, y + 16), "Optional", size=17, bold=True)
        for index, part in enumerate(options):
            at = (24 + 426 * (index % 2), y + 38 + 165 * (index // 2))
            _module(sheet, wiring, part, at, notes[part.kind])
        y += 38 + 165 * ((len(options) + 1) // 2)
    return sheet.finish(y)


def _colour(part: Part, net: str) -> str:
    if net in (POWER, SWITCHED):
        return RED
    if net == GROUND:
        return INK
    return {"display": svg.BLUE, "button": svg.ORANGE}.get(part.kind, svg.PURPLE)


def _uses(wiring: Wiring) -> dict[Pin, tuple[str, str]]:
    """The words and the colour for each pin that takes a wire."""
    uses = dict.fromkeys(wiring.grounds, ("Ground", INK))
    powered = [part.name for part in wiring.parts if POWER in part.legs.values()]
    uses[wiring.header.find(POWER)] = ("3.3 V: " + ", ".join(powered).lower(), RED)
    for part in wiring.parts:
        for leg, net in part.legs.items():
            if net in wiring.pins:
                words = f"{part.name} {'button' if part.kind == 'button' else leg}"
                uses[wiring.pins[net]] = (words, _colour(part, net))
    return uses


def _header(sheet: Sheet, wiring: Wiring, top: float) -> float:
    """Draws the pin header, and returns how far down it reaches."""
    header, uses = wiring.header, _uses(wiring)
    left, right = _BOARD_X
    middle, bottom = (left + right) / 2, top + _ROW * (len(header.left) + 1)
    sheet.box((left, top), (right - left, bottom - top), svg.GREEN, svg.GREEN)
    usb_y = top if header.usb_at_top else bottom
    sheet.box((middle - 26, usb_y - 14), (52, 28), "#d4d7dd")
    sheet.text((middle, usb_y), "USB", anchor="middle", size=13)
    for pins, edge, out in ((header.left, left, -1), (header.right, right, 1)):
        inward, outward = ("start", "end") if out < 0 else ("end", "start")
        for index, pin in enumerate(pins):
            y = top + _ROW * (index + 1)
            if pin in uses:
                words, colour = uses[pin]
                sheet.wire((edge - out * 10, y), (edge + out * 74, y), colour=colour)
                sheet.box((edge + out * 28 - 20, y - 9), (40, 18), edge=colour)
                sheet.text((edge + out * 82, y), words, colour, outward, bold=colour != INK)
            sheet.dot((edge - out * 10, y), svg.GOLD, 6)
            sheet.text((edge - out * 22, y), pin.label, WHITE, inward, 13, pin in uses)
            sheet.text(
                (edge + out * 28, y), pin.number, INK if pin in uses else FAINT, "middle", 12
            )
    return bottom


def _module(sheet: Sheet, wiring: Wiring, part: Part, at: Point, note: str) -> None:
    x, top = at
    height = _LEG_ROW * len(part.legs) + 22
    sheet.box(at, (160, height))
    sheet.text((x + 10, top + 15), part.name, bold=True)
    for index, (leg, net) in enumerate(part.legs.items()):
        y, colour = top + 38 + index * _LEG_ROW, _colour(part, net)
        sheet.text((x + 150, y), leg, anchor="end")
        sheet.wire((x + 160, y), (x + 210, y), colour=colour)
        sheet.dot((x + 160, y), colour)
        sheet.text((x + 218, y), wiring.end(net), colour, bold=True)
    sheet.text((x, top + height + 16), note, FAINT, size=13)


def _button(sheet: Sheet, wiring: Wiring, part: Part, at: Point) -> None:
    x, y = at
    signal, ground = part.legs.values()
    colour = _colour(part, signal)
    sheet.text(at, part.name, bold=True)
    sheet.text((x + 200, y), wiring.end(signal), colour, "end", bold=True)
    sheet.wire((x + 208, y), (x + 244, y), colour=colour)
    sheet.wire((x + 284, y), (x + 320, y))
    sheet.switch((x + 244, y))
    sheet.text((x + 328, y), wiring.end(ground), bold=True)
