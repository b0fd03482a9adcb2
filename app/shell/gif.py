"""Recording a widget as an animated GIF, while the window stays alive."""

import io
import queue
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from app.shell.waiting import JobDialog
from engine.files.disk import write_bytes

MAX_FRAMES = 300
MAX_WIDTH = 1280
_LAST_FRAME_MS = 1500


class GifRecorder(JobDialog):
    """Shows its progress, and keeps the user's hands off the scene until it has `finished`.

    `show_frame(i)` must make `widget` show frame i of `count`. Of more than `MAX_FRAMES`,
    an evenly spaced choice is recorded.
    """

    def __init__(
        self,
        widget: QWidget,
        path: Path,
        count: int,
        show_frame: Callable[[int], object],
        frame_ms: int,
    ) -> None:
        super().__init__(widget, "Recording")
        self._widget, self._show_frame = widget, show_frame
        kept = min(count, MAX_FRAMES)
        self._frames = [i * (count - 1) // max(kept - 1, 1) for i in range(kept)]
        self._images: queue.Queue[QImage] = queue.Queue()
        self._taken = 0
        self.runner.snapshot.connect(self._take_frame)
        self.runner.begin(_encode(self._images, kept, frame_ms, path), needs_machine_code=False)

    def _take_frame(self, encoded: int) -> None:
        total = len(self._frames)
        if encoded == total:
            self.progress.report(None, "Saving…")
        elif encoded == self._taken:
            self.progress.report(encoded / total, f"Frame {encoded + 1} of {total}")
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
