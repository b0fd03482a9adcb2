"""The main window: the tabs, with a line for refusals above and one for status below."""

from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from app.shell.controls import icon_button
from app.shell.feedback import Line, Notice
from app.shell.layout import stack
from app.shell.tabs import Tabs


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.tabs = Tabs()
        self.complaint = Notice(
            icon_button("Dismiss", "Hide this message.", lambda: self.complain(""), "close")
        )
        self.status = Line()
        self.setCentralWidget(QWidget())
        self.centralWidget().setLayout(stack(self.complaint, (self.tabs, 1), gap=0))
        self.statusBar().addWidget(self.status, 1)
        self.tabs.complained.connect(self.complain)
        self.tabs.status_changed.connect(self._show_status)
        self.tabs.front_changed.connect(self._show_status)
        self._file: QMenu = self.menuBar().addMenu("&File")
        self._file.aboutToShow.connect(
            lambda: (self._file.clear(), self._file.addActions(self.tabs.front.file_actions))
        )
        self.setWindowTitle("Cascade Lab")
        self.resize(1366, 740)
        self._show_status()

    def complain(self, message: str) -> None:
        self.complaint.say(message, "wrong")

    def shutdown(self) -> None:
        self.tabs.shutdown()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.tabs.shutdown()

    def _show_status(self) -> None:
        self.status.setText(self.tabs.front.status)
