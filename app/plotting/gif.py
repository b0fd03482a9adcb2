"""Recording a widget as an animated GIF, while the window stays alive."""

import io
import queue
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from app.widgets.waiting import JobDialog
from engine.files.disk import write_bytes

MAX_FRAMES = 300
MAX_WIDTH = 1400
_LAST_FRAME_MS = 1500
_UNCHANGED = 255  # The transparent entry of each frame's palette.

Frame = NDArray[np.uint8]  # [rows, columns, 3]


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
    frames: list[Image.Image] = []
    previous = None
    while len(frames) < count:
        yield len(frames)
        with suppress(queue.Empty):
            pixels = _pixels(images.get(timeout=0.05), frames[0].size if frames else None)
            frames.append(_changes(previous, pixels))
            previous = pixels
    yield count
    file, durations = io.BytesIO(), [frame_ms] * (count - 1) + [_LAST_FRAME_MS]
    overlaid = {"transparency": _UNCHANGED, "disposal": 1, "optimize": False}
    frames[0].save(
        file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0, **overlaid
    )
    yield count  # The last chance to cancel.
    write_bytes(path, file.getvalue())


def _pixels(image: QImage, size: tuple[int, int] | None) -> Frame:
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    whole = image.width(), image.height()
    frame = Image.frombytes("RGB", whole, bytes(image.constBits()), "raw", "RGBX")
    width = min(frame.width, MAX_WIDTH)
    return np.asarray(frame.resize(size or (width, frame.height * width // frame.width)))


def _changes(previous: Frame | None, pixels: Frame) -> Image.Image:
    """Only pixels that have changed get a colour, so the rest cost nothing and never flicker."""
    indices = np.full(pixels.shape[:2], _UNCHANGED, np.uint8)
    changed = np.ones(indices.shape, bool) if previous is None else (pixels != previous).any(axis=2)
    changed[0, 0] = True  # There must be something to quantise.
    strip = Image.fromarray(pixels[changed][None])
    colours = strip.quantize(_UNCHANGED)
    indices[changed] = np.asarray(colours)[0]
    used = colours.getpalette() or []
    # Quantising averages colours that are alike, which could leave a white ground off-white.
    palette = np.zeros((256, 3), np.uint8)
    palette.flat[: len(used)] = used
    commonest = np.array(max(strip.getcolors(strip.width) or ())[1])
    palette[indices[changed & (pixels == commonest).all(axis=2)]] = commonest
    frame = Image.fromarray(indices)
    frame.putpalette(palette.tobytes())
    return frame
