"""A user who presses anything, in any order, and never waits."""

import random
from collections import Counter

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QProgressBar,
    QStackedWidget,
    QTabBar,
    QTabWidget,
    QWidget,
)

import resources
from app.shell.lessons import reveal
from app.shell.tabs import Tabs
from app.widgets.layout import Section
from tests.app.user import LEFT, PLAIN

TEXTS = (
    *("", " ", "aaabbbccc", "a^8 b^8 c^8", "a^300 b^300 c^300", "abcabc", "cab", "a^", "(()())"),
    *("a*(b+c)", "a+", "x+y*z", "((a)", "a-b", "aabb", "(* a (+ a b))", "((a b) a)", "(a"),
    *("0110", "a^n b^2n", "(ab)*", "S -> 'a' S 'b' |", "S -> S", "ab,1\nba,0\naab,0\nabab,1"),
    *("1", "0.1, 0.5", "-3", "1e308", "nan", "<b>&amp;</b>", "\U0001f600", "a+b\na*b\n+"),
    *("S -> aSb | ε", "(0+1)*11", "a^n b^m c^n+m", "-a^2/sqrt(2x)", "(S (A a) (B b))", "1000"),
)
OWN_FILES = {
    "strings.csv": "string,label\nab,1\nba,0\naabb,1\nabb,0\naaabbb,1\nbbaa,0\n",
    "grammar.cfg": "S -> 'a' S 'b' | 'a' 'b'\n",
    "endless.cfg": "S -> S 'a'\n",
    "empty.txt": "",
    "short.cascade": "PK\x03\x04",
    "foreign.json": "[1, 2]",
    "even.dot": "digraph { __start0 -> e; e [shape=doublecircle]; e -> e [label=x] }",
    "trees.mrg": "(S (A a) (B b))\n(S (A a) (S (A a) (B b)))\n",
    "model.pt": "PK\x03\x04",
    "short.safetensors": "\x08",
}
KEYS = ("Space", "Left", "Right", "Up", "Down", "Home", "End", "Return", "Escape", "Tab", "Delete")
# What leads to most of the other controls, or makes work that could be lost, is chosen more often.
_WEIGHTS = {
    "Window: Tabs": 2,
    "Dynamics: Train": 8,
    "Dynamics: Task": 4,
    "Parse: Train": 3,
    "Experiments: Run": 3,
}


class RandomUser:
    """It prefers what it has used least, so that a short run reaches every control."""

    def __init__(self, seed, folder):
        self.rng = random.Random(seed)
        self.folder = folder
        self.log = []
        self.uses = Counter()  # By the name of each control and menu entry that it has seen.
        self.prompts = 0  # How often it has agreed to give work up, or to save it.
        self.typed = None  # The text of a field or box, if the last action typed in one.
        for name, text in OWN_FILES.items():
            (folder / name).write_text(text)

    def answer(self, dialog):
        """Stands in for `dialogs.put`."""
        dialog.deleteLater()
        if not isinstance(dialog, QFileDialog):
            answer = self.rng.choice(dialog.buttons()).text()
            self.prompts += "Cancel" not in answer
            return answer
        if self.rng.random() < 0.1:
            return None
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            return str(self.folder / f"{self.rng.randrange(3)}.{dialog.defaultSuffix()}")
        shipped = sorted(resources.FOLDER.glob("*/*.json"))
        return str(self.rng.choice([*sorted(self.folder.glob("[!.]*")), *shipped]))

    def act(self, window):
        """Do one thing that a user could do just now."""
        self.typed = None
        if popup := QApplication.activePopupWidget():
            entries = self._entries(popup) if isinstance(popup, QMenu) else []
            popup.close()
            return self._trigger(entries)
        dialogs = [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()]
        modal = QApplication.activeModalWidget()
        if dialogs and self.rng.random() < 0.06:
            self.log.append("close a dialog")
            return (modal or dialogs[0]).close()
        if not modal and self.rng.random() < 0.08:
            file, edit, view, *others = window.menuBar().actions()
            menu = self.rng.choice([file, file, edit, edit, edit, view, *others])
            return self._trigger(self._entries(menu.menu()))
        if not modal and self.rng.random() < 0.02:
            self.log.append("open a file")
            return window.workspace.ask_and_open()
        named = filter(QWidget.accessibleName, (modal or window).findChildren(QWidget))
        places = dict.fromkeys(window.tabs.front.findChildren(QWidget), window.tabs.front_title)
        controls = {
            f"{places.get(widget, 'Window')}: {widget.accessibleName()}": widget
            for widget in named
            if _within_reach(widget) and not isinstance(widget, QLabel | QProgressBar)
        }
        if controls:
            widget = controls[self._choose(controls)]
            if not widget.isVisible():
                reveal(widget)
            if widget.isVisible() and widget.isEnabled():
                self._use(widget)
        return None

    def _choose(self, names):
        self.uses.update(dict.fromkeys(names, 0))
        fewest = min(self.uses[name] for name in names)
        weights = [_WEIGHTS.get(name, 1) / (1 + self.uses[name] - fewest) ** 0.5 for name in names]
        (name,) = self.rng.choices(list(names), weights)
        self.uses[name] += 1
        self.log.append(name)
        return name

    def _entries(self, menu):
        menu.aboutToShow.emit()
        return [entry for entry in menu.actions() if entry.isEnabled() and entry.text()]

    def _trigger(self, entries):
        while entries and (entry := self.rng.choice(entries)).menu():
            entries = self._entries(entry.menu())
        if entries:
            self.log.append(f"menu: {entry.text().replace('&', '')}")
            entry.trigger()

    def _use(self, widget):
        rng = self.rng
        area = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        if rng.random() < 0.08:
            key = rng.choice(KEYS)
            self.log[-1] += f" [{key}]"
            widget.setFocus()
            QTest.keyClick(widget, Qt.Key[f"Key_{key}"])
        elif isinstance(widget, QAbstractButton):
            widget.click()
        elif isinstance(widget, QComboBox) and widget.count():
            widget.setCurrentIndex(index := rng.randrange(widget.count()))
            self.log[-1] += f" [{widget.itemText(index)}]"
            widget.activated.emit(index)
        elif isinstance(widget, QTabBar):
            widget.setCurrentIndex(rng.randrange(widget.count()))
        elif isinstance(widget, QAbstractSlider):
            widget.setSliderPosition(rng.randint(widget.minimum(), widget.maximum()))
        elif isinstance(widget, QAbstractSpinBox):
            if rng.random() < 0.1:
                widget.setValue(rng.choice([widget.minimum(), widget.maximum()]))
            else:
                widget.stepBy(rng.choice([-10, -1, 1, 3]))
            self.log[-1] += f" [{widget.value()}]"
        elif isinstance(widget, QLineEdit | QPlainTextEdit) and not widget.isReadOnly():
            self._type(widget)
        else:
            self._point(area)

    def _type(self, field):
        text = self.rng.choice(TEXTS)
        self.log[-1] += f" [{text!r}]"
        if self.rng.random() < 0.8:
            field.selectAll()
        (field.insert if isinstance(field, QLineEdit) else field.insertPlainText)(text)
        self.typed = field.text() if isinstance(field, QLineEdit) else field.toPlainText()
        if isinstance(field, QLineEdit) and self.rng.random() < 0.5:
            QTest.keyClick(field, Qt.Key.Key_Return)

    def _point(self, area):
        start, end = (
            QPoint(self.rng.randint(1, area.width() + 1), self.rng.randint(1, area.height() + 1))
            for _ in range(2)
        )
        gesture = self.rng.choice(
            ["hover", "click", "double click", "drag", "wheel", "menu", "tip"]
        )
        self.log[-1] += f" [{gesture}]"
        QTest.mouseMove(area, start)
        if gesture in ("click", "double click"):
            QTest.mouseClick(area, LEFT, PLAIN, start)
        if gesture == "double click":
            QTest.mouseDClick(area, LEFT, PLAIN, start)
            QTest.mouseRelease(area, LEFT, PLAIN, start)
        elif gesture == "drag":
            QTest.mousePress(area, LEFT, PLAIN, start)
            QTest.mouseMove(area, end)
            QTest.mouseRelease(area, LEFT, PLAIN, end)
        elif gesture == "menu":
            QApplication.sendEvent(
                area, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, start, start)
            )
        elif gesture == "tip":
            QApplication.sendEvent(area, QHelpEvent(QEvent.Type.ToolTip, start, start))
        elif gesture == "wheel":
            turn = QPoint(0, 120 * self.rng.choice([-20, -1, 1, 20]))
            still = Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
            place = QPointF(start)
            QApplication.sendEvent(area, QWheelEvent(place, place, QPoint(), turn, *still))


def _within_reach(widget):
    """On show, or hidden only by a folded section or by another page of the tab in front."""
    if not widget.isEnabled():
        return False
    while not widget.isVisible():
        holder = widget.parentWidget()
        if isinstance(holder, QStackedWidget) and isinstance(holder.parentWidget(), QTabWidget):
            pages = holder.parentWidget()
            if isinstance(pages, Tabs) or not pages.isTabVisible(pages.indexOf(widget)):
                return False
        elif widget.isHidden() and not isinstance(holder, Section):
            return False
        widget = holder
    return True
