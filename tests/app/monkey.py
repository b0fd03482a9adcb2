"""A user who presses anything, in any order, and never waits."""

import random

from PySide6.QtCore import QPoint, QPointF, Qt, QThread
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QGraphicsView,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QProgressBar,
    QTabBar,
    QWidget,
)

import resources

TEXTS = (
    *("", " ", "aaabbbccc", "a^8 b^8 c^8", "a^300 b^300 c^300", "abcabc", "cab", "a^", "(()())"),
    *("a*(b+c)", "a+", "x+y*z", "((a)", "a-b", "aabb", "(* a (+ a b))", "((a b) a)", "(a"),
    *("0110", "a^n b^2n", "(ab)*", "S -> 'a' S 'b' |", "S -> S", "ab,1\nba,0\naab,0\nabab,1"),
    *("1", "0.1, 0.5", "-3", "1e308", "nan", "<b>&amp;</b>", "\U0001f600", "a+b\na*b\n+"),
)
OWN_FILES = {
    "strings.csv": "string,label\nab,1\nba,0\naabb,1\nabb,0\naaabbb,1\nbbaa,0\n",
    "grammar.cfg": "S -> 'a' S 'b' | 'a' 'b'\n",
    "endless.cfg": "S -> S 'a'\n",
    "empty.txt": "",
    "short.cascade": "PK\x03\x04",
    "foreign.json": "[1, 2]",
}
KEYS = ("Space", "Left", "Right", "Up", "Down", "Home", "End", "Return", "Escape", "Tab", "Delete")
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Monkey:
    def __init__(self, seed, folder):
        self.rng = random.Random(seed)
        self.folder = folder
        self.deeds = []
        for name, text in OWN_FILES.items():
            (folder / name).write_text(text)

    def answer(self, dialog):
        """Stands in for `dialogs.put`."""
        dialog.deleteLater()
        if not isinstance(dialog, QFileDialog):
            return self.rng.choice(dialog.buttons()).text()
        if self.rng.random() < 0.1:
            return None
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            return str(self.folder / f"{self.rng.randrange(3)}.{dialog.defaultSuffix()}")
        shipped = sorted(resources.FOLDER.glob("*/*.json"))
        return str(self.rng.choice([*sorted(self.folder.glob("[!.]*")), *shipped]))

    def act(self, window):
        """Do one thing that a user could do just now."""
        if popup := QApplication.activePopupWidget():
            entries = self._entries(popup) if isinstance(popup, QMenu) else []
            popup.close()
            return self._trigger(entries)
        dialogs = [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()]
        modal = QApplication.activeModalWidget()
        if dialogs and self.rng.random() < 0.15:
            self.deeds.append("close a dialog")
            return (modal or dialogs[0]).close()
        if not modal and self.rng.random() < 0.12:
            menu = self.rng.choice(window.menuBar().actions()[:3] * 3 + window.menuBar().actions())
            return self._trigger(self._entries(menu.menu()))
        if not modal and self.rng.random() < 0.04:
            self.deeds.append("open a file")
            return window.workspace.ask_and_open()
        widgets = (modal or window).findChildren(QWidget)
        usable = [w for w in widgets if w.accessibleName() and w.isVisible() and w.isEnabled()]
        usable = [widget for widget in usable if not isinstance(widget, QLabel | QProgressBar)]
        if usable:
            widget = self.rng.choice(usable)
            self.deeds.append(f"{window.tabs.front_title}: {widget.accessibleName()}")
            self._use(widget)
        return None

    def _entries(self, menu):
        menu.aboutToShow.emit()
        return [entry for entry in menu.actions() if entry.isEnabled() and entry.text()]

    def _trigger(self, entries):
        while entries and (entry := self.rng.choice(entries)).menu():
            entries = self._entries(entry.menu())
        if entries:
            self.deeds.append(f"menu: {entry.text().replace('&', '')}")
            entry.trigger()

    def _use(self, widget):
        rng = self.rng
        if rng.random() < 0.08:
            key = rng.choice(KEYS)
            self.deeds[-1] += f" [{key}]"
            widget.setFocus()
            QTest.keyClick(widget, Qt.Key[f"Key_{key}"])
        elif isinstance(widget, QAbstractButton):
            widget.click()
        elif isinstance(widget, QComboBox) and widget.count():
            widget.setCurrentIndex(index := rng.randrange(widget.count()))
            self.deeds[-1] += f" [{widget.itemText(index)}]"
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
            self.deeds[-1] += f" [{widget.value()}]"
        elif isinstance(widget, QLineEdit | QPlainTextEdit) and not widget.isReadOnly():
            self._type(widget)
        else:
            scrolls = isinstance(widget, QGraphicsView | QAbstractItemView)
            self._point(widget.viewport() if scrolls else widget)

    def _type(self, field):
        text = self.rng.choice(TEXTS)
        self.deeds[-1] += f" [{text!r}]"
        if self.rng.random() < 0.8:
            field.selectAll()
        (field.insert if isinstance(field, QLineEdit) else field.insertPlainText)(text)
        if self.rng.random() < 0.5:
            QTest.keyClick(field, Qt.Key.Key_Return)

    def _point(self, area):
        start, end = (
            QPoint(self.rng.randint(1, area.width() + 1), self.rng.randint(1, area.height() + 1))
            for _ in range(2)
        )
        gesture = self.rng.choice(["hover", "click", "double click", "drag", "wheel"])
        self.deeds[-1] += f" [{gesture}]"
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
        elif gesture == "wheel":
            turn = QPoint(0, 120 * self.rng.choice([-20, -1, 1, 20]))
            still = Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
            place = QPointF(start)
            QApplication.sendEvent(area, QWheelEvent(place, place, QPoint(), turn, *still))


def running_threads(window):
    return [thread for thread in window.findChildren(QThread) if thread.isRunning()]
