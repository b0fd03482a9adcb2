"""Labels that find room for themselves, and stay where they are while the picture moves."""

import math
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from app.shell.theme import Ink, theme
from engine.arrays import Floats

Side = tuple[int, int]  # Rightwards and downwards, each -1, 0 or 1.

AROUND: tuple[Side, ...] = ((1, -1), (1, 1), (-1, -1), (-1, 1), (1, 0), (-1, 0), (0, -1), (0, 1))
# The costs of a place, in units of one covered point of a path.
_OVERLAP = 100
_OUTSIDE = 10_000
_STEP_AWAY = 1.5
_MOVING = 5
_CENTRED = Qt.AlignmentFlag.AlignCenter


class Labels:
    """For one painting. `places` lasts longer: it holds where each named label was last time."""

    def __init__(self, painter: QPainter, area: QRectF, places: dict[Hashable, int]) -> None:
        self._painter, self._area, self._places = painter, area, places
        self._taken: list[tuple[float, ...]] = []  # Each is left, top, right and bottom.
        self._paths = np.empty((0, 2))
        self._waiting: list[Callable[[], None]] = []

    def keep_off(self, pixel: ArrayLike, radius: float) -> None:
        (x, y), radius = np.asarray(pixel).tolist(), radius * theme.scale
        self._taken.append((x - radius, y - radius, x + radius, y + radius))

    def avoid(self, path: Floats) -> None:
        """Prefer not to cover the line through these pixels."""
        shares = np.linspace(0, 1, 7)[1:, None, None]
        self._paths = np.vstack([self._paths, *(path[:-1] + shares * np.diff(path, axis=0))])

    def beside(
        self,
        text: str,
        pixel: ArrayLike,
        ink: Ink,
        *,
        sides: Sequence[Side] = AROUND,
        gaps: Sequence[float] = (5,),
        size: float = 0.9,
        bold: bool = False,
        name: Hashable = None,
    ) -> None:
        """Write where least is hidden. With no room at all, only a named label is written."""
        extent = self._measure(text, size, bold)
        offsets = [
            (np.add(side, -1) * extent / 2, gap * theme.scale * np.array(side))
            for gap in gaps
            for side in sides
        ]
        corners = np.asarray(pixel) + np.sum(offsets, axis=1)
        costs = self._costs(corners, extent) + _STEP_AWAY * (np.arange(len(corners)) // len(sides))
        place = self._choose(costs, name)
        if costs[place] < (_OUTSIDE if name else _OVERLAP) / 2:
            box = QRectF(*corners[place], *extent)
            if place >= len(sides):  # It is too far off to be plainly this point's.
                start, way = np.asarray(pixel), offsets[place][1]
                self._painter.setPen(theme.pen(ink, alpha=0.6))
                self._painter.drawLine(QLineF(*(start + way * 12 / np.hypot(*way)), *(start + way)))
            self._taken.append(box.getCoords())  # type: ignore[arg-type]
            self._write(text, box, ink)

    def along(self, text: str, ends: Floats, side: Floats, ink: Ink, name: Hashable) -> None:
        """Write along the line between two pixels, on the `side` that a unit vector points to."""
        self._waiting.append(partial(self._write_along, text, ends, side, ink, name))

    def _write_along(self, text: str, ends: Floats, side: Floats, ink: Ink, name: Hashable) -> None:
        width, height = self._measure(text, 0.85, False)
        run = ends[1] - ends[0] if ends[1, 0] > ends[0, 0] else ends[0] - ends[1]
        if (length := math.hypot(*run)) < width:
            return
        centres = ends.mean(axis=0) + side * (height / 2 + 4)
        centres = centres + np.outer([0, 0.25, -0.25, 0.48, -0.48], run * (1 - width / length))
        # A slanting label counts as a row of squares.
        squares = (
            centres[:, None]
            + np.outer(np.linspace(-0.45, 0.45, 7), run * width / length)
            - height / 2
        )
        costs = self._costs(squares.reshape(-1, 2), np.full(2, height)).reshape(5, -1).sum(axis=1)
        place = self._choose(costs, name)
        if costs[place] < 2 * _OVERLAP:
            self._taken += np.hstack([squares[place] + 3, squares[place] + height - 3]).tolist()
            self._painter.save()
            self._painter.translate(QPointF(*centres[place]))
            self._painter.rotate(math.degrees(math.atan2(run[1], run[0])))
            self._painter.setPen(theme.pen(ink))
            self._painter.drawText(QRectF(-width / 2, -height / 2, width, height), _CENTRED, text)
            self._painter.restore()

    def note(self, text: str, centred: bool = False) -> None:
        """A sentence along the bottom of the view, or in the middle of an empty one."""
        self._painter.setFont(theme.font(0.9 if centred else 0.8))
        flags = (_CENTRED if centred else Qt.AlignmentFlag.AlignBottom) | Qt.TextFlag.TextWordWrap
        box = self._painter.boundingRect(self._area.adjusted(6, 2, -6, -3), flags, text)
        self._taken.append(box.getCoords())  # type: ignore[arg-type]
        self._write(text, box, "muted", flags)

    def later(self, text: str, pixel: ArrayLike, ink: Ink, **how: Any) -> None:
        """Like `beside`, for a lesser label: it lies over everything, in what room is left."""
        self._waiting.append(partial(self.beside, text, pixel, ink, **how))

    def finish(self) -> None:
        for write in self._waiting:
            write()

    def _measure(self, text: str, size: float, bold: bool) -> Floats:
        self._painter.setFont(theme.font(size, bold))
        extent = self._painter.fontMetrics().size(0, text)
        return np.array([extent.width() + 6.0, extent.height()])

    def _costs(self, corners: Floats, extent: Floats) -> Floats:
        near, far = corners[:, None], corners[:, None] + extent
        taken = np.reshape(self._taken, (-1, 4))
        overlaps = ((near < taken[:, 2:]) & (far > taken[:, :2])).all(axis=2).sum(axis=1)
        covered = ((near - 3 < self._paths) & (self._paths < far + 3)).all(axis=2).sum(axis=1)
        inside = (near >= 0) & (far <= (self._area.width(), self._area.height()))
        return np.minimum(covered, 30.0) + _OVERLAP * overlaps + _OUTSIDE * ~inside.all(axis=(1, 2))

    def _choose(self, costs: Floats, name: Hashable) -> int:
        best = int(costs.argmin())
        if name is not None:
            last = self._places.get(name, best)
            best = self._places[name] = last if costs[last] < costs[best] + _MOVING else best
        return best

    def _write(self, text: str, box: QRectF, ink: Ink, flags: int = _CENTRED) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(theme.brush("ground", 0.75))
        self._painter.drawRoundedRect(box, 4, 4)
        self._painter.setPen(theme.pen(ink))
        self._painter.drawText(box, flags, text)
