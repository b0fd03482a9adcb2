"""What the application remembers between launches, and where."""

import os
from pathlib import Path

from platformdirs import user_data_path
from PySide6.QtCore import QSettings


def home() -> Path:
    chosen = os.environ.get("CASCADE_LAB_HOME")
    return Path(chosen) if chosen else user_data_path("cascade-lab", appauthor=False)


def preferences() -> QSettings:
    return QSettings(str(home() / "preferences.ini"), QSettings.Format.IniFormat)
