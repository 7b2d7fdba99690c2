"""The pictures in the manual."""

from manifold3d import Manifold
from PIL import Image

from hardware.models import shapes
from hardware.models.case import DISPLAYS
from hardware.models.contents import contents
from hardware.models.kit import Kit
from hardware.models.render import Colour, Picture, Position

_BLUE = (126, 164, 208)
_SAND = (226, 200, 152)
_GREY = (196, 200, 208)
_ORANGE = (244, 150, 72)
_GREEN = (104, 184, 132)
_RED = (226, 70, 62)
_DARK = (70, 78, 96)
_WHITE = (255, 255, 255)
_PRINTED = {"tower": _BLUE, "tray": _SAND, "dock": _SAND, "case": _GREY, "cap": _ORANGE}


def pictures(kit: Kit) -> dict[str, Image.Image]:
    views = {
        "assembled": assembled,
        "cutaway": cutaway,
        "case": opened_case,
        "printing": on_the_bed,
    }
    return {name: view(kit).image() for name, view in views.items()}


def _coloured(parts: dict[str, Manifold]) -> list[tuple[Manifold, Colour]]:
    return [(part, _PRINTED[name.split("-")[0]]) for name, part in parts.items()]


def _die(at: Position, turn: Position) -> tuple[Manifold, Colour]:
    return Manifold.cube((25, 25, 25), True).rotate(turn).translate(at), _WHITE


def _middle(solid: Manifold) -> Position:
    """Returns the middle of a solid's top."""
    left, front, _, right, back, top = solid.bounding_box()
    return (left + right) / 2, (front + back) / 2, top


def assembled(kit: Kit) -> Picture:
    display = kit.dock.seat(contents(kit.case, DISPLAYS["130"])["display"])
    extras = [(display, _DARK), _die((-10, -60, shapes.FLOOR_MM + 12.5), (0, 0, 12))]
    return Picture(_coloured(kit.assembled("130")) + extras, 24, 30, (760, 700))


def cutaway(kit: Kit) -> Picture:
    tower = kit.tower
    cut_x = tower.inside_width_mm / 2 - 4
    parts = {"tower": tower.body(), "tray": kit.tray.solid(tower)}
    kept = shapes.box((-500, cut_x), (-45, 500), (-1, 500))
    solids = _coloured({name: part ^ kept for name, part in parts.items()})
    # The cut itself is darker.
    cut = shapes.box((cut_x, cut_x + 0.1), (-45, 500), (-1, 500))
    solids += [(parts["tower"] ^ cut, _DARK), (parts["tray"] ^ cut, _ORANGE)]
    for beam in tower.beams():
        ray = shapes.prism(shapes.disc(beam, 2), (-tower.width_mm / 2, cut_x))
        solids.append((shapes.sideways(ray), _RED))
    (lower_y, lower_z), (upper_y, upper_z) = tower.tips()
    upper_die = (8, upper_y - tower.passage_mm / 2, upper_z + 6)
    lower_die = (8, lower_y + tower.passage_mm / 2, lower_z - 4)
    solids += [_die(upper_die, (20, 30, 10)), _die(lower_die, (50, 15, 35))]
    picture = Picture(solids, 78, 6, (760, 640))
    picture.label("25 mm die", upper_die, "left")
    picture.label("Upper baffle", (cut_x, upper_y + 20, upper_z + 13), "right")
    picture.label("Lower baffle", (cut_x, 20, lower_z + 15), "left")
    names = ("Low beam", "Middle beam", "High beam")
    for name, beam in zip(names, tower.beams(), strict=False):
        picture.label(name, (cut_x, *beam), "left")
    picture.label("Ramp", (cut_x, 70, tower.ramp_mm(70) - 1), "right")
    picture.label("The tray's hook", (cut_x, 21, 4), "right", -12)
    return picture


def opened_case(kit: Kit) -> Picture:
    """Pictures the case opened like a book, with the keypad lifted out to show the cell."""
    inside = contents(kit.case, DISPLAYS["130"])
    del inside["USB plug"]
    placed = kit.handheld("130") | inside
    for name, part in placed.items():
        if name in ("case-face", "display", "encoder", "buzzer") or name.startswith("cap"):
            placed[name] = part.rotate((0, 180, 0)).translate((kit.case.width_mm + 14, 0, 27))
    placed["keypad"] = placed["keypad"].translate((0, -52, -14))
    colours = {"board": _GREEN, "keypad": _GREEN, "cell": _BLUE, "display": _DARK}
    solids = _coloured({name: part for name, part in placed.items() if name not in inside})
    solids += [(placed[name], colours.get(name, _SAND)) for name in inside]
    picture = Picture(solids, -6, 68, (900, 620), 130)
    left = {"charger": 62, "beam socket": -4, "board": -6, "boost": -26, "power switch": -30}
    right = {"buzzer": 0, "display": -44, "encoder": 76}
    for side, lifts_px in (("left", left | {"cell": 0, "keypad": 0}), ("right", right)):
        for name, lift_px in lifts_px.items():
            picture.label(name.capitalize(), _middle(placed[name]), side, lift_px)
    picture.label("Back's cap", _middle(placed["cap-back"]), "right", -50)
    return picture


def on_the_bed(kit: Kit) -> Picture:
    parts = kit.for_printing()
    rows = [
        ["case-base", "case-face-096", "case-face-130", "case-caps", "dock"],
        ["tower-body", "tower-cover", "tray"],
    ]
    placed = {}
    for index, row in enumerate(rows):
        x = 0.0
        for name in row:
            placed[name] = parts[name].translate((x, 150 * index, 0))
            x = placed[name].bounding_box()[3] + 22
    return Picture(_coloured(placed), 8, 52, (900, 520))
