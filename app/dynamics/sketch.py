"""A painter that takes NumPy arrays of pixels."""

from collections.abc import Hashable, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QPainterPath, QPen, QPolygonF

from app.dynamics.labels import Labels
from app.dynamics.lens import Lens
from app.shell.key import shape_path
from app.shell.theme import theme
from engine.arrays import Floats

Pixel = Floats | Sequence[float]


class Sketch:
    def __init__(self, painter: QPainter, lens: Lens, label_places: dict[Hashable, int]) -> None:
        self.painter = painter
        self.lens = lens
        self.area = QRectF(0, 0, lens.width, lens.height)
        self.labels = Labels(painter, self.area, label_places)

    def lines(self, segments: Floats | Sequence[Sequence[float]], pen: QPen) -> None:
        """Separate segments, each as two pixels. They cost far less than one wide path."""
        if rows := np.reshape(segments, (-1, 4)).tolist():
            self.painter.setPen(pen)
            self.painter.drawLines([QLineF(*row) for row in rows])

    def curve(self, pixels: Floats, pen: QPen) -> None:
        """Through successive pixels, clipped to the view, with a gap at each NaN."""
        self.lines(self.lens.clip(pixels[:-1], pixels[1:])[0], pen)

    def level(self, value: float, pen: QPen) -> None:
        y = round(self.lens.y(value)) + 0.5
        self.lines([(0, y, self.lens.width, y)], pen)

    def upright(self, value: float, pen: QPen) -> None:
        x = self.lens.x(value)
        self.lines([(x, 0, x, self.lens.height)], pen)

    def block(self, left: float, top: float, right: float, bottom: float, brush: QBrush) -> None:
        self.painter.fillRect(QRectF(left, top, right - left, bottom - top), brush)

    def fill(self, corners: Floats, brush: QBrush) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(brush)
        self.painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in corners.tolist()]))

    def mark(
        self,
        shape: str | QPainterPath,
        pixel: Pixel,
        size: float,
        brush: QBrush | None = None,
        pen: QPen | None = None,
    ) -> None:
        path = shape_path(shape, QPointF(pixel[0], pixel[1]), size * theme.scale)
        if brush:
            self.painter.fillPath(path, brush)
        if pen:
            self.painter.strokePath(path, pen)

    def chevrons(self, tips: Floats, headings: Floats, pen: QPen) -> None:
        """Open arrowheads, each as long as its heading."""
        wings = headings[:, ::-1] * (0.6, -0.6)
        self.lines(np.hstack([tips, tips - headings + wings, tips, tips - headings - wings]), pen)
