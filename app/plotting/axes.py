"""A view between its axes.

pyqtgraph's PlotItem would do, but it builds a menu of fifty widgets even when told to have none,
which doubles the time to open a tab or change the theme.
"""

import pyqtgraph as pg
from PySide6.QtWidgets import QGraphicsGridLayout

_CELLS = {"left": (0, 0), "bottom": (1, 1), "right": (0, 2)}


class _Axis(pg.AxisItem):
    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        """Thousands are grouped, as everywhere else."""
        texts = super().tickStrings(values, scale, spacing)
        return [f"{int(text):,}" if text.isdigit() else text for text in texts]

    def resizeEvent(self, event: object = None) -> None:
        """A label longer than an upright axis runs on into the corner below, not the legend."""
        super().resizeEvent(event)
        if self.label is not None and self.orientation != "bottom":
            self.label.setY(max(self.label.y(), self.label.boundingRect().width() - 4))


class Axes(pg.GraphicsWidget):
    """Its methods are named as PlotItem's are. The right axis starts hidden."""

    def __init__(self) -> None:
        super().__init__()
        self.view = pg.ViewBox(self, enableMenu=False)
        self.view.disableAutoRange()
        self.layout = QGraphicsGridLayout(self)
        self.layout.setContentsMargins(0, 6, 12, 2)
        self.layout.setSpacing(0)
        self.layout.addItem(self.view, 0, 1)
        self.layout.setRowStretchFactor(0, 1)
        self.layout.setColumnStretchFactor(1, 1)
        self._axes = {side: _Axis(side, linkView=self.view, parent=self) for side in _CELLS}
        for side, axis in self._axes.items():
            axis.enableAutoSIPrefix(False)  # Once the axis has a label, this call rescales it.
            axis.label.document().setUseDesignMetrics(True)  # So that it scales for print.
            axis.setZValue(0.5)
            self.layout.addItem(axis, *_CELLS[side])
        self.hideAxis("right")

    def getAxis(self, side: str) -> pg.AxisItem:
        return self._axes[side]

    def showAxis(self, side: str) -> None:
        self._axes[side].show()

    def hideAxis(self, side: str) -> None:
        self._axes[side].hide()
