"""A Parse tab, and a user who works it by its controls' names."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from app.parse.tab import ParseTab
from app.shell.lessons import find_control, reveal, set_control
from engine.parsing import courses


class User:
    def __init__(self, tab, qtbot, until):
        self.tab, self.page, self.qtbot, self.until = tab, tab.input, qtbot, until
        self.complaints = []
        tab.complained.connect(self.complaints.append)
        until(lambda: self.page.atlas)

    def control(self, name):
        control = find_control(self.tab, name)
        reveal(control)
        return control

    def set(self, name, value):
        set_control(self.control(name), value)

    def choose(self, title):
        self.set("Parser", title)
        self.until(lambda: self.page.atlas)

    def type(self, text):
        field = self.control("Expression")
        field.selectAll()
        self.qtbot.keyClick(field, Qt.Key.Key_Delete)
        self.qtbot.keyClicks(field, text)

    def press(self, name, times=1):
        for _ in range(times):
            self.qtbot.mouseClick(self.control(name), Qt.MouseButton.LeftButton)

    def click(self, view, point):
        self.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=point)

    def train(self):
        self.tab.trainer.runner.done.connect((ended := []).append)
        self.tab.trainer.runner.failed.connect(ended.append)
        self.press("Train")
        self.tab.trainer.runner.interval = 0
        self.until(lambda: ended and self.page.atlas)

    @property
    def message(self):
        return self.page.field.message.text()

    @property
    def trees(self):
        return self.page.trees.decoded.tree, self.page.trees.reference.tree


@pytest.fixture
def use(qtbot, until):
    return lambda tab: User(tab, qtbot, until)


@pytest.fixture
def user(show, use):
    return use(show(ParseTab()))


@pytest.fixture
def brief_training(monkeypatch):
    """The real training, made smaller."""
    plan = replace(courses.OWN_PLAN, states=32, units=24, batch=32, steps=40)
    monkeypatch.setattr(courses, "OWN_PLAN", plan)
    monkeypatch.setitem(courses.ARITHMETIC_PRESETS, "arithmetic-small", (plan, 4))
