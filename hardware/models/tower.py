"""The tower: a zigzag chute between two side walls.

x runs across it from the middle, and y from its front face to its back. The body is one wall with
the chute's profile standing on it, so it prints on its side with nothing overhanging.
"""

from dataclasses import dataclass
from math import cos, radians, sin, tan

from manifold3d import CrossSection, JoinType, Manifold

from hardware.models import shapes
from hardware.models.shapes import CLEARANCE_MM, FLOOR_MM, WALL_MM, Point

_LEAD_HOLE_MM = 7.0


@dataclass(frozen=True)
class Tower:
    # A tumbling 25 mm cube is 43.3 mm from corner to corner.
    passage_mm: float = 46.0
    # Wider than two of those abreast.
    inside_width_mm: float = 56.0
    # Twice the passage would close the slit between the baffles' tips, but outgrow the bed.
    inside_depth_mm: float = 86.0
    height_mm: float = 176.0
    slope_degrees: float = 32.0
    # Square to the ramp. No one beam catches every die: see printing.md.
    beams_above_ramp_mm: tuple[float, ...] = (8.0, 21.5, 33.5)
    beam_hole_mm: float = 3.4

    @property
    def width_mm(self) -> float:
        return self.inside_width_mm + 2 * WALL_MM

    @property
    def depth_mm(self) -> float:
        return self.inside_depth_mm + 2 * WALL_MM

    def body(self) -> Manifold:
        wall = shapes.prism(self._side(), (-self.width_mm / 2, -self.inside_width_mm / 2))
        chute = shapes.prism(self.profile(), shapes.around(0, self.inside_width_mm))
        pilots = shapes.union(shapes.pilot(at, self.inside_width_mm / 2) for at in self._screws())
        return shapes.sideways(wall + chute - pilots)

    def cover(self) -> Manifold:
        wall = shapes.prism(self._side(), (self.inside_width_mm / 2, self.width_mm / 2))
        holes = shapes.union(shapes.countersink(at, self.width_mm / 2) for at in self._screws())
        return shapes.sideways(wall - holes)

    def profile(self) -> CrossSection:
        """What stands between the side walls, as (y, z)."""
        solid = self._outline() - self._chute()
        hollows = solid.offset(-WALL_MM, JoinType.Miter, 10)
        for at in self._screws():
            hollows -= shapes.disc(at, shapes.SCREW_POST_MM)
        return solid - hollows

    def beams(self) -> list[Point]:
        """Returns the beams' places: across the exit, where dice have had longest to settle."""
        slope = radians(self.slope_degrees)
        foot_y = 2 * WALL_MM + self.passage_mm * sin(slope)
        return [
            (foot_y - above * sin(slope), self.ramp_mm(foot_y) + above * cos(slope))
            for above in self.beams_above_ramp_mm
        ]

    def hook(self) -> CrossSection:
        """The tray's tongue, as (y, z). The tower stands over it and cannot slide back."""
        return shapes.rectangle((-1, 24), (0, FLOOR_MM)) + shapes.rectangle((19, 24), (0, 7))

    def ramp_mm(self, y: float) -> float:
        return FLOOR_MM + WALL_MM + self._fall_mm(y)

    def tips(self) -> tuple[Point, Point]:
        """The lower edge of each baffle's tip: the lower baffle's, then the upper's."""
        lower_y = self.depth_mm - WALL_MM - self.passage_mm
        lower_z = self.ramp_mm(lower_y) + self._headroom_mm()
        upper_y = WALL_MM + self.passage_mm
        upper_z = lower_z + WALL_MM - self._fall_mm(upper_y - lower_y) + self._headroom_mm()
        return (lower_y, lower_z), (upper_y, upper_z)

    def _fall_mm(self, run_mm: float) -> float:
        return run_mm * tan(radians(self.slope_degrees))

    def _headroom_mm(self) -> float:
        return self.passage_mm / cos(radians(self.slope_degrees))

    def _chute(self) -> CrossSection:
        """Outlines the chute.

        Each baffle's underside is parallel to the slope below, so no die wedges.
        """
        front, back = WALL_MM, self.depth_mm - WALL_MM
        (lower_y, lower_z), (upper_y, upper_z) = self.tips()
        upper_root_z = upper_z + WALL_MM + self._fall_mm(back - upper_y)
        if upper_root_z > self.height_mm:
            raise ValueError(f"this chute needs a tower at least {upper_root_z:.0f} mm high")
        return shapes.polygon(
            [
                (-1, self.ramp_mm(-1)),
                (back, self.ramp_mm(back)),
                (back, upper_z - self._fall_mm(back - upper_y)),
                (upper_y, upper_z),
                (upper_y, upper_z + WALL_MM),
                (back, upper_root_z),
                (back, self.height_mm + 1),
                (front, self.height_mm + 1),
                (front, lower_z + WALL_MM + self._fall_mm(lower_y - front)),
                (lower_y, lower_z + WALL_MM),
                (lower_y, lower_z),
                (-1, self.ramp_mm(-1) + self._headroom_mm()),
            ]
        )

    def _outline(self) -> CrossSection:
        socket = self.hook().offset(CLEARANCE_MM, JoinType.Miter)
        return shapes.rectangle((0, self.depth_mm), (0, self.height_mm)) - socket

    def _side(self) -> CrossSection:
        # The far sensor's lead crosses under the ramp.
        lead_y = 0.65 * self.depth_mm
        side = self._outline() - shapes.disc((lead_y, self.ramp_mm(lead_y) / 3), _LEAD_HOLE_MM)
        for beam in self.beams():
            side -= shapes.disc(beam, self.beam_hole_mm)
        return side

    def _screws(self) -> list[Point]:
        inset = shapes.SCREW_POST_MM / 2 + 1
        back = self.depth_mm - inset
        (_, lower_z), (_, upper_z) = self.tips()
        return [(36, inset), (back, inset), (inset, lower_z + 12), (back, upper_z + 12)]
