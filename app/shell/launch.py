"""Starting the application."""

from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

import resources
from app.shell.garbage import collect_on_gui_thread
from app.shell.theme import theme
from app.shell.window import Window


def launch(file: Path | None) -> int:
    """Open the window, on `file` if there is one, and return the exit status."""
    application = QApplication(["cascade-lab"])
    application.setWindowIcon(QIcon(str(resources.FOLDER / "icons" / "application.svg")))
    theme.install()
    collect_on_gui_thread(application)
    window = Window()
    window.show()
    return application.exec()
