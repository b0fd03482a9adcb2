"""Recording a widget as an animated GIF, while the window stays alive."""

import io
import queue
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QDialog, QWidget

from app.shell.feedback import ProgressRow
from app.shell.layout import stack
from app.shell.runner import Runner
from engine.files.disk import write_bytes

MAX_FRAMES = 400
MAX_WIDTH = 1100
_LAST_FRAME_MS = 1500


class GifRecorder(QDialog):
    """Shows its progress, and keeps the user's hands off the scene until it has `finished`.

    `show_frame(i)` must make `widget` show frame i of `count`. Of more than `MAX_FRAMES`,
    an evenly spaced choice is recorded.
    """

    failed = Signal(str)

    def __init__(
        self,
        widget: QWidget,
        path: Path,
        count: int,
        show_frame: Callable[[int], object],
        frame_ms: int,
    ) -> None:
        super().__init__(widget)
        self._widget, self._show_frame = widget, show_frame
        kept = min(count, MAX_FRAMES)
        self._frames = [i * (count - 1) // max(kept - 1, 1) for i in range(kept)]
        self._images: queue.Queue[QImage] = queue.Queue()
        self._progress = ProgressRow("Recording")
        self._progress.cancelled.connect(self.reject)
        self._progress.report(0)
        self.setLayout(layout := stack(self._progress))
        layout.setContentsMargins(16, 16, 12, 16)
        self.setMinimumWidth(340)
        self.setWindowTitle(f"Recording {path.name}")
        self._taken = 0
        self._runner = Runner(self)
        self._runner.snapshot.connect(self._take_frame)
        self._runner.done.connect(self.accept)
        self._runner.failed.connect(self.failed)
        self._runner.failed.connect(self.reject)
        self.finished.connect(self._runner.cancel)
        self.finished.connect(self._retire)
        self._runner.finished.connect(self._retire)
        self._runner.begin(_encode(self._images, kept, frame_ms, path), needs_machine_code=False)

    def _retire(self) -> None:
        if not (self._runner.busy or self._runner.isRunning()):
            self.deleteLater()

    def _take_frame(self, encoded: int) -> None:
        total = len(self._frames)
        if encoded == total:
            self._progress.report(None, "Saving")
        elif encoded == self._taken:
            self._progress.report(encoded / total, f"Frame {encoded + 1} of {total}")
            self._taken += 1
            self._show_frame(self._frames[encoded])
            self._images.put(self._widget.grab().toImage())


def _encode(images: "queue.Queue[QImage]", count: int, frame_ms: int, path: Path) -> Iterator[int]:
    """Yields how many frames it has, which is also its request for the next."""
    from PIL import Image

    frames: list[Image.Image] = []
    while len(frames) < count:
        yield len(frames)
        try:
            image = images.get(timeout=0.05).convertToFormat(QImage.Format.Format_RGBX8888)
        except queue.Empty:
            continue
        frame = Image.frombytes(
            "RGB", (image.width(), image.height()), image.constBits(), "raw", "RGBX"
        )
        width = min(frame.width, MAX_WIDTH)
        size = frames[0].size if frames else (width, frame.height * width // frame.width)
        frames.append(frame.resize(size).quantize(method=Image.Quantize.FASTOCTREE))
    yield count
    file, durations = io.BytesIO(), [frame_ms] * (count - 1) + [_LAST_FRAME_MS]
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    yield count  # The last chance to cancel.
    write_bytes(path, file.getvalue())
