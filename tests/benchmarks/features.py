"""Each feature through the window's controls, at the usual size and at ten times it."""

import gc
import os
import tempfile
import time
from functools import partial
from pathlib import Path
from random import Random

from PySide6.QtWidgets import QApplication

from app.dynamics.state.pace import PACES
from app.shell.garbage import collect_on_gui_thread
from app.shell.tabs import import_tabs
from app.shell.window import Window
from app.widgets.theme import theme
from engine.parsing.data.arithmetic import spelling
from engine.parsing.data.random_trees import LITERAL, sum_of_products
from engine.warmup import prepare
from tests.app.user import User
from tests.benchmarks.inputs import formulas_file, parity_file, trees_file
from tests.benchmarks.parse_tab import wait_until
from tests.benchmarks.window import longest_stall


def on_task(user, task):
    user.set("Pace", len(PACES) - 1)
    user.set("Task", task)


def keep_networks(user, count):
    on_task(user, "aⁿbⁿ")
    for seed in range(count):
        user.set("Seed", seed)
        user.press("Train")
    return user.tab.window().workspace


# Each sets the scene on a fresh tab, and returns the action to time.


def saving(user, folder, networks):
    workspace = keep_networks(user, networks)
    workspace.path = folder / "work.cascade"
    return workspace.save


def opening(user, folder, networks):
    saving(user, folder, networks)()
    return partial(user.tab.window().workspace.open, folder / "work.cascade")


def training(task, user, folder, longest):
    on_task(user, task)
    user.set("Train to length" if "Tomita" in task else "Train up to n", longest)
    return partial(user.press, "Train", wait=False)


def evaluating(user, folder, length):
    training("Tomita 4", user, folder, 8)()
    user.wait()
    user.open_page("Accuracy")
    return partial(user.set, "Test up to", length, wait=False)


def reading_a_list(user, folder, count):
    return partial(user.tab.open_file, parity_file(folder, count), "text")


def stepping(user, folder, n):
    training("aⁿbⁿcⁿdⁿ", user, folder, 10)()
    user.wait()
    return partial(user.set, "String", f"a^{n} b^{n} c^{n} d^{n}", wait=False)


def parsing(user, folder, operands):
    text = spelling(sum_of_products(operands, LITERAL, Random(0)))
    return partial(user.set, "Expression", text, wait=False)


def scoring(user, folder, count):
    user.open_page("A list")
    return partial(user.tab.list.take, formulas_file(folder, count).read_text())


def training_a_parser(user, folder, count):
    user.tab.open_file(trees_file(folder, count), "text")
    wait_until(lambda: user.tab.settled)
    return partial(user.press, "Train", wait=False)


def population(user, folder, networks):
    user.set("Task", "Tomita 4")
    user.set("Networks", networks)
    return partial(user.press, "Run", wait=False)


FEATURES = [
    ("Saving a workspace of {} trained networks", "Dynamics", saving, 5),
    ("Opening one of {}", "Dynamics", opening, 5),
    ("Proving Tomita 4, trained to length {}", "Dynamics", partial(training, "Tomita 4"), 8),
    ("Testing it to length {}", "Dynamics", evaluating, 800),
    ("Opening a list of {} strings", "Dynamics", reading_a_list, 1000),
    ("Proving aⁿbⁿcⁿdⁿ, trained to n = {}", "Dynamics", partial(training, "aⁿbⁿcⁿdⁿ"), 5),
    ("Reading its string of n = {}", "Dynamics", stepping, 1000),
    ("Parsing {} operands", "Parse", parsing, 7),
    ("Scoring a list of {} formulas", "Parse", scoring, 200),
    ("Training a parser on {} trees", "Parse", training_a_parser, 300),
    ("Training and proving {} networks", "Experiments", population, 128),
]


def timed(window, title, set_up, size):
    """Seconds until the tab is at rest, and the longest hold on the GUI thread in ms."""
    list(window.tabs.replace({}, title))
    user = User(window.tabs.front, wait_until)
    wait_until(lambda: user.tab.settled)
    with tempfile.TemporaryDirectory() as folder:
        action = set_up(user, Path(folder), size)
        wait_until(lambda: user.tab.settled)
        began = time.perf_counter()
        hold = longest_stall(window, action)
        seconds = time.perf_counter() - began
    assert not window.complaint.text(), window.complaint.text()
    return seconds, hold


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["CASCADE_LAB_HOME"] = home
        list(prepare())
        collect_on_gui_thread(QApplication([]))
        theme.install()
        import_tabs()
        window = Window()
        gc.freeze()  # As at launch.
        window.resize(1366, 740)
        window.show()
        for name, title, set_up, usual in FEATURES:
            timed(window, title, set_up, usual)  # It compiles whatever is missing.
            for size in (usual, 10 * usual):
                seconds, hold = timed(window, title, set_up, size)
                print(f"{name.format(size)}: {seconds:.2f} s, held {hold:.0f} ms", flush=True)
        window.shutdown()
