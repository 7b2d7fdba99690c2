"""Measures of a solid that know nothing of how it was designed."""

import struct
from collections import Counter
from itertools import combinations

import numpy as np
from manifold3d import CrossSection, Manifold, Mesh

from hardware.models import stl
from hardware.models.shapes import box, disc, rectangle

# Solids that merely touch share less than this, from rounding.
TOUCH_MM3 = 0.01


def read_stl(data):
    """Its points, and triangles as indexes into them. Corners join only if exactly equal."""
    (count,) = struct.unpack_from("<I", data, 80)
    assert len(data) == 84 + 50 * count
    corners = np.array([facet[3:] for facet in struct.iter_unpack("<12f2x", data[84:])], "f4")
    points, indexes = np.unique(corners.reshape(-1, 3) + 0, axis=0, return_inverse=True)
    return points, indexes.reshape(-1, 3).astype("u4")


def load(path):
    return Manifold(Mesh(*read_stl(path.read_bytes())))


def open_edges(triangles):
    """In a closed surface, each edge is walked exactly once in each direction."""
    walked = Counter(edge for a, b, c in triangles.tolist() for edge in ((a, b), (b, c), (c, a)))
    return [(a, b) for a, b in walked if a == b or walked[a, b] != 1 or walked[b, a] != 1]


def difference_mm3(one, other):
    return (one - other).volume() + (other - one).volume()


def collisions(parts):
    pairs = combinations(parts, 2)
    return [(a, b) for a, b in pairs if (parts[a] ^ parts[b]).volume() > TOUCH_MM3]


def needs_support(solid, bridge_mm=14.1):
    """Points above the bed that lean out beyond 45° and are not part of a short, level bridge."""
    corners = stl.triangles(solid)
    steep = (stl.normals(corners)[:, 2] < -0.715) & (corners[:, :, 2].max(axis=1) > 0.01)
    found = []
    for triangle in corners[steep]:
        level = np.ptp(triangle[:, 2]) < 0.01
        middle = triangle.mean(axis=0)
        for point in (middle, *(0.8 * triangle + 0.2 * middle)):
            if not level or _span_mm(solid, point - (0, 0, 0.05), bridge_mm) > bridge_mm:
                found.append(tuple(point.round(1)))
    return found


def _span_mm(solid, point, reach_mm):
    def wall_mm(way):
        hits = solid.ray_cast(tuple(point), tuple(point + reach_mm * way))
        return np.linalg.norm(np.array(hits[0].position) - point) if hits else np.inf

    return min(wall_mm(way) + wall_mm(-way) for way in np.eye(3)[:2])


def side_view(solid, width_mm):
    """As (y, z), all that is within a slab of this width down the middle."""
    slab = solid ^ box((-width_mm / 2, width_mm / 2), (-500, 500), (-500, 500))
    return slab.rotate((0, 0, -90)).rotate((-90, 0, 0)).project()


def ball_gets_down(solid, ball_mm, beams=()):
    """Whether a ball can go from the tower's mouth to the tray, and keep out of these beams.

    Its centre can be wherever it is a radius from everything, and it cannot leave by the top.
    """
    obstacles = side_view(solid, ball_mm)
    *_, back, top = obstacles.bounds()
    blocked = [obstacles.offset(ball_mm / 2, quality=96)]
    blocked += [disc(beam, ball_mm) for beam in beams]
    free = rectangle((-80, back), (0, top))
    for region in blocked:
        free -= region
    mouth, tray = (back / 2 - 10, top - 0.01), (-60, 40)
    return any(all(piece.winding_number([mouth, tray])) for piece in free.decompose())


def largest_ball_mm(solid, beams=()):
    fits, sticks = 1.0, 60.0
    while sticks - fits > 0.05:
        size = (fits + sticks) / 2
        fits, sticks = (size, sticks) if ball_gets_down(solid, size, beams) else (fits, size)
    return fits


def sight_lines(solid):
    """The middle of each round hole that light can cross the whole tower by, as (y, z)."""
    shadow = side_view(solid, 1000)
    holes = (CrossSection.batch_hull([shadow]) - shadow).decompose()
    bounds = [hole.bounds() for hole in holes if hole.num_vert() > 16 and hole.area() < 50]
    return [((y0 + y1) / 2, (z0 + z1) / 2) for y0, z0, y1, z1 in bounds]


def gentlest_slope_degrees(solid):
    """Of the edges in a side view that face up and are open to the air, leaving out the rim."""
    outlines = side_view(solid, 1).simplify(0.01).to_polygons()
    top = solid.bounding_box()[5]
    slopes = []
    for outline in outlines:
        following = np.roll(outline, -1, axis=0)
        # A sealed hollow runs clockwise; on any other outline, upper edges run backwards.
        if (outline[:, 0] * following[:, 1] - outline[:, 1] * following[:, 0]).sum() > 0:
            for (y, z), (next_y, next_z) in zip(outline, following, strict=True):
                if y - next_y > 0.1 and min(z, next_z) < top - 0.1:
                    slopes.append(np.degrees(np.arctan2(abs(z - next_z), y - next_y)))
    return min(slopes)
