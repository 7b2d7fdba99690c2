"""Binary STL."""

import numpy as np
from manifold3d import Manifold
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_HEADER = b"dicetower, in millimetres".ljust(80)
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def triangles(solid: Manifold) -> Floats:
    """Returns a solid's triangles, indexed by triangle, corner and axis."""
    mesh = solid.to_mesh64()
    return np.asarray(mesh.vert_properties[:, :3][mesh.tri_verts], dtype=np.float64)


def normals(corners: Floats) -> Floats:
    across = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    lengths = np.linalg.norm(across, axis=1, keepdims=True)
    return np.asarray(across / np.maximum(lengths, 1e-12), dtype=np.float64)


def encode(solid: Manifold) -> bytes:
    corners = triangles(solid)
    facets = np.zeros(len(corners), _FACET)
    facets["normal"] = normals(corners)
    facets["corners"] = corners
    return _HEADER + len(facets).to_bytes(4, "little") + facets.tobytes()
