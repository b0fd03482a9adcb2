"""What a frame of the Dynamics tab costs the GUI thread, at 1400 × 900."""

import os
import time
from collections.abc import Callable

import numpy as np

SIZE = (1400, 900)


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import QEventLoop
    from PySide6.QtWidgets import QApplication

    from app.dynamics.tab import DynamicsTab
    from app.shell.theme import theme

    application = QApplication.instance() or QApplication([])
    theme.install()
    began = time.thread_time()
    tab = DynamicsTab()
    tab.resize(*SIZE)
    tab.show()
    application.processEvents()
    print(f"Building and first drawing the tab: {1000 * (time.thread_time() - began):.0f} ms")

    def settle() -> None:
        while tab.busy:
            application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        application.processEvents()

    def report(name: str, frames: list[float]) -> None:
        median, high = np.percentile(frames, [50, 95]) * 1000
        print(
            f"{name}: median {median:.1f} ms, 95th percentile {high:.1f} ms, {len(frames)} frames"
        )

    def training_frames() -> list[float]:
        """All the GUI thread's CPU time from one scene to the next, painting included."""
        stamps: list[float] = []
        stamp = tab.model.stage.scene_changed.connect(lambda _: stamps.append(time.thread_time()))
        tab.model.train()
        settle()
        tab.model.stage.disconnect(stamp)
        return np.diff(stamps).tolist()

    def frames_of(act: Callable[[int], None]) -> list[float]:
        frames = []
        for frame in range(150):
            began = time.thread_time()
            act(frame)
            application.processEvents()
            frames.append(time.thread_time() - began)
        return frames

    settle()
    report("A frame during training", training_frames())
    tab.controls.pace.setValue(4)
    tab.steps.field.setText("a^1000 b^1000 c^1000")
    report("The same, with 3,000 symbols typed", training_frames())
    tab.model.sharpen()
    tab.panels.setCurrentWidget(tab.counting)
    for n in (8, 1000, 30_000):
        tab.steps.field.setText(f"a^{n} b^{n} c^{n}")
        settle()
        scrubbing = frames_of(lambda frame, n=n: tab.steps.go_to(1 + frame * 997 % (3 * n)))
        report(f"Scrubbing {3 * n:,} symbols", scrubbing)
    tab.shutdown()


if __name__ == "__main__":
    main()
