"""A piece as pixels that are on or off."""

import math

import numpy as np
from numpy.typing import NDArray

from singline.core.layout.outlines import polygons
from singline.core.layout.pieces import Piece

_FINER = 4  # samples across a pixel, each way


def ink(piece: Piece) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows and columns of the pixels that its letters mostly cover."""
    shapes = [np.array(polygon) for polygon in polygons(piece)]
    if not shapes:
        return np.empty(0, np.intp), np.empty(0, np.intp)
    starts = np.concatenate([shape[:-1] for shape in shapes])
    ends = np.concatenate([shape[1:] for shape in shapes])
    corner = np.floor(starts.min(axis=0))
    width, height = (math.ceil(extent) + 1 for extent in starts.max(axis=0) - corner)
    (x0, y0), (x1, y1) = ((points - corner).T * _FINER for points in (starts, ends))

    # Each edge turns the winding number of every sample to its right.
    scan = np.arange(height * _FINER)[:, None] + 0.5
    row, edge = np.nonzero((y0 <= scan) != (y1 <= scan))
    x = x0[edge] + (row + 0.5 - y0[edge]) * (x1 - x0)[edge] / (y1 - y0)[edge]
    turns = np.zeros((height * _FINER, width * _FINER), int)
    np.add.at(turns, (row, np.rint(x).astype(int)), np.where(y1 > y0, 1, -1)[edge])
    inside = turns.cumsum(axis=1) != 0
    rows, columns = np.nonzero(
        inside.reshape(height, _FINER, width, _FINER).mean(axis=(1, 3)) > 0.45
    )
    return rows + int(corner[1]), columns + int(corner[0])
