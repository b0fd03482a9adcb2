"""How soon the window is up, and for how long each of the frame's actions holds the GUI thread."""

import gc
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).parents[2]

# Says when the window has been drawn and when Train could start, then closes it.
_LAUNCH = """
import sys
from PySide6.QtCore import QTimer
from app.cli import main
from app.shell.preparation import Preparation
from engine.compiling import machine_code_ready

def begin(self, begin=Preparation.begin):
    print("up", flush=True)
    begin(self)
    timer = QTimer(self, interval=10)
    timer.timeout.connect(lambda: machine_code_ready.is_set() and self.window().close())
    timer.start()

Preparation.begin = begin
try:
    main([])
finally:
    print("ready", flush=True)
"""


def launch_seconds() -> list[float]:
    began = time.perf_counter()
    command = [sys.executable, "-c", _LAUNCH]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as child:
        return [time.perf_counter() - began for _ in child.stdout]


def longest_stall(window, action: Callable[[], object]) -> float:
    """The longest time, in ms, between two turns of the GUI thread's loop, waits included."""
    from PySide6.QtCore import QEventLoop, QTimer

    loop, ticks, done = QEventLoop(), [time.perf_counter()], []

    def tick() -> None:
        ticks.append(time.perf_counter())
        if done and len(ticks) > done[0] + 5 and not window.lesson_bar.busy:
            if window.tabs.front.settled:
                loop.quit()
            ticks.append(time.perf_counter())

    timer = QTimer(interval=1)
    timer.timeout.connect(tick)
    timer.start()
    QTimer.singleShot(0, lambda: (action(), done.append(len(ticks))))
    loop.exec()
    timer.stop()
    return 1000 * max(later - earlier for earlier, later in pairwise(ticks))


def actions(window, folder: Path) -> dict[str, Callable[[], object]]:
    from app.plotting.export import Page, figure_image, save_figure
    from app.shell.lessons import lessons
    from app.shell.tabs import TITLES
    from app.widgets.theme import theme

    def bring(title):
        return lambda: window.tabs.bring(title)

    def export(suffix):
        figure = window.tabs.front.figures()[0]
        if suffix == "png":  # The window compresses it on another thread.
            return lambda: figure_image(figure, Page.like(figure))
        return lambda: save_figure(figure, folder / f"figure.{suffix}")

    window.workspace.path = folder / "work.cascade"
    return {
        **{f"first visit to {title}": bring(title) for title in list(TITLES)[1:]},
        "back to Dynamics": bring("Dynamics"),
        "dark theme": lambda: theme.set_appearance("dark"),
        "presentation mode": window.presentation.toggle,
        "leaving it": window.presentation.toggle,
        **{f"export as {suffix}": export(suffix) for suffix in ("png", "svg", "pdf")},
        "help": window.show_help,
        "autosave": window.tabs.states,
        "save workspace": window.workspace.save,
        "open workspace": lambda: window.workspace.open(folder / "work.cascade"),
        "check for unsaved work": window.workspace.unsaved.titles,
        **{f"lesson {lesson.title!r}": partial(window.teach, lesson) for lesson in lessons()},
    }


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication

    from app.shell.garbage import collect_on_gui_thread
    from app.shell.tabs import import_tabs
    from app.shell.window import Window
    from app.widgets.theme import theme
    from engine.warmup import prepare

    with tempfile.TemporaryDirectory() as folder:
        os.environ["CASCADE_LAB_HOME"] = folder
        list(prepare())
        up, ready = min(launch_seconds() for _ in range(3))
        print(f"window up: {up:.2f} s")
        print(f"machine code loaded, so that Train starts: {ready - up:.2f} s later")
        collect_on_gui_thread(QApplication.instance() or QApplication([]))
        theme.install()
        import_tabs()
        window = Window()
        gc.freeze()  # As at launch.
        window.resize(1400, 900)
        longest_stall(window, window.show)
        for name, action in actions(window, Path(folder)).items():
            print(f"longest hold on the GUI thread, {name}: {longest_stall(window, action):.0f} ms")
        window.shutdown()


if __name__ == "__main__":
    main()
